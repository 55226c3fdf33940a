"""Frames in, throws out: each throw once, and a question where the camera cannot know.

stillness.py notices motion. While there is any, tracker.py follows dice and hands. Dice that have stopped are read,
known_dice.py gathers the facts about each, and cases.py says whether they count. thresholds.py has every number.
"""

import math
from collections import deque
from dataclasses import replace

from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame, Reading, Reason
from glueckhaus_cam.vision.throws.cases import Origin, Problem, problem_with
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.known_dice import UNREAD, KnownDice
from glueckhaus_cam.vision.throws.network import MotionNetwork
from glueckhaus_cam.vision.throws.rest import Rest
from glueckhaus_cam.vision.throws.stillness import Stillness, Thumbnail
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.throws.tracker import Tracker
from glueckhaus_cam.vision.throws.tray_reader import TrayReader
from glueckhaus_cam.vision.tray.region import Corners

KEPT_THUMBNAILS = 45  # About three seconds of motion, to be followed again once the size of a die is known.


class Watcher:
    """Decides, frame by frame, when dice have been thrown. With `cup`, dice that are uncovered together count too."""

    _stillness: Stillness  # These two are made from the first frame.
    _tracker: Tracker

    def __init__(
        self,
        reader: Reader,
        dice: int = 2,
        die_px: float | None = None,
        tray: Corners | None = None,
        cup: bool = False,
    ) -> None:
        self.dice, self.cup = dice, cup
        self.reading = Reading()
        self._tray_reader = TrayReader(reader, dice, die_px)
        self._network, self._known = MotionNetwork(), KnownDice(dice)
        self._thumbnails: deque[Thumbnail] = deque(maxlen=KEPT_THUMBNAILS)
        self._shape: tuple[int, ...] = ()
        self._started = False
        self._now = self._read_at = self._still_at = self._came_at = -math.inf
        self._rest: Rest | None = None  # Of the dice that need an answer, until they move.
        self._broken_rests = 0  # Since they came.
        self._asked: list[Unsure] = []  # About the dice as they lie.
        self.set_tray(tray)

    @property
    def die_px(self) -> float | None:
        return self._tray_reader.die_px

    @property
    def still(self) -> bool:
        """Whether no throw is under way."""
        settled = self._started and bool(self._asked or not self._pending)
        return settled and self._now - self._stillness.moved_at > THRESHOLDS.rest

    @property
    def next_look(self) -> float:
        """Frames before this moment are of no use. A fast camera's every other frame is enough."""
        return self._now + THRESHOLDS.between_looks if self._started else 0.0

    def set_tray(self, tray: Corners | None) -> None:
        """Watch only within these corners. Spent dice stay spent."""
        self._tray_reader.tray = tray
        if self._shape:
            self._stillness.set_tray(tray)
            self._tracker.set_tray(tray)

    def spend(self) -> None:
        """The dice on the tray never count: a roll was typed, confirmed or undone, or frames were missed."""
        self._started = False

    def see(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        if not self._started or frame.shape != self._shape:
            self._start(frame, seconds)
            return None
        if seconds < self.next_look:
            return None
        self._now = seconds
        self._stillness.see(frame, seconds)
        if self._stillness.thumbnail.seconds < seconds:  # The camera repeats a frame.
            return None
        self._follow(frame)
        if self._rest and not self._rest.holds(frame):
            self._rest, self._broken_rests = None, self._broken_rests + 1
        if self._must_read():
            self._read(frame)
        return self._decide(frame) if self._pending else None

    @property
    def _pending(self) -> bool:
        return any(known.origin not in (Origin.SPENT, Origin.PUSHED) for known in self._known.dice)

    @property
    def _held(self) -> bool:
        return any(known.origin is Origin.HELD for known in self._known.dice)

    @property
    def _hand_about(self) -> bool:
        return self._now - self._tracker.hand_at < THRESHOLDS.brief_cover

    def _start(self, frame: Frame, seconds: float) -> None:
        if frame.shape != self._shape:
            self._known = KnownDice(self.dice)
        self._shape, self._started, self._now, self._read_at = frame.shape, True, seconds, seconds
        self.reading = Reading.of(self._tray_reader.read(frame))
        self._rest, self._asked = None, []
        self._thumbnails.clear()
        self._follow_afresh(frame)
        self._known.start(self.reading.dice, frame, self._tracker)

    def _follow_afresh(self, frame: Frame) -> None:
        self._stillness = Stillness(self.die_px)
        self._stillness.see(frame, self._now)
        self._stillness.mark()
        self._thumbnails.append(self._stillness.thumbnail)
        first, *later = self._thumbnails
        self._tracker = Tracker(self._network, first, frame.shape, self.die_px)
        self.set_tray(self._tray_reader.tray)
        for thumbnail in later:
            self._tracker.see(thumbnail)

    def _follow(self, frame: Frame) -> None:
        if self._stillness.moved_at == self._now or self._tracker.rolled_at == self._tracker.looked_at:
            self._thumbnails.append(self._stillness.thumbnail)
            self._tracker.see(self._stillness.thumbnail)
        else:
            self._tracker.stay(self._now, self._now - self._stillness.moved_at)
            self._still_at = self._now
        self._known.follow(frame, self._tracker, moving=self._still_at < self._now)

    def _must_read(self) -> bool:
        waited, unsettled = self._now - self._read_at, self._pending and not self._rest
        held = (self._tracker.at(known.die.place) for known in self._known.dice if known.origin is Origin.HELD)
        let_go = any(max(seen.fingers, seen.moving) < self._now for seen in held)
        in_doubt = self._pending and not self.reading.sure and self._now - self._came_at < THRESHOLDS.ask
        empty = self._tracker.empty_at == self._now and self._now - self._stillness.moved_at < THRESHOLDS.brief_cover
        still = self._still_at == self._now and not empty
        return waited >= THRESHOLDS.between_readings and (
            self._read_at <= self._tracker.arrived_at < self._now
            or (still and (self._stillness.changed() or unsettled or let_go))
            or (not self._asked and (unsettled or in_doubt or let_go) and waited >= THRESHOLDS.retry)
            or min(waited, self._now - self._still_at) >= THRESHOLDS.longest_unread
        )

    def _read(self, frame: Frame) -> None:
        before = len(self._known.dice)
        self.reading, self._read_at = Reading.of(self._tray_reader.read(frame)), self._now
        if self.die_px and abs(math.log(self.die_px / self._tracker.die_px)) > math.log(THRESHOLDS.other_size):
            self._follow_afresh(frame)
        self._stillness.mark()
        since = self._now - THRESHOLDS.between_looks  # A thumbnail misses the last slight slide.
        if self._known.judge(self.reading.dice, frame, self._tracker):
            self._came_at, self._broken_rests, self._asked = since, 0, []
        elif self._rest and len(self._known.dice) == before:
            since = self._rest.since
        elif len(self._known.dice) < before and self._hand_about:  # One is being thrown again.
            self._came_at = since
        self._rest = Rest(frame, [known.die for known in self._known.dice], since) if self._pending else None

    def _decide(self, frame: Frame) -> Throw | Unsure | None:
        problem, waited = problem_with(self._known.dice, self.dice, self.cup), self._now - self._came_at
        if self._stillness.repeating and not problem:
            problem = Problem(Reason.RESTLESS)
        if not self._rest or self._now - self._rest.since < THRESHOLDS.rest:
            moves = self._now - self._stillness.moved_at < THRESHOLDS.ask  # Or else noise breaks the rests.
            spinning = moves and self._stillness.moved_span < THRESHOLDS.spin_span
            patience = THRESHOLDS.longest_spin if spinning else THRESHOLDS.ask
            if self._broken_rests < THRESHOLDS.broken_rests or waited < patience:
                return None
            problem = problem or Problem(Reason.RESTLESS)
        elif self._tracker.rolled_at >= self._read_at and waited < THRESHOLDS.patience:  # Perhaps a third die.
            return None
        elif not problem:
            return self._count(frame, self._now - self._rest.since)
        due = problem.ask_after * (2 if self._hand_about and problem.reason in (Reason.MISSING, Reason.COCKED) else 1)
        return self._ask(problem.reason) if waited >= due else None

    def _ask(self, reason: Reason) -> Unsure | None:
        """Dice get one question. Only one that a yes would settle, with a better guess, may follow it."""
        dice = tuple(known.die for known in self._known.dice if known.die.face != UNREAD)
        question = Unsure(reason, dice, complete=len(dice) == self.dice and not self._held)
        guessed = [earlier.guess for earlier in self._asked if earlier.guess]
        if self._asked and (not question.guess or question.guess in guessed or (guessed and not self.reading.sure)):
            return None
        self._asked.append(question)
        self._known.note_question(reason, self._now)
        return question

    def _count(self, frame: Frame, rested: float) -> Throw | None:
        dice = tuple(known.die for known in self._known.dice)
        if self._tray_reader.reader.faces_again(frame, dice) != [die.face for die in dice]:
            for known in self._known.dice:
                known.die = replace(known.die, doubt=Reason.UNCERTAIN)
            self.reading = Reading(dice, Reason.UNCERTAIN)
            return None
        self._known.spend()
        self._rest, self._asked = None, []
        return Throw(dice, rested)
