"""Frames in, throws out: each throw once, and a question where the camera cannot know.

    STARTING ─→ IDLE ─read→ SETTLING ─rest→ DECIDING ─count→ IDLE
                          read ↑  ↓ moved      │  └─ask→ ASKED
                              MOVING ←──moved──┴───────────┘

A change in the picture is read in any phase, and leads to SETTLING. origins.py says how dice at rest came there,
questions.py why they cannot count, and timings.py how long each step waits.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto

from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading, Reason
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.history import History
from glueckhaus_cam.vision.throws.known_dice import KnownDice
from glueckhaus_cam.vision.throws.motion import Motion
from glueckhaus_cam.vision.throws.origins import SAME_PLACE, TIPPED_OVER
from glueckhaus_cam.vision.throws.questions import Problem, needs_answer, problem_with
from glueckhaus_cam.vision.throws.rest import Rest
from glueckhaus_cam.vision.throws.timings import TIMINGS
from glueckhaus_cam.vision.throws.tray_reader import TrayReader
from glueckhaus_cam.vision.tray.calibration import Corners

GUESSED_FIELD = 20  # Die widths across a frame, until a throw has shown the size of a die.


class Phase(Enum):
    STARTING = auto()  # Whatever the next frame shows is spent.
    IDLE = auto()  # Nothing on the tray needs an answer.
    SETTLING = auto()  # Dice were read, and have not yet lain still for long enough.
    MOVING = auto()  # They have moved since, and must be read again.
    DECIDING = auto()  # They rest. They are counted if all is well, or asked about when that is due.
    ASKED = auto()  # The question stands. They may still count, as when a finger leaves.


class Watcher:
    """Decides, frame by frame, when dice have been thrown."""

    _motion: Motion  # These three are made from the first frame.
    _history: History
    _rest: Rest

    def __init__(self, reader: Reader, dice: int = 2, die_px: float | None = None, tray: Corners | None = None) -> None:
        self.dice = dice
        self.phase = Phase.STARTING
        self.reading = Reading()
        self._tray_reader = TrayReader(reader, dice, die_px)
        self._tray_reader.set_tray(tray)
        self._known = KnownDice()
        self._shape: tuple[int, ...] = ()
        self._started_at = self._read_at = -math.inf
        self._readings: list[Rest] = []  # Of the dice in these places: the first reading, and the last two.
        self._asked: list[Unsure] = []  # About the dice as they lie.

    @property
    def die_px(self) -> float | None:
        return self._tray_reader.die_px

    @property
    def still(self) -> bool:
        """Whether no throw is under way."""
        resting = self.phase in (Phase.IDLE, Phase.ASKED)
        return resting and self._motion.thumbnail.seconds - self._motion.last_moved > TIMINGS.rest

    @property
    def next_look(self) -> float:
        """Frames before this moment are of no use. A fast camera's every other frame is enough to notice a throw."""
        return self._motion.thumbnail.seconds + TIMINGS.quiet if self.phase is Phase.IDLE else 0.0

    def set_tray(self, tray: Corners | None) -> None:
        """Watch only within these corners. Spent dice stay spent."""
        self._tray_reader.set_tray(tray)
        if self._shape:
            self._motion.set_tray(self._tray_reader.tray)

    def spend(self) -> None:
        """The dice on the tray never count: a roll was typed, confirmed or undone, or frames were missed."""
        self.phase = Phase.STARTING

    def see(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        if self.phase is Phase.STARTING or frame.shape != self._shape:
            self._start(frame, seconds)
            return None
        if seconds < self.next_look or not self._motion.see(frame, seconds):
            return None
        self._history.add(self._motion.thumbnail)
        self._known.follow(frame, self._motion.thumbnail)
        if self.phase is not Phase.IDLE and not self._rest.holds(frame):
            if seconds - self._rest.since >= TIMINGS.ask:  # They had come to rest, so this is something new.
                self._readings = []
            self.phase, self._rest = Phase.MOVING, Rest(frame, self._rest.dice, seconds)
        if self._must_read(seconds):
            self._read(frame, seconds)
        if self.phase is Phase.SETTLING:
            if seconds - self._rest.since < TIMINGS.rest:
                return self._ask_if_restless(frame, seconds)
            self._settle(frame)
        return self._decide(frame, seconds) if self.phase in (Phase.DECIDING, Phase.ASKED) else None

    def _start(self, frame: Frame, seconds: float) -> None:
        if frame.shape != self._shape:
            self._known = KnownDice()
        self._known.lose_sight()
        self._watch_afresh(frame, seconds)
        self.reading = Reading.of(self._tray_reader.read(frame))
        self._spend(frame, self.reading.dice)
        self._started_at = self._read_at = seconds

    def _watch_afresh(self, frame: Frame, seconds: float) -> None:
        self._shape = frame.shape
        self._motion = Motion(frame, seconds, self._likely_die_px())
        self._motion.set_tray(self._tray_reader.tray)

    def _likely_die_px(self) -> float:
        return self.die_px or max(self._shape) / GUESSED_FIELD

    def _spend(self, frame: Frame, dice: Sequence[Die]) -> None:
        self._known.spend(dice, frame, self._motion.thumbnail)
        self._history = History(self._motion.thumbnail)
        self.phase, self._rest, self._readings, self._asked = Phase.IDLE, Rest(frame, (), -math.inf), [], []

    def _must_read(self, seconds: float) -> bool:
        motion, waited = self._motion, seconds - self._read_at
        if waited < TIMINGS.between_readings:
            return False
        if self.phase is Phase.DECIDING and waited >= TIMINGS.retry and seconds - self._rest.since < TIMINGS.ask:
            return True
        if seconds - motion.last_restless < TIMINGS.quiet:
            return min(waited, seconds - motion.restless_since) >= TIMINGS.longest_unread
        if self.phase is Phase.MOVING:
            return seconds - self._rest.since >= TIMINGS.quiet or waited >= TIMINGS.longest_unread
        if seconds - motion.last_moved >= TIMINGS.quiet:
            return motion.changed() or self._known.lost_since(self._read_at)
        # A hand that moves is not worth reading, nor are the places of the dice that it has just taken.
        taken = [known.die for known in self._known.dice if seconds - known.follower.seen_at < TIMINGS.ask]
        return motion.changed(self.dice, apart_from=taken)

    def _read(self, frame: Frame, seconds: float) -> None:
        seen = self._tray_reader.read(frame)
        seen_again = [die for die in seen if _among(die, self._rest.dice, SAME_PLACE)]  # However faint, no clutter.
        dice = self._tray_reader.dice_among(seen, frame) or seen_again
        self._motion.mark_read()
        if self.phase is not Phase.IDLE and _same_places(dice, self._rest.dice):
            since = self._rest.since
        else:  # A thumbnail misses the last slight slide, so it can vouch for only a short rest.
            since = max([seconds - 1.5 * TIMINGS.quiet, *map(self._motion.quiet_since, dice)])
        self.phase, self.reading, self._read_at = Phase.SETTLING, Reading.of(dice), seconds
        self._rest = Rest(frame, dice, since)
        first = self._readings[0].dice if self._readings else ()
        near = [die for die in dice if _among(die, first, TIPPED_OVER)]
        again = near and all(die.doubt or die in near for die in dice)
        self._readings = [self._readings[0], self._readings[-1], self._rest] if again else [self._rest]

    def _settle(self, frame: Frame) -> None:
        self._judge(frame, self._rest.since)
        if needs_answer(self._known.dice) or self._unread_dice_lie_there():
            self.phase = Phase.ASKED if self._asked else Phase.DECIDING
        else:
            self.phase, self._readings, self._asked = Phase.IDLE, [], []

    def _judge(self, frame: Frame, rested_at: float) -> None:
        dice = self._rest.dice
        self._known.judge(dice, rested_at, frame, self._motion, self._history, self.dice)
        asked_about = self._asked[-1].dice if self._asked else ()
        if len(dice) > len(asked_about) or not all(_among(die, asked_about, TIPPED_OVER) for die in dice):
            self._asked = []

    def _unread_dice_lie_there(self) -> bool:
        """Things of their size came to rest, and the reader sees no die in them, as when they are blurred."""
        if self._rest.dice or self._motion.last_rolled < self._rest.since - TIMINGS.ask:
            return False
        lost, restless = [known.die for known in self._known.lost], self._motion.moves_beyond(())
        things = self._history.small_things(lost, self._likely_die_px(), self._motion.inside, coloured=restless)
        return min(self.dice, 2) <= things <= self.dice

    def _problem(self) -> Problem | None:
        if not self._known.dice or (len(self._known.dice) < self.dice and self._tray_reader.blurred):
            return Problem(Reason.UNCERTAIN)
        restless = self._motion.thumbnail.seconds - self._motion.last_restless < TIMINGS.rest
        problem = problem_with(self._known.dice, self.dice, may_be_in_hand=not (self._known.rolled or restless))
        return problem or (Problem(Reason.RESTLESS) if self._motion.frozen else None)

    def _decide(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        motion, rested = self._motion, seconds - self._rest.since
        rolling = seconds - motion.last_rolled < TIMINGS.rolling
        if problem := self._problem():
            may_yet_come = problem.reason is Reason.MISSING and rolling and rested < TIMINGS.ask_not_all_thrown
            # On a slow machine, dice can land while the empty tray is being read. So it is read once more.
            unconfirmed = not self._known.dice and self._read_at - self._rest.since < TIMINGS.retry
            # A faint die that only some readings find begins a new rest each time, though nothing moves.
            waited = max(rested, seconds - motion.last_moved)
            due = waited >= problem.ask_after and not (may_yet_come or unconfirmed)
            return self._ask(problem.reason, self._rest.since) if due else None
        # Something still rolls, or has come to rest since the reading: perhaps a third die.
        unread = rolling or (self._read_at < motion.last_rolled and motion.changed(most_dice=self.dice))
        if unread and seconds - self._readings[0].since < TIMINGS.patience:
            return None
        return self._count(frame, seconds, rested)

    def _ask_if_restless(self, frame: Frame, seconds: float) -> Unsure | None:
        """Dice are read in about the same places again and again, but wind or flicker never lets them look still."""
        if self._read_at != seconds or len(self._readings) == 1:
            return None
        if not all(_among(die, self._readings[1].dice, TIPPED_OVER) for die in self._rest.dice):
            return None
        since = self._readings[0].since
        seen = [die for reading in self._readings for die in reading.dice]
        only_dice_move = self._motion.last_moved > self._readings[1].since and not self._motion.moves_beyond(seen)
        spinning = only_dice_move and self._readings[1].any_lies_still(frame)
        if seconds - since < (TIMINGS.longest_spin if spinning else TIMINGS.ask_restless):
            return None
        self._judge(frame, since)
        problem = self._problem() or Problem(Reason.RESTLESS)
        due = needs_answer(self._known.dice) and seconds - since >= problem.ask_after
        question = self._ask(problem.reason, since) if due else None
        self._known.judge_again_at_rest()
        return question

    def _ask(self, reason: Reason, rested_at: float) -> Unsure | None:
        """Dice get one question. Only one that a yes would settle, with a better guess, may follow it."""
        if rested_at - self._started_at < TIMINGS.start and self._known.spend_uncovered(self._history):
            self.phase = self.phase if needs_answer(self._known.dice) else Phase.IDLE
            return None
        dice = tuple(known.die for known in self._known.dice)
        question = Unsure(reason, dice, complete=len(dice) == self.dice)
        if self.phase is Phase.DECIDING:
            self.phase = Phase.ASKED
        guessed = [earlier.guess for earlier in self._asked if earlier.guess]
        if self._asked and (not question.guess or question.guess in guessed or (guessed and not self.reading.sure)):
            return None
        self._asked.append(question)
        if reason is not Reason.NOT_ALL_THROWN:
            wait = TIMINGS.stale_if_cocked if reason is Reason.COCKED else TIMINGS.stale
            self._known.keep_fresh_until(self._motion.thumbnail.seconds + wait)
        return question

    def _count(self, frame: Frame, seconds: float, rested: float) -> Throw | None:
        dice, size = self.reading.dice, self.die_px
        if self._tray_reader.reader.faces_again(frame, dice) != [die.face for die in dice]:
            self._known.doubt_faces()
            return None
        self._tray_reader.learn(frame, dice)
        if self.die_px != size:
            self._watch_afresh(frame, seconds)
        self._spend(frame, dice)
        return Throw(dice, rested)


def _among(die: Die, others: Sequence[Die], die_widths: float) -> bool:
    return any(abs(die.place - other.place) < die_widths * die.size for other in others)


def _same_places(these: Sequence[Die], those: Sequence[Die]) -> bool:
    return len(these) == len(those) and all(_among(die, those, SAME_PLACE) for die in these)
