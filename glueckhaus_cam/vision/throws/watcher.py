"""Frames in, throws out: each throw once, and a question where the camera cannot know.

stillness.py notices motion. While there is any, tracker.py follows dice and hands. Dice that have stopped are read,
known_dice.py gathers the facts about each, and cases.py says whether they count. thresholds.py has every number.
"""

import math
from collections import deque

from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame, Reading, Reason
from glueckhaus_cam.vision.throws.cases import Origin, Problem, needs_answer, problem_with
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.known_dice import KnownDice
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
        self._unread = 0  # Things that rolled like dice, in which the reader sees none.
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
        unread = self._unread and self._unread + self._known.missed  # One alone may be a coin.
        return needs_answer(self._known.dice) or unread >= min(self.dice, 2)

    @property
    def _held(self) -> bool:
        return any(known.origin is Origin.HELD for known in self._known.dice)

    @property
    def _restless(self) -> bool:
        """Whether much of the picture has been moving all the time since the dice came."""
        return self._still_at < self._came_at and self._stillness.moved_area > THRESHOLDS.restless_area

    def _start(self, frame: Frame, seconds: float) -> None:
        if frame.shape != self._shape:
            self._known = KnownDice(self.dice)
        self._shape, self._started, self._now, self._read_at = frame.shape, True, seconds, seconds
        self.reading = Reading.of(self._tray_reader.read(frame))
        self._known.start(self.reading.dice, frame, seconds)
        self._rest, self._unread, self._asked = None, 0, []
        self._thumbnails.clear()
        self._follow_afresh(frame)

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
        if self._stillness.moved_at == self._now or self._tracker.moving():
            self._thumbnails.append(self._stillness.thumbnail)
            self._tracker.see(self._stillness.thumbnail, frame)
            self._known.follow(frame, self._now)
        else:
            self._tracker.stay(self._now)
            self._still_at = self._now
        self._known.note_empty_tray(self._tracker.empty_at)

    def _must_read(self) -> bool:
        waited = self._now - self._read_at
        if waited < THRESHOLDS.between_readings:
            return False
        unsettled = (self._pending and not self._rest) or (
            self._held and not self._asked and not self._tracker.hand_in_view
        )
        if self._still_at == self._now and (self._stillness.changed() or unsettled):
            return True
        if self._pending and not self._asked and self._known.dice:
            doubt = not self._rest or (not self.reading.sure and self._now - self._came_at < THRESHOLDS.ask)
            if doubt and waited >= THRESHOLDS.retry:
                return True
        if self._tracker.stopped_since(self._read_at) and not self._tracker.moving():
            return True
        return min(waited, self._now - self._still_at) >= THRESHOLDS.longest_unread

    def _read(self, frame: Frame) -> None:
        before, unanswered = self.reading.faces, self._pending and not self._asked
        self.reading, self._read_at = Reading.of(self._tray_reader.read(frame)), self._now
        if self.die_px and abs(math.log(self.die_px / self._tracker.die_px)) > math.log(THRESHOLDS.other_size):
            self._follow_afresh(frame)
        self._stillness.mark()
        stopped = self._tracker.stopped_since(self._now - THRESHOLDS.patience)
        read = [self._tracker.track_at(die.place) for die in self.reading.dice]
        unread = sum(track not in read and self._tracker.rolled(track) for track in stopped)
        new = self._known.judge(self.reading.dice, frame, self._tracker) or unread > self._unread
        self._unread = unread
        # A thumbnail misses the last slight slide, so it can vouch for only a short rest.
        since = max([self._now - THRESHOLDS.between_looks, *(track.moved_at for track in read if track)])
        if self._rest and not new and len(self.reading.dice) == len(before):
            since = self._rest.since
        origins = {known.origin for known in self._known.dice}
        # Wind makes thrown dice seem new at each reading, which must not put off the question about them.
        shaken = Origin.THROWN in origins and self.reading.faces == before and self._still_at < self._came_at
        wavering = unanswered and (shaken or origins <= {Origin.UNSEEN})
        if not wavering and self.reading.sure and len(self.reading.dice) < len(before):  # One is being thrown again.
            self._came_at = since
        if new and not wavering:
            self._came_at, self._broken_rests, self._asked = since, 0, []
        self._rest = Rest(frame, [known.die for known in self._known.dice], since) if self._pending else None

    def _decide(self, frame: Frame) -> Throw | Unsure | None:
        problem, waited = self._problem(), self._now - self._came_at
        read = [self._tracker.track_at(die.place) for die in self.reading.dice]
        others = (*self._tracker.moving(), *self._tracker.stopped_since(self._read_at))
        rolling = any(track not in read and track.own_way for track in others)
        if not self._rest or self._now - self._rest.since < THRESHOLDS.rest:
            spinning = self._stillness.moved_area < THRESHOLDS.spin_area and len(self._tracker.moving()) < 2
            patience = THRESHOLDS.longest_spin if spinning else THRESHOLDS.ask_restless
            if self._read_at < self._now or self._broken_rests < THRESHOLDS.broken_rests or waited < patience:
                return None
            problem = problem or Problem(Reason.RESTLESS)
        elif rolling and waited < THRESHOLDS.patience:  # Perhaps a third die.
            return None
        elif not problem:
            return self._count(frame, self._now - self._rest.since)
        due = problem.ask_after
        in_the_way = self._now - self._tracker.hand_seen_at < THRESHOLDS.brief_cover
        if in_the_way and problem.reason in (Reason.MISSING, Reason.COCKED):
            due *= 2
        return self._ask(problem.reason) if waited >= due else None

    def _problem(self) -> Problem | None:
        dice = self._known.dice
        if len(dice) < self.dice and (self._unread or not dice):
            return Problem(Reason.UNCERTAIN)
        if self._held and self._restless:  # Moving shade passes for a hand,
            return Problem(Reason.RESTLESS, THRESHOLDS.ask_restless)
        if self._held and self._now - self._stillness.moved_at > THRESHOLDS.too_still:  # and so may a stain.
            return Problem(Reason.UNSEEN)
        problem = problem_with(dice, self.dice, self._known.new_faces, self.cup)
        return problem or (Problem(Reason.RESTLESS) if self._stillness.repeating else None)

    def _ask(self, reason: Reason) -> Unsure | None:
        """Dice get one question. Only one that a yes would settle, with a better guess, may follow it."""
        dice = self._known.dice
        lying = len(dice) == self.dice and not self._held
        question = Unsure(reason, tuple(known.die for known in dice), complete=lying)
        guessed = [earlier.guess for earlier in self._asked if earlier.guess]
        if self._asked and (not question.guess or question.guess in guessed or (guessed and not self.reading.sure)):
            return None
        self._asked.append(question)
        self._known.note_question(reason, self._now)
        return question

    def _count(self, frame: Frame, rested: float) -> Throw | None:
        dice = tuple(known.die for known in self._known.dice)
        if self._tray_reader.reader.faces_again(frame, dice) != [die.face for die in dice]:
            self._known.doubt_faces()
            self.reading = Reading(dice, Reason.UNCERTAIN)
            return None
        self._known.spend()
        self._rest, self._unread, self._asked = None, 0, []
        return Throw(dice, rested)
