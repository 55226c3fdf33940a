import dataclasses
from contextlib import contextmanager

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.messages import CameraRequest
from glueckhaus_cam.camera.setup_tasks import SetupTasks
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.reader import Reader
from tests.camera.helpers import feed_of, wait_until

FPS = 10


class FilmCamera:
    """A Capture that surveys a film in this process."""

    source = Source(SourceKind.FILE)

    def __init__(self, frames, calibration=None, data=None):
        self.calibration = calibration
        self.lent = False
        self._feed, _, _ = feed_of(Film("film", frames, FPS), CameraRequest(calibration))
        self._setup_tasks = SetupTasks(self._feed, Reader(data=data))

    @contextmanager
    def borrowed(self):
        self.lent = True
        try:
            yield
        finally:
            self.lent = False

    def perform(self, task, stop):
        self._feed.request = dataclasses.replace(self._feed.request, task=task)
        return self._setup_tasks.perform(task)

    def use(self, calibration):
        self.calibration = calibration


def throws(*pairs):
    stage = Stage(4, FPS)
    yield from stage.hold(0.6)
    for pair in pairs:
        yield from stage.throw(*pair)
        yield from stage.hold(0.6)
        yield from stage.reach(take=list(stage.dice))


class Volunteer:
    """Runs setup, and answers its questions."""

    def __init__(self, camera, data):
        self.devices = fake_devices()
        self.states = []
        self.runner = SetupRunner(camera, data, self.devices, self.states.append)

    def question(self):
        return wait_until(lambda: self.runner.state()["question"])

    def answer(self, *choices, corners=None):
        for choice in choices:
            self.runner.answer(self.question()["id"], choice, corners)

    def press(self, *buttons):
        wait_until(lambda: "Waiting for" in self.runner.state()["text"])
        for button in buttons:
            self.devices.buttons.push(button)

    def end(self):
        wait_until(lambda: self.states and not self.states[-1]["running"])
        return self.states[-1]

    def problems(self):
        return {problem["name"]: problem["fatal"] for problem in self.end()["problems"]}
