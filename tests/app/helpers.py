"""Runs the real command, as a person or a service would."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "glueckhaus_cam"]
PATIENCE_SECONDS = 120


def run(*arguments, typed=""):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)


def events(output, *kinds):
    return [line for line in map(json.loads, output.splitlines()) if line["event"] in kinds]


class Running:
    def __init__(self, process):
        self.process = process
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def wait_for(self, event):
        while (line := self._lines.get(timeout=PATIENCE_SECONDS)) is not None:
            if json.loads(line)["event"] == event:
                return json.loads(line)
        raise AssertionError(f"It ended with no {event} line: {self.process.stderr.read()}")

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)


@contextmanager
def started(*arguments, env=None):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *map(str, arguments), "--json"], encoding="utf-8", env=env, **pipes) as process:
        try:
            yield Running(process)
        finally:
            process.kill()
