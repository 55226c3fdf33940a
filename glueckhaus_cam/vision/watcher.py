"""Frames in, throws out: each throw once."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.vision.events import Throw, Unsure
from glueckhaus_cam.vision.level import Level
from glueckhaus_cam.vision.motion import HAND_SECONDS, QUIET_SECONDS, Motion
from glueckhaus_cam.vision.networks import Array
from glueckhaus_cam.vision.reader import Reader
from glueckhaus_cam.vision.reading import Die, Frame, Reading, Reason
from glueckhaus_cam.vision.rest import Rest, patch, slip
from glueckhaus_cam.vision.spent import NUDGE, SURELY_A_DIE, Spent

Corners = Sequence[Sequence[float]]

REST_SECONDS = 0.25  # A die rocking on an edge tips over sooner than this.
ROLLING_SECONDS = 0.12  # Since anything rolled on the tray, before a throw counts.
PATIENCE_SECONDS = 1.0  # A wasp or a flapping shadow holds a throw back no longer than this.
LOOK_SECONDS = 0.2  # Between two looks, and twice this while something moves; it bounds the networks' work.
RETRY_SECONDS, RETRIES = 0.35, 2  # A die in doubt is read again, in case noise or a passing shadow was the cause.
START_SECONDS = 3.0  # While a camera finds its exposure, dice may be there before they can be read.
ASK_SECONDS = {
    Reason.UNCERTAIN: 1.0,
    Reason.COCKED: 2.0,
    Reason.MISSING: 2.0,
    Reason.EXTRA: 2.0,
    Reason.NOT_ALL_THROWN: 4.0,  # Small hands throw one die at a time.
}
BLACK = 3  # Grey levels.
GUESSED_FIELD = 20  # Die widths across a frame, until a throw has shown the size of a die.
SEARCH_EVERY = 6  # Looks without dice, after which a learnt size is questioned.


class Watcher:
    def __init__(self, reader: Reader, dice: int = 2, die_px: float | None = None, tray: Corners | None = None) -> None:
        self.reader, self.dice, self.die_px = reader, dice, die_px
        self.reading = Reading()
        self.still = True
        self._size_given = die_px is not None
        self._spent, self._level = Spent(), Level()
        self._fresh: list[Die] = []
        self._rest: Rest | None = None
        self._stale = True  # The reading may no longer be what lies there.
        self._looked_at = -np.inf
        self._retries = self._empty_looks = 0
        self._asked: Unsure | None = None
        self._start: tuple[Frame, float] | None = None
        self._shape: tuple[int, ...] = ()
        self._spend_all = True
        self.set_tray(tray)

    def set_tray(self, tray: Corners | None) -> None:
        """Watch only within these corners. Spent dice stay spent."""
        self._tray: Array | None = None if tray is None else np.array(tray, np.float32)
        self._motion: Motion | None = None

    def spend(self) -> None:
        """The dice on the tray never count: a roll was typed, confirmed or undone."""
        self._spend_all = True

    def restart(self) -> None:
        """Frames were missed, so whatever lies there now never counts."""
        self._spend_all, self._start, self._motion = True, None, None
        self._looked_at = -np.inf

    def see(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        if frame.shape != self._shape:
            self._shape = frame.shape
            self.restart()
        if self._start is None:
            if frame[::16, ::16].mean() < BLACK:  # Some cameras begin with black frames.
                return None
            self._start = (frame.copy(), seconds)
        if self._motion is None:
            self._motion, self._stale = Motion(frame, self.die_px or max(frame.shape) / GUESSED_FIELD, self._tray), True
        motion = self._motion
        motion.see(frame, seconds)
        if self._rest and not self._rest.holds(frame):
            self._rest, self._stale = Rest(frame, self._rest.dice, seconds), True
        self.still = seconds - max(motion.last_moved, self._rest.since if self._rest else -np.inf) > REST_SECONDS
        if self._spend_all or self._worth_a_look(motion, seconds):
            self._look(frame, motion, seconds)
        return self._decide(frame, motion, seconds)

    def _worth_a_look(self, motion: Motion, seconds: float) -> bool:
        waited = seconds - self._looked_at
        moving = seconds - motion.last_moved < QUIET_SECONDS
        if waited < LOOK_SECONDS * (2 if moving else 1):
            return False
        if seconds - motion.last_rolled < QUIET_SECONDS and waited < PATIENCE_SECONDS:
            return False
        if self._stale and not (self._rest and seconds - self._rest.since < QUIET_SECONDS):
            return True
        if self._rest and not self._stale and self._retries < RETRIES and waited > RETRY_SECONDS and self._problem():
            self._retries += 1
            return True
        return motion.changed()

    def _look(self, frame: Frame, motion: Motion, seconds: float) -> None:
        seen = self._level.checked(self._read(frame))
        # A coin that looks a little like a die must not hold up every throw.
        certain = [die for die in seen if die.presence > SURELY_A_DIE]
        dice = certain if len(certain) >= self.dice or not certain else seen
        self.reading, self._looked_at = Reading.of(dice), seconds
        motion.looked()
        fresh = self._spent.fresh(dice, motion.glance, all_in_sight=sum(not die.doubt for die in dice) >= self.dice)
        old = seen if self._spend_all else [die for die in fresh if self._lay_at_start(frame, die, seconds)]
        if old:
            self._spent.spend(old, motion.glance, keep=True)
        fresh = [die for die in fresh if die not in old]
        if self._rest and _same_places(dice, self._rest.dice):
            since = self._rest.since
            if not self._stale:
                self.reading = Reading.of(_agreed(die, self._rest.dice) for die in dice)
        else:
            # The cheap look misses the last slight slide, so it can vouch for only a short quiet.
            since = max([seconds - QUIET_SECONDS * 1.5, *(motion.quiet_since(die.x, die.y) for die in dice)])
        if self._stale or not _same_places(fresh, self._fresh):
            self._retries = 0
        if (
            fresh
            and self._asked
            and not _same_places(dice, self._asked.dice, NUDGE)
            and len(dice) >= len(self._asked.dice)
        ):
            self._asked = None
        if not dice:
            self._asked = None
        self._fresh, self._rest = fresh, Rest(frame, self.reading.dice, since) if fresh else None
        self._spend_all = self._stale = False

    def _read(self, frame: Frame) -> list[Die]:
        left = top = 0
        if self._tray is not None:
            margin = self.die_px or 0
            left, top = np.clip(self._tray.min(0) - margin, 0, np.array(frame.shape[1::-1]) - 1).astype(int).tolist()
            right, bottom = (self._tray.max(0) + margin).astype(int).tolist()
            frame = frame[top : max(top + 1, bottom), left : max(left + 1, right)]
        search = not self._size_given and self._empty_looks % SEARCH_EVERY == SEARCH_EVERY - 1
        reading = self.reader.read(frame) if search or self.die_px is None else self.reader.read_at(frame, self.die_px)
        dice = [replace(die, x=die.x + left, y=die.y + top) for die in reading.dice]
        self._empty_looks = 0 if dice else self._empty_looks + 1
        return [
            die for die in dice if self._tray is None or cv2.pointPolygonTest(self._tray, (die.x, die.y), False) >= 0
        ]

    def _lay_at_start(self, frame: Frame, die: Die, seconds: float) -> bool:
        assert self._start is not None
        first, started = self._start
        return seconds - started < START_SECONDS and slip(frame, die, patch(first, die)) is not None

    def _problem(self) -> Reason | None:
        dice = self.reading.dice
        if len(dice) != self.dice:
            return (
                Reason.EXTRA
                if len(dice) > self.dice
                else next((d.doubt for d in dice if d.doubt is Reason.COCKED), Reason.MISSING)
            )
        return Reason.NOT_ALL_THROWN if len(self._fresh) < self.dice else self.reading.reason

    def _decide(self, frame: Frame, motion: Motion, seconds: float) -> Throw | Unsure | None:
        if self._rest is None or self._stale:
            return None
        rested, dice = seconds - self._rest.since, self.reading.dice
        if problem := self._problem():
            busy = seconds - motion.last_moved < REST_SECONDS and rested < ASK_SECONDS[problem] + PATIENCE_SECONDS
            if rested < ASK_SECONDS[problem] or busy or (self._asked and self._asked.reason is problem):
                return None
            self._asked = Unsure(problem, dice)
            return self._asked
        if rested < REST_SECONDS or (seconds - motion.last_rolled < ROLLING_SECONDS and rested < PATIENCE_SECONDS):
            return None
        if self._looked_at < motion.last_rolled and rested < PATIENCE_SECONDS and motion.changed():
            return None  # Something else has come to rest since the look: perhaps a third die.
        if rested < HAND_SECONDS and any(motion.is_held(die) for die in dice):
            return None
        if self.reader.faces_again(frame, dice) != [die.face for die in dice]:
            self.reading = Reading.of(replace(die, doubt=Reason.UNCERTAIN) for die in dice)
            return None
        self._spent.spend(dice, motion.glance)
        self._fresh, self._rest, self._asked = [], None, None
        self._learn_size(dice)
        self._level.learn(dice)
        return Throw(dice, rested)

    def _learn_size(self, dice: Sequence[Die]) -> None:
        size = statistics.median(die.size for die in dice)
        if self.die_px is None or not 0.8 < size / self.die_px < 1.25:
            self.die_px, self._motion = size, None


def _same_places(these: Sequence[Die], those: Sequence[Die], within: float = 0.3) -> bool:
    return len(these) == len(those) and all(
        any(abs(die.place - other.place) < within * die.size for other in those) for die in these
    )


def _agreed(die: Die, earlier: Sequence[Die]) -> Die:
    """A die that has not moved and was read as another face before stays in doubt, however sure this reading is."""
    before = min(earlier, key=lambda other: abs(other.place - die.place))
    return die if die.doubt or before.face == die.face else replace(die, doubt=Reason.UNCERTAIN)
