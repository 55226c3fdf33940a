"""A real table and log behind the real pages."""

import time
from contextlib import contextmanager
from dataclasses import dataclass

from flask import Flask

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.commands import EnterRoll
from glueckhaus_cam.web.app import create_app
from tests.table.helpers import Bench, open_table, running

PATIENCE = 30


@dataclass
class Fair:
    bench: Bench
    app: Flask

    @property
    def state(self):
        return self.bench.state

    def do(self, command):
        return self.bench.table.submit(command).result(PATIENCE)

    def enter(self, *rolls):
        for faces in rolls:
            self.do(EnterRoll(faces))

    def see(self, event, picture=None, after=5):
        """The camera reports a throw or an unsure reading, so many seconds after the last."""
        version = self.state["version"]
        self.bench.now += after
        self.bench.table.see(Sighting(event, 0, self.bench.now, picture, self.bench.camera.epoch))
        wait_until(lambda: self.state["version"] > version)


@contextmanager
def open_fair(data, capture=None):
    with open_table(data, settings=load_settings(data)) as bench, running(bench.table):
        runner = SetupRunner(capture, data, bench.devices, lambda state: None)
        try:
            yield Fair(bench, create_app(bench.table, data, runner, capture and capture.live_view))
        finally:
            runner.close()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
