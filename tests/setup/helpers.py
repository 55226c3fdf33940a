import dataclasses
from contextlib import contextmanager

from glueckhaus_cam.capture.messages import Orders
from glueckhaus_cam.capture.survey import Survey
from glueckhaus_cam.devices.camera.film import Film
from glueckhaus_cam.devices.camera.source import Kind, Source
from glueckhaus_cam.devices.fakes import fake_rig
from glueckhaus_cam.setup.desk import SetupDesk
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.reader import Reader
from tests.capture.helpers import feed_of, wait_until

FPS = 10


class FilmCapture:
    """A Capture that surveys a film in this process."""

    source = Source(Kind.FILE)

    def __init__(self, frames, calibration=None):
        self.calibration = calibration
        self.lent = False
        self._feed, _, _ = feed_of(Film("film", frames, FPS), Orders(calibration))
        self._survey = Survey(self._feed, Reader())

    @contextmanager
    def borrowed(self):
        self.lent = True
        try:
            yield
        finally:
            self.lent = False

    def perform(self, task, stop):
        self._feed.orders = dataclasses.replace(self._feed.orders, task=task)
        return self._survey.perform(task)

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

    def __init__(self, capture, data):
        self.rig = fake_rig()
        self.states = []
        self.desk = SetupDesk(capture, data, self.rig, self.states.append)

    def question(self):
        return wait_until(lambda: self.desk.state()["question"])

    def answer(self, *choices, corners=None):
        for choice in choices:
            self.desk.answer(self.question()["id"], choice, corners)

    def press(self, *buttons):
        wait_until(lambda: "Waiting for" in self.desk.state()["text"])
        for button in buttons:
            self.rig.buttons.push(button)

    def end(self):
        wait_until(lambda: self.states and not self.states[-1]["running"])
        return self.states[-1]

    def problems(self):
        return {problem["name"]: problem["fatal"] for problem in self.end()["problems"]}
