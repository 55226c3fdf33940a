"""Runs setup's board step on a rendered board, with a volunteer who does what the voice says."""

import dataclasses
import queue
import threading
from collections.abc import Iterator

from benchmarks.fake_devices import FakeLights, FakeSpeaker
from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.messages import CameraRequest, SetupView, Task
from glueckhaus_cam.camera.setup_tasks import SetupTasks
from glueckhaus_cam.devices.lights import SQUARE_ORDER
from glueckhaus_cam.setup.board_steps import BoardSteps
from glueckhaus_cam.setup.dialogue import Dialogue
from glueckhaus_cam.simulation.board_stage import SIZE, BoardStage
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.region import depth_in

FPS = 3
MISS_COIN_WIDTHS = 0.2  # The spread of the coins about the middles of their squares.


class BoardSetup:
    """Stands in for the camera's supervisor, and films a board whose LEDs follow the fake lights."""

    def __init__(self, stage: BoardStage, calibration: Calibration | None = None) -> None:
        self.stage, self.calibration = stage, calibration
        self.lights, self.speaker = FakeLights(), FakeSpeaker()
        self.dialogue = Dialogue(self.speaker, lambda state: None)
        self.forgotten: set[int] = set()  # Squares on which the volunteer lays no coin.
        film = Film("film", self._frames(), FPS)
        self._feed = FrameFeed(film, True, CameraRequest(calibration), queue.SimpleQueue(), lambda report: None)
        self._tasks = SetupTasks(self._feed, Reader())

    def run(self, guided: bool = False, coin_die_widths: float | None = None) -> BoardLayout | None:
        die_px = self.stage.coin_px / (coin_die_widths or self.stage.rng.uniform(1.05, 1.7))
        calibration = Calibration("film", SIZE, die_px, board=self.calibration and self.calibration.board)
        return BoardSteps(self, self.lights, self.dialogue, calibration, guided).run()  # type: ignore[arg-type]

    def perform(self, task: Task, stop: threading.Event) -> SetupView:
        self._feed.request = dataclasses.replace(self._feed.request, task=task)
        return self._tasks.perform(task)

    def _frames(self) -> Iterator[Frame]:
        stage, shown, frame = self.stage, None, None
        while True:
            laying = (SetupLine.LAY_COINS,) in self.speaker.said
            if shown != (shown := (self.lights.led, laying, len(self.forgotten))):
                stage.lit = [square for square in stage.leds if SQUARE_ORDER.index(square) == self.lights.led]
                for square in stage.squares:
                    if laying and not stage.coins[square] and square not in self.forgotten:
                        miss = complex(*stage.rng.normal(0, MISS_COIN_WIDTHS * stage.coin_px, 2))
                        stage.put(square, stage.middle(square) + miss)
                frame = stage.frame()
            yield frame


def is_right(layout: BoardLayout, stage: BoardStage) -> bool:
    """Whether any coin that lies wholly on a square has its centre in that square as learned, and in no other."""
    if abs(layout.coin_px / stage.coin_px - 1) > 0.2:
        return False
    for number, corners in stage.layout.squares.items():
        middle = stage.middle(number)
        for corner in corners:
            way = (complex(*corner) - middle) / 20
            places = ((place.real, place.imag) for place in (middle + way * step for step in range(20, -1, -1)))
            place = next(place for place in places if depth_in(corners, place) >= stage.coin_px / 2)
            if [other for other, learned in layout.squares.items() if depth_in(learned, place) > 0] != [number]:
                return False
    return True
