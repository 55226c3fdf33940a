"""The camera's share of setup: find the tray, fix the focus, meter the light and wait for dice."""

import dataclasses
import math

import numpy as np

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.board_tasks import BoardTasks
from glueckhaus_cam.camera.exposure import Exposure
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.lesson_task import LessonTask
from glueckhaus_cam.camera.messages import (
    AwaitDice,
    AwaitLesson,
    FindTray,
    Focus,
    SetupView,
    Task,
)
from glueckhaus_cam.camera.task_frames import TaskFrames
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame, Reading
from glueckhaus_cam.vision.tray import quality, tray_tracker
from glueckhaus_cam.vision.tray.outline import find_tray, on_tray
from glueckhaus_cam.vision.tray.region import Corners, least_width

METERING_STEPS = 12  # Enough to cross the whole range of compensation.
AS_SHARP = 0.9  # Sharpnesses within this ratio of each other count as the same.
LARGEST_DIE_SHARE = 0.5  # Of the tray's shorter side. Anything larger is the tray itself, with dice for pips.
MOST_DOUBTFUL_READINGS = 8  # After this many, a sure one is not likely to come.
SAME_PLACE_DIE_WIDTHS = 0.5


class SetupTasks:
    """Does one task at a time for setup, and answers each with a measured frame."""

    def __init__(self, feed: FrameFeed, reader: Reader) -> None:
        self._feed = feed
        self._reader = reader
        self._focus: float | None = None
        self._frames = TaskFrames(feed)
        self._board_tasks = BoardTasks()
        self._lesson_task = LessonTask(reader)

    def perform(self, task: Task) -> SetupView:
        self._frames = TaskFrames(self._feed)
        self._feed.reading = Reading()
        match task:
            case FindTray():
                return self._find_tray(task)
            case Focus():
                return self._fix_focus_and_light(task.tray)
            case AwaitDice():
                return self._await_dice(task)
            case AwaitLesson():
                lesson = self._lesson_task.perform(task, self._frames.shots(task.seconds))
                return dataclasses.replace(self._view(self._frames.latest(), task.tray, Reading()), lesson=lesson)
            case _:
                self._feed.let_settle()  # An LED may just have been lit or put out.
                finding = self._board_tasks.perform(task, self._frames)
                return dataclasses.replace(self._view(self._frames.latest(), self._feed.tray, Reading()), board=finding)

    def _find_tray(self, task: FindTray) -> SetupView:
        frame = self._frames.rested(task.after_seconds)
        dice = sorted(self._reader.read(frame, None).dice, key=lambda die: -die.confidence)[:2]
        outline = find_tray(frame, [(die.x, die.y) for die in dice])  # The board may be the larger shape.
        old = None if task.afresh else self._feed.request.calibration
        # Corners that someone once placed by hand are kept for as long as they can be found.
        kept = tray_tracker.locate(old, frame) if old and old.frame_size == _size(frame) else None
        tray = _within(kept, frame) if kept else outline.corners
        return self._view(frame, tray, Reading(), outline.cut_off and not tray)

    def _fix_focus_and_light(self, tray: Corners | None) -> SetupView:
        self._feed.tray = tray
        exposure = Exposure(self._feed.camera)
        for _ in range(METERING_STEPS):
            if not (self._frames.wanted and exposure.step(self._frames.latest(), tray)):
                break
            self._feed.let_settle()
        if positions := self._feed.camera.lens_positions:
            unfixed = self._sharpness_at(None, tray)
            tried = sorted((self._sharpness_at(position, tray), position) for position in positions)
            (worst, _), (best, position) = tried[0], tried[-1]
            has_peak = worst < AS_SHARP * best  # With nothing to focus on, or a lens that did not move, it has none.
            self._focus = position if has_peak and best >= AS_SHARP * unfixed else None
            self._sharpness_at(self._focus, tray)
        return self._view(self._frames.latest(), tray, Reading())

    def _sharpness_at(self, position: float | None, tray: Corners | None) -> float:
        if not self._frames.wanted:
            return 0.0
        self._feed.camera.set_focus(position)
        self._feed.let_settle()
        return quality.sharpness(self._frames.latest(), tray)

    def _await_dice(self, task: AwaitDice) -> SetupView:
        """Dice that are read surely; failing that, the least doubtful; failing that, the tray as last seen."""
        self._feed.tray = task.tray
        best, least_doubt, tries = None, 1.0, 0
        for frame in self._frames.resting(task.seconds, task.tray):
            reading = self._read(frame, task)
            if all(die.doubt for die in reading.dice) or _same_dice(reading, task.last):
                continue
            doubt = sum(die.doubt is not None for die in reading.dice) / len(reading.dice)
            if doubt <= least_doubt:
                best, least_doubt = (frame, reading), doubt
            tries += 1
            if reading.sure or tries == MOST_DOUBTFUL_READINGS:
                break
        unread = not (best or (self._feed.reading.sure and self._feed.reading.dice))
        frame, reading = best or (self._frames.latest(), Reading())
        return dataclasses.replace(self._view(frame, task.tray, reading), unread=unread)

    def _read(self, frame: Frame, task: AwaitDice) -> Reading:
        hint = task.last.dice[0].size if task.last.dice and task.last.sure else None
        largest = LARGEST_DIE_SHARE * (least_width(task.tray) if task.tray else min(frame.shape[:2]))
        dice = self._reader.read(frame, hint).dice
        self._feed.reading = Reading.of(die for die in dice if on_tray(die.x, die.y, task.tray) and die.size < largest)
        return self._feed.reading

    def _view(self, frame: Frame, tray: Corners | None, reading: Reading, cut_off: bool = False) -> SetupView:
        self._feed.tray, self._feed.reading = tray, reading
        return SetupView(
            camera=self._feed.camera.name,
            frame_size=_size(frame),
            tray=tray,
            cut_off=cut_off,
            landmarks=tray_tracker.landmarks(frame, tray),
            focus=self._focus,
            brightness=quality.brightness(frame, tray),
            glare=quality.glare(frame, tray, reading.dice),
            blur_px=quality.blur_px(frame, tray, reading.dice),
            reading=reading,
            picture=jpeg.setup_picture(frame, tray, reading),
        )


def _size(frame: Frame) -> tuple[int, int]:
    return frame.shape[1], frame.shape[0]


def _within(corners: Corners, frame: Frame) -> Corners:
    return tuple((float(x), float(y)) for x, y in np.clip(np.round(corners, 1), 0, _size(frame)))


def _same_dice(reading: Reading, last: Reading) -> bool:
    """Whether any die still lies where it lay, so that this is no new throw."""
    return any(
        die.face == old.face and math.hypot(die.x - old.x, die.y - old.y) < SAME_PLACE_DIE_WIDTHS * die.size
        for die in reading.dice
        for old in last.dice
    )
