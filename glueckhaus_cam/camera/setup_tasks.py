"""The camera's share of setup: find the tray, fix the focus, meter the light and wait for dice or coins."""

import dataclasses
import math
import statistics
from collections.abc import Iterator

import cv2
import numpy as np

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.exposure import Exposure
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.lesson_task import LessonTask
from glueckhaus_cam.camera.messages import (
    AwaitCoins,
    AwaitDice,
    AwaitLesson,
    BoardFinding,
    BoardTask,
    FindLight,
    FindTray,
    Focus,
    OutlineSquares,
    SeeBoard,
    SetupView,
    Task,
)
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.vision.coins import survey
from glueckhaus_cam.vision.coins.board_tracker import BoardTracker
from glueckhaus_cam.vision.coins.finder import CoinFinder
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame, Reading
from glueckhaus_cam.vision.tray import quality, tray_tracker
from glueckhaus_cam.vision.tray.outline import find_tray, on_tray
from glueckhaus_cam.vision.tray.region import Corners, least_width

THUMBNAIL_PX = 128  # The longer side of the small picture in which motion is looked for.
MOTION_STEP = 14  # Of 255: a change in one of its pixels that is more than noise.
REST_SECONDS = 0.2
RESTLESS_SECONDS = 1.0  # A view that never rests, such as a flapping tent's, is read this often all the same.
METERING_STEPS = 12  # Enough to cross the whole range of compensation.
AS_SHARP = 0.9  # Sharpnesses within this ratio of each other count as the same.
LARGEST_DIE_SHARE = 0.5  # Of the tray's shorter side. Anything larger is the tray itself, with dice for pips.
MOST_DOUBTFUL_READINGS = 8  # After this many, a sure one is not likely to come.
SAME_PLACE_DIE_WIDTHS = 0.5
SAME_PLACE_COIN_WIDTHS = 0.2
COINS_REST_SECONDS = 1.5


