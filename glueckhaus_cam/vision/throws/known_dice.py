"""The dice that have been read on the tray, and the facts about each new one."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason
from glueckhaus_cam.vision.throws.cases import Facts, JudgedDie, Origin, origin_of
from glueckhaus_cam.vision.throws.rest import Patch, lay_there
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.throws.tracker import Seen, Tracker

KEPT_LOGOS = 8
UNREAD = 0  # The face of a die that only the motion network has seen.


@dataclass(eq=False)
class KnownDie(JudgedDie):
    """A die as it was last read, and what has become of it since."""

    patch: Patch
    stale_at: float  # When a thrown die has waited too long for the others.
    sure_face: int | None = None  # If it was ever read surely.
    asked: bool = False  # The table has spoken about it.
    gone_at: float = math.inf  # Since when its place has looked different.
    left: bool = False  # The tray has been seen empty since.

    def __post_init__(self) -> None:
        self.sure_face = self.sure_face if self.die.doubt else self.die.face

    def shows(self, die: Die) -> bool:
        return self.sure_face in (None, die.face)

    def near(self, place: complex, die_widths: float = THRESHOLDS.same_place) -> bool:
        return abs(place - self.die.place) < die_widths * self.die.size

    def in_place(self, die: Die) -> bool:
        return self.near(die.place) and (self.shows(die) or bool(die.doubt))

    def unmoved(self, die: Die, frame: Frame) -> bool:
        """A throw all but never repeats both place and turn."""
        return self.near(die.place) and self.shows(die) and self.patch.slip(frame) is not None

    def may_be(self, die: Die, frame: Frame, seen: Seen) -> bool:
        """Whether it lies there still, or can have slid or tipped over to there."""
        if self.left and seen.rolled_far and seen.tumbled >= seen.roll_began:
            return False
        if self.left or self.origin is Origin.SPARE:
            return self.unmoved(die, frame) or (self.in_place(die) and not (seen.rolled_here or seen.handled))
        tipped = self.near(die.place, THRESHOLDS.tipped_over) and (self.shows(die) or not seen.rolled_far)
        return tipped or die.face == (self.sure_face or self.die.face)

    def seen_again(self, die: Die, frame: Frame) -> "KnownDie":
        self.left, self.gone_at = False, math.inf
        if self.origin in (Origin.SPENT, Origin.PUSHED) and die.doubt and not self.die.doubt:
            return self  # A finger or a fly is on it. It is remembered as it was.
        misread = self.origin is Origin.PUSHED and die.face != self.die.face
        return replace(self, die=die, origin=Origin.LAID if misread else self.origin, patch=Patch(frame, die))


class KnownDice:
    """The dice on the tray, and those that have gone out of sight and may come back."""

    def __init__(self, in_a_throw: int) -> None:
        self.in_a_throw = in_a_throw
        self._present: list[KnownDie] = []
        self._lost: list[KnownDie] = []
        self._logos: deque[complex] = deque(maxlen=KEPT_LOGOS)
        self._moved = True  # Anything in the picture, since the last reading.

    @property
    def dice(self) -> list[KnownDie]:
        return [known for known in self._present if known.origin is not Origin.SPARE]

    def start(self, read: Sequence[Die], frame: Frame, tracker: Tracker) -> None:
        """Whatever lies there now, or comes back into sight, is spent."""
        self._first, self._started_at = frame.copy(), tracker.looked_at
        self.judge(read, frame, tracker)
        for known in (*self._present, *self._lost):
            known.origin = Origin.SPARE if known.origin is Origin.SPARE else Origin.SPENT

    def follow(self, frame: Frame, tracker: Tracker, moving: bool) -> None:
        self._moved |= moving
        for known in (*self._present, *self._lost):
            if moving and not known.left:
                known.gone_at = min(known.gone_at, tracker.looked_at) if known.patch.slip(frame) is None else math.inf
            known.left |= tracker.empty_at - known.gone_at >= THRESHOLDS.picked_up

    def judge(self, read: Sequence[Die], frame: Frame, tracker: Tracker) -> bool:
        """Give each die of a reading its origin. True if one of them is new."""
        held = [known for known in self._present if known.origin is Origin.HELD]
        earlier = [known for known in (*self._present, *self._lost) if known not in held]
        dice = [die for die in read if not self._part_of_the_floor(die, earlier, frame, tracker)]
        dice += self._unread(dice, earlier, frame, tracker)
        sources: dict[Die, KnownDie] = {}
        for known, die in sorted(itertools.product(earlier, dice), key=lambda pair: _unlikeness(*pair)):
            if die not in sources and known not in sources.values() and known.may_be(die, frame, tracker.at(die.place)):
                sources[die] = known
        self._present, new = [], False
        for die, seen in [(die, tracker.at(die.place)) for die in dice]:
            source = sources.get(die)
            facts = self._facts(die, seen, source, frame, tracker)
            origin = origin_of(facts)
            if origin and (facts.picked_up or not source or (origin, die.face) != (source.origin, source.die.face)):
                settled = origin is Origin.THROWN and not facts.rolled  # It was read before it lay still.
                came = (source.came_after, source.came_before) if source and settled else seen.came
                stale_at = tracker.looked_at + THRESHOLDS.stale
                self._present.append(KnownDie(die, origin, *came, facts.picked_up, Patch(frame, die), stale_at))
                new |= not any(known.near(die.place) for known in held)
            else:
                self._present.append(sources[die].seen_again(die, frame))
            if origin is not Origin.HELD:
                tracker.judged(die.place)
                earlier = [known for known in earlier if known is not source]
        self._remember(earlier, tracker.looked_at)
        self._moved = False
        return new

    def spend(self) -> None:
        for known in self.dice:
            known.origin = Origin.SPENT

    def note_question(self, reason: Reason, seconds: float) -> None:
        spares = [known for known in self.dice if reason is Reason.EXTRA and known.origin is Origin.SPENT]
        for known in spares:
            known.origin = Origin.SPARE
        if spares or reason in (Reason.LAID, Reason.CHANGED):
            self.spend()
        for known in self.dice:
            known.asked = True
            if reason is not Reason.NOT_ALL_THROWN:
                known.stale_at = seconds + (THRESHOLDS.stale_if_cocked if reason is Reason.COCKED else THRESHOLDS.stale)

    def _remember(self, missed: list[KnownDie], seconds: float) -> None:
        """Dice that the reading lacks may come back, unless a whole throw lies there."""
        lying = sum(not known.die.doubt and known.origin is not Origin.HELD for known in self.dice)
        spares = [known for known in missed if known.origin is Origin.SPARE]
        others = [known for known in missed if known not in spares and lying < self.in_a_throw]
        self._lost = [*others[: self.in_a_throw + 1], *(known for known in spares if not known.left)]
        for known in self.dice:  # Of too many dice, taking one away must not choose the throw.
            if known.origin is Origin.THROWN and (lying > self.in_a_throw or seconds > known.stale_at):
                known.origin = Origin.IN_DOUBT

    def _lay_there(self, die: Die, frame: Frame, tracker: Tracker) -> bool:
        """Until the first roll, a place that was covered or dark a moment ago, at the start, may have held it too."""
        seen = tracker.at(die.place)
        early = max(tracker.rolled_at, tracker.looked_at - THRESHOLDS.start) < self._started_at
        hidden = THRESHOLDS.other_light if seen.handled else THRESHOLDS.dark
        return not seen.rolled_far and lay_there(die, frame, self._first, hidden if early else math.inf)

    def _part_of_the_floor(self, die: Die, earlier: list[KnownDie], frame: Frame, tracker: Tracker) -> bool:
        """A logo or a knot, which the reader takes for a doubtful die. Once known, it is known in any shadow."""
        lies_there = (each.near(die.place) and each.origin in (Origin.SPENT, Origin.THROWN) for each in earlier)
        if not die.doubt or any(lies_there) or tracker.at(die.place).rolled_far:
            return False
        known = any(abs(die.place - place) < THRESHOLDS.same_place * die.size for place in self._logos)
        if not known and lay_there(die, frame, self._first, math.inf):
            self._logos.append(die.place)
            return True
        return known

    def _unread(self, read: list[Die], earlier: list[KnownDie], frame: Frame, tracker: Tracker) -> list[Die]:
        """Thrown dice that the reader misses. What was never read must complete a throw, since it may be a coin."""
        thrown = [each for each in earlier if each.origin is Origin.THROWN and not any(map(each.in_place, read))]
        dice = [each.die for each in thrown if not self._moved or each.patch.slip(frame) is not None]
        places = [at for at in tracker.dice if all(abs(at - die.place) > die.size for die in (*read, *dice))]
        places = [at for at in places if tracker.at(at).rolled_here or any(each.near(at, 1) for each in thrown)]
        lacking = max(0, self.in_a_throw - len(read))
        if self.in_a_throw > 1 and len(dice) + len(places) >= lacking:
            dice += [Die(UNREAD, at.real, at.imag, tracker.die_px, confidence=0) for at in places]
        return [replace(die, doubt=die.doubt or Reason.UNCERTAIN) for die in dice[:lacking]]

    def _facts(self, die: Die, seen: Seen, source: KnownDie | None, frame: Frame, tracker: Tracker) -> Facts:
        tumbled, held = seen.tumbled >= seen.roll_began, tracker.looked_at in (seen.fingers, seen.moving)
        facts = Facts(seen.rolled_here, seen.rolled_here and tumbled, seen.handled, held)
        if not source:
            return facts._replace(lay_there=self._lay_there(die, frame, tracker))
        picked_up = seen.came[0] - source.gone_at >= THRESHOLDS.picked_up
        moved = (facts.rolled and picked_up) or (facts.handled and source.asked and not source.sure_face)
        stayed = source.unmoved(die, frame) or (source.in_place(die) and not moved)
        return facts._replace(was=source.origin, stayed=stayed, same_face=source.shows(die), picked_up=picked_up)


def _unlikeness(known: KnownDie, die: Die) -> tuple[bool, bool, float]:
    return not known.in_place(die), known.die.face != die.face, abs(known.die.place - die.place)
