"""A table on a real log, with fake devices and a clock that moves only when told to."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.logbook import Archive, Logbook, Selection
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table.buttons import AGAIN, PAUSE
from glueckhaus_cam.table.commands import EnterRoll
from glueckhaus_cam.table.menu import MENU
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.events import Throw, Unsure


@dataclass
class FakeCamera:
    calls: list = field(default_factory=list)
    epoch: int = 0

    def ignore_dice(self, epoch):
        self.epoch = epoch
        self.calls.append("spend")

    def pause(self):
        self.calls.append("pause")

    def resume(self):
        self.calls.append("resume")


@dataclass
class FakeRunner:
    running: bool = False

    def start(self, guided):
        self.running = True

    def cancel(self):
        self.running = False


def dice(*faces, confidence=0.99):
    return tuple(Die(face, 100.0 * place, 100.0, 40.0, confidence) for place, face in enumerate(faces, start=1))


class Bench:
    def __init__(self, data, logbook, settings, live, buttons):
        self.data, self.logbook = data, logbook
        self.now = 0.0
        self.lines = []
        self.devices, self.camera, self.runner = fake_devices(), FakeCamera(), FakeRunner()
        self.devices.buttons.count = buttons
        self.table = Table(
            data, settings, logbook, self.devices, lambda: self.now, lambda event, _: self.lines.append(event.as_json())
        )
        self.table.attach(self.camera, live, self.runner)

    @property
    def state(self):
        return self.table.state.as_json()

    @property
    def said(self):
        return [self.table.state.wording.text(*phrases) for phrases in self.devices.speaker.said]

    def do(self, command, **guards):
        return self.table.do(command, **guards)

    def wait(self, seconds):
        self.now += seconds
        self.table.step()

    def enter(self, *rolls):
        """Type these rolls, and return the line of the last."""
        return [self.do(EnterRoll(faces)).roll for faces in rolls][-1]

    def throw(self, *faces, after=5.0, picture=None):
        self._show(Throw(dice(*faces), delay=0.3), after, picture)

    def doubt(self, reason, *faces, after=5.0, picture=None):
        self._show(Unsure(reason, dice(*faces, confidence=0.6)), after, picture)

    def push(self, button, gesture=Gesture.PRESS):
        self.devices.buttons.push(button, gesture)
        self.table.step()

    def choose(self, *items):
        """Open the menu, and step to each of these items and choose it."""
        self.push(AGAIN, Gesture.HOLD)
        for item in items:
            for _ in MENU:
                if self.said[-1] != item:
                    self.push(AGAIN)
            assert self.said[-1] == item
            self.push(PAUSE)

    def logged(self):
        """The faces of every roll that stands."""
        return [tuple(roll.faces) for roll in Archive(self.data).rolls(Selection())]

    def _show(self, event, after, picture):
        self.now += after
        self.table.see(Sighting(event, frame=0, seconds=self.now, picture=picture, epoch=self.camera.epoch))
        self.table.step()


@contextmanager
def open_table(data, start=None, settings=None, live=True, buttons=3):
    with Logbook(data) as logbook:
        bench = Bench(data, logbook, settings or Settings(), live, buttons)
        bench.table.open(start)
        yield bench


@contextmanager
def running(table):
    """Step the table on a thread, as `play` does on its own."""
    done = threading.Event()

    def work():
        while not done.is_set():
            table.step(0.02)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