class SetupTasks:
    """Does one task at a time for setup, and answers each with a measured frame."""

    def __init__(self, feed: FrameFeed, reader: Reader) -> None:
        self._feed = feed
        self._reader = reader
        self._focus: float | None = None
        self._task_number = 0
        self._kept: Frame | None = None  # The board as it lay, bare and unlit.
        self._lesson_task = LessonTask(reader)

    def perform(self, task: Task) -> SetupView:
        self._task_number = self._feed.request.task_number
        self._feed.reading = Reading()
        match task:
            case FindTray():
                return self._find_tray(task)
            case Focus():
                return self._fix_focus_and_light(task.tray)
            case AwaitDice():
                return self._await_dice(task)
            case AwaitLesson():
                lesson = self._lesson_task.perform(task, self._shots(task.seconds))
                return dataclasses.replace(self._view(self._latest(), task.tray, Reading()), lesson=lesson)
            case _:
                finding = self._look_at_board(task)
                return dataclasses.replace(self._view(self._latest(), self._feed.tray, Reading()), board=finding)

    def _look_at_board(self, task: BoardTask) -> BoardFinding:
        self._feed.let_settle()  # An LED has just been lit or put out.
        kept = self._latest() if self._kept is None else self._kept
        match task:
            case SeeBoard(after_seconds, known):
                self._kept = frame = self._rested(after_seconds).copy()
                return BoardFinding(layout=known if known and BoardTracker(known).finds(frame) else None)
            case FindLight():
                place = survey.find_light(self._latest(), kept)
                return BoardFinding((place,) if place else ())
            case AwaitCoins():
                return self._await_coins(task, kept)
            case OutlineSquares(middles, coin_px):
                return BoardFinding(layout=survey.learn_board(kept, middles, coin_px))

    def _await_coins(self, task: AwaitCoins, bare: Frame) -> BoardFinding:
        """The same coins must be seen twice, a moment apart: the last may still be on its way to the middle."""
        finder, found = CoinFinder(), BoardFinding(coin_px=task.coin_px)

        def look(frame: Frame) -> BoardFinding:
            coins = finder.count(frame, found.coin_px, bare).coins
            size = statistics.median(coin.size for coin in coins) if len(coins) > task.count / 2 else found.coin_px
            return BoardFinding(tuple((coin.x, coin.y) for coin in coins), size)

        for frame in self._resting(task.seconds):
            found = look(frame)
            if len(found.places) >= task.count:
                first, found = found, look(self._rested(COINS_REST_SECONDS))
                moves = [min(math.dist(place, old) for old in first.places) for place in found.places]
                if len(moves) == len(first.places) and max(moves) < SAME_PLACE_COIN_WIDTHS * found.coin_px:
                    break
        return found

    def _rested(self, after_seconds: float) -> Frame:
        """The first view at rest after this long."""
        for _ in self._shots(after_seconds):
            pass
        next(self._resting(math.inf), None)
        return self._latest()

    def _find_tray(self, task: FindTray) -> SetupView:
        frame = self._rested(task.after_seconds)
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
            if not (self._wanted() and exposure.step(self._latest(), tray)):
                break
            self._feed.let_settle()
        if positions := self._feed.camera.lens_positions:
            unfixed = self._sharpness_at(None, tray)
            tried = sorted((self._sharpness_at(position, tray), position) for position in positions)
            (worst, _), (best, position) = tried[0], tried[-1]
            has_peak = worst < AS_SHARP * best  # With nothing to focus on, or a lens that did not move, it has none.
            self._focus = position if has_peak and best >= AS_SHARP * unfixed else None
            self._sharpness_at(self._focus, tray)
        return self._view(self._latest(), tray, Reading())

    def _sharpness_at(self, position: float | None, tray: Corners | None) -> float:
        if not self._wanted():
            return 0.0
        self._feed.camera.set_focus(position)
        self._feed.let_settle()
        return quality.sharpness(self._latest(), tray)

    def _await_dice(self, task: AwaitDice) -> SetupView:
        """Dice that are read surely; failing that, the least doubtful; failing that, the tray as last seen."""
        self._feed.tray = task.tray
        best, least_doubt, tries = None, 1.0, 0
        for frame in self._resting(task.seconds):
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
        frame, reading = best or (self._latest(), Reading())
        return dataclasses.replace(self._view(frame, task.tray, reading), unread=unread)

    def _read(self, frame: Frame, task: AwaitDice) -> Reading:
        hint = task.last.dice[0].size if task.last.dice and task.last.sure else None
        largest = LARGEST_DIE_SHARE * (least_width(task.tray) if task.tray else min(frame.shape[:2]))
        dice = self._reader.read(frame, hint).dice
        self._feed.reading = Reading.of(die for die in dice if on_tray(die.x, die.y, task.tray) and die.size < largest)
        return self._feed.reading

    def _resting(self, seconds: float) -> Iterator[Frame]:
        """One frame each time that the view has changed and come to rest."""
        anchor = shown = None
        moved_at = shown_at = 0.0
        for frame, now in self._shots(seconds):
            thumbnail = _thumbnail(frame)
            if anchor is None:
                shown_at = now
            if anchor is None or _differ(thumbnail, anchor):
                anchor, moved_at = thumbnail, now
            due = now - moved_at >= REST_SECONDS or now - shown_at >= RESTLESS_SECONDS
            if shown is not None and not _differ(thumbnail, shown):
                shown_at = now
            elif due:
                shown, shown_at = thumbnail, now
                yield frame

    def _shots(self, seconds: float) -> Iterator[Shot]:
        """Frames for this long by their own clock, or until setup wants something else."""
        until = None
        while self._wanted() and (shot := self._feed.next()):
            until = shot.seconds + seconds if until is None else until
            yield shot
            if shot.seconds >= until:
                return

    def _wanted(self) -> bool:
        request = self._feed.request
        return not self._feed.stopped and request.task is not None and request.task_number == self._task_number

    def _latest(self) -> Frame:
        shot = self._feed.shot or self._feed.next()
        if shot is None:
            raise DeviceError("The camera gave no picture. Run: glueckhaus-cam doctor")
        return shot.frame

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


def _thumbnail(frame: Frame) -> Frame:
    scale = THUMBNAIL_PX / max(frame.shape[:2])
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA)


def _differ(one: Frame, other: Frame) -> bool:
    return bool(cv2.absdiff(one, other).max() > MOTION_STEP)


def _same_dice(reading: Reading, last: Reading) -> bool:
    """Whether any die still lies where it lay, so that this is no new throw."""
    return any(
        die.face == old.face and math.hypot(die.x - old.x, die.y - old.y) < SAME_PLACE_DIE_WIDTHS * die.size
        for die in reading.dice
        for old in last.dice
    )
