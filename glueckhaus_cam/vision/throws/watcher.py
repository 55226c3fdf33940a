"""Frames in, throws out: each throw once."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading, Reason
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.motion import HAND_SECONDS, QUIET_SECONDS, Motion
from glueckhaus_cam.vision.throws.rest import Rest, lay_there
from glueckhaus_cam.vision.throws.spent import NUDGE, Spent
from glueckhaus_cam.vision.throws.tray_reader import TrayReader

Corners = Sequence[Sequence[float]]

REST_SECONDS = 0.25  # A die rocking on an edge tips over sooner than this.
ROLLING_SECONDS = 0.12  # Since anything rolled on the tray, before a throw counts.
PATIENCE_SECONDS = 1.0  # A wasp or a flapping shadow holds a throw back no longer than this.
LOOK_SECONDS = 0.2  # Between two looks, and twice this while only a hand moves; it bounds the networks' work.
RETRY_SECONDS, RETRIES = 0.35, 2  # A die in doubt is read again, in case noise or a passing shadow was the cause.
RETRIED = (Reason.UNCERTAIN, Reason.MISSING, Reason.EXTRA)
START_SECONDS = 3.0  # While a camera finds its exposure, dice may be there before they can be read.
RESTLESS_SECONDS = 8.0  # No die spins this long. Dice that never look still lie in flickering shade: ask.
ASK_SECONDS = {
    Reason.UNCERTAIN: 1.0,
    Reason.COCKED: 2.0,
    Reason.MISSING: 2.0,
    Reason.EXTRA: 2.0,
    Reason.NOT_ALL_THROWN: 4.0,  # Small hands throw one die at a time.
}
BLACK = 3  # Grey levels.
GUESSED_FIELD = 20  # Die widths across a frame, until a throw has shown the size of a die.


class Watcher:
    def __init__(self, reader: Reader, dice: int = 2, die_px: float | None = None, tray: Corners | None = None) -> None:
        self.reader, self.dice = reader, dice
        self.reading = Reading()
        self.still = True
        self._tray_reader = TrayReader(reader, dice, die_px)
        self._spent = Spent()
        self._spend_all = True
        self._fresh: list[Die] = []
        self._fresh_since = self._looked_at = -math.inf
        self._rest: Rest | None = None
        self._stale = True  # The reading may no longer be what lies there.
        self._retries = 0
        self._asked: Unsure | None = None
        self._start: tuple[Frame, float] | None = None
        self.set_tray(tray)

    @property
    def die_px(self) -> float | None:
        return self._tray_reader.die_px

    def set_tray(self, tray: Corners | None) -> None:
        """Watch only within these corners. Spent dice stay spent."""
        self._tray_reader.tray = None if tray is None else np.array(tray, np.float32)
        self._motion: Motion | None = None

    def spend(self) -> None:
        """The dice on the tray never count: a roll was typed, confirmed or undone."""
        self._spend_all = True

    def restart(self) -> None:
        """Frames were missed, so whatever lies there now never counts."""
        self._spend_all, self._start, self._motion = True, None, None

    def see(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        if self._start is None or self._start[0].shape != frame.shape:
            if frame[::16, ::16].mean() < BLACK:  # Some cameras begin with black frames.
                return None
            self.restart()
            self._start = (frame.copy(), seconds)
        if self._motion is None:
            self._motion = Motion(frame, self.die_px or max(frame.shape) / GUESSED_FIELD, self._tray_reader.tray)
            self._stale = True
        motion = self._motion
        motion.see(frame, seconds)
        if self._rest and not self._rest.holds(frame):
            self._rest, self._stale = Rest(frame, self._rest.dice, seconds), True
        self.still = seconds - max(motion.last_moved, self._rest.since if self._rest else -math.inf) > REST_SECONDS
        if self._spend_all or self._worth_a_look(motion, seconds):
            self._look(frame, motion, seconds)
        return self._decide(frame, motion, seconds)

    def _worth_a_look(self, motion: Motion, seconds: float) -> bool:
        waited = seconds - self._looked_at
        moving = seconds - motion.last_moved < QUIET_SECONDS
        if waited < LOOK_SECONDS * (2 if moving and not self._rest else 1):
            return False
        if seconds - motion.last_rolled < QUIET_SECONDS and waited < PATIENCE_SECONDS:
            return False
        if self._stale:
            if not self._rest or seconds - self._rest.since >= QUIET_SECONDS or waited > RESTLESS_SECONDS / 2:
                return True
        elif self._rest and self._retries < RETRIES and waited > RETRY_SECONDS and self._problem() in RETRIED:
            self._retries += 1
            return True
        return motion.changed()

    def _look(self, frame: Frame, motion: Motion, seconds: float) -> None:
        seen = self._tray_reader.read(frame)
        dice = self._tray_reader.dice_among(seen, frame)
        motion.looked()
        fresh = self._spent.fresh(dice, motion.thumbnail, all_in_sight=sum(not die.doubt for die in dice) >= self.dice)
        if old := seen if self._spend_all else [die for die in fresh if self._lay_at_start(frame, die, seconds)]:
            self._spent.spend(old, motion.thumbnail, keep=True)
            fresh = [die for die in fresh if all(die.place != other.place for other in old)]
        if self._rest and _same_places(dice, self._rest.dice):
            since = self._rest.since
            dice = dice if self._stale else [_agreed(die, self._rest.dice) for die in dice]
        else:
            # The cheap look misses the last slight slide, so it can vouch for only a short quiet.
            since = max([seconds - QUIET_SECONDS * 1.5, *(motion.quiet_since(die.x, die.y) for die in dice)])
        if not _same_places(fresh, self._fresh):
            self._fresh_since, self._retries = seconds, 0
        if not dice or (self._asked and fresh and _thrown_anew(dice, self._asked.dice)):
            self._asked = None
        self.reading, self._fresh, self._looked_at = Reading.of(dice), fresh, seconds
        self._rest = Rest(frame, dice, since) if fresh else None
        self._spend_all = self._stale = False

    def _lay_at_start(self, frame: Frame, die: Die, seconds: float) -> bool:
        assert self._start is not None
        first, started = self._start
        return seconds - started < START_SECONDS and lay_there(die, frame, first)

    def _problem(self) -> Reason | None:
        count = len(self.reading.dice)
        if count > self.dice:
            return Reason.EXTRA
        if count < self.dice:
            return Reason.COCKED if self.reading.reason is Reason.COCKED else Reason.MISSING
        return Reason.NOT_ALL_THROWN if len(self._fresh) < self.dice else self.reading.reason

    def _decide(self, frame: Frame, motion: Motion, seconds: float) -> Throw | Unsure | None:
        if self._rest is None or self._stale:
            return None
        rested, problem = seconds - self._rest.since, self._problem()
        if rested < REST_SECONDS:
            restless = not self._asked and seconds - self._fresh_since > RESTLESS_SECONDS
            return self._ask(problem or Reason.UNCERTAIN) if restless else None
        if problem:
            busy = seconds - motion.last_moved < REST_SECONDS
            return self._ask(problem) if rested >= ASK_SECONDS[problem] + busy * PATIENCE_SECONDS else None
        # Something still rolls, or has come to rest since the look: perhaps a third die.
        rolling = seconds - motion.last_rolled < ROLLING_SECONDS
        if rested < PATIENCE_SECONDS and (rolling or (self._looked_at < motion.last_rolled and motion.changed())):
            return None
        if rested < HAND_SECONDS and any(motion.is_held(die) for die in self.reading.dice):
            return None
        return self._count(frame, motion, rested)

    def _ask(self, reason: Reason) -> Unsure | None:
        if self._asked and self._asked.reason is reason:
            return None
        self._asked = Unsure(reason, self.reading.dice)
        return self._asked

    def _count(self, frame: Frame, motion: Motion, rested: float) -> Throw | None:
        dice, size = self.reading.dice, self.die_px
        if self.reader.faces_again(frame, dice) != [die.face for die in dice]:
            self.reading = Reading.of(replace(die, doubt=Reason.UNCERTAIN) for die in dice)
            return None
        self._spent.spend(dice, motion.thumbnail)
        self._fresh, self._rest, self._asked = [], None, None
        self._tray_reader.learn(frame, dice)
        if self.die_px != size:
            self._motion = None
        return Throw(dice, rested)


def _thrown_anew(dice: Sequence[Die], asked_about: Sequence[Die]) -> bool:
    """Not merely nudged, or partly hidden by a hand."""
    return len(dice) >= len(asked_about) and not _same_places(dice, asked_about, NUDGE)


def _same_places(these: Sequence[Die], those: Sequence[Die], within: float = 0.3) -> bool:
    return len(these) == len(those) and all(
        any(abs(die.place - other.place) < within * die.size for other in those) for die in these
    )


def _agreed(die: Die, earlier: Sequence[Die]) -> Die:
    """A die that has not moved and was read as another face before stays in doubt, however sure this reading is."""
    before = min(earlier, key=lambda other: abs(other.place - die.place))
    return die if die.doubt or before.face == die.face else replace(die, doubt=Reason.UNCERTAIN)
