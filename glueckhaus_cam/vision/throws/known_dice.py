"""The dice that have been read on the tray, and the facts about each new one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason
from glueckhaus_cam.vision.throws.cases import Facts, JudgedDie, Origin, origin_of
from glueckhaus_cam.vision.throws.rest import Patch, change_around, lay_there
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.throws.tracker import Track, Tracker


@dataclass(eq=False)
class KnownDie(JudgedDie):
    """A die as it was last read, and what has become of it since."""

    patch: Patch = field(kw_only=True)
    sure_face: int | None = None  # If it was ever read surely where it lies.
    asked: bool = False  # The table has spoken about it.
    stale_at: float = math.inf  # When a thrown die has waited too long for the others.
    gone_at: float = math.inf  # Since when its place has looked different.
    left: bool = False  # The tray has been seen empty since.
    spare: bool = False  # It is taken for a part of the floor.

    def __post_init__(self) -> None:
        self.sure_face = self.sure_face if self.die.doubt else self.die.face

    def shows(self, die: Die) -> bool:
        """Whether it may have this die's face up."""
        return self.sure_face in (None, die.face)


class KnownDice:
    """The dice on the tray, and those that have gone out of sight and may come back."""

    def __init__(self, in_a_throw: int) -> None:
        self.in_a_throw = in_a_throw
        self._present: list[KnownDie] = []
        self._lost: list[KnownDie] = []
        self._spent_faces: list[int] = []  # Of the last count or question, until the tray is seen empty.

    @property
    def dice(self) -> list[KnownDie]:
        """Those of the last reading, without any that have lain there all along."""
        return [known for known in self._present if not known.spare]

    @property
    def missed(self) -> int:
        """How many thrown dice the last reading lacked, though nobody was seen to take them."""
        return sum(known.origin is Origin.THROWN and not known.left for known in self._lost)

    @property
    def new_faces(self) -> bool:
        """Whether the dice cannot be the spent ones, only moved."""
        return sorted(known.die.face for known in self.dice) != self._spent_faces

    def start(self, dice: Sequence[Die], frame: Frame, seconds: float) -> None:
        """Whatever lies there now, or comes back into sight, is spent."""
        self._first, self._started_at = frame.copy(), seconds
        earlier = [*self._present, *self._lost]
        self._present = [KnownDie(die, Origin.SPENT, seconds, patch=Patch(frame, die.place, die.size)) for die in dice]
        for known in self._present:
            same = [each for each in earlier if _apart(each.die, known.die) < THRESHOLDS.same_place]
            known.spare = any(each.spare for each in same) if same else bool(known.die.doubt)
            earlier = [each for each in earlier if each not in same]
        self._lost = [replace(known, origin=Origin.SPENT) for known in earlier]
        self.spend()

    def follow(self, frame: Frame, seconds: float) -> None:
        for known in (*self._present, *self._lost):
            if not known.left:
                known.gone_at = min(known.gone_at, seconds) if known.patch.slip(frame) is None else math.inf

    def note_empty_tray(self, seconds: float) -> None:
        for known in (*self._present, *self._lost):
            known.left |= seconds - known.gone_at >= THRESHOLDS.picked_up
            self._spent_faces = [] if known.left and known.origin is Origin.SPENT else self._spent_faces

    def judge(self, dice: Sequence[Die], frame: Frame, tracker: Tracker) -> bool:
        """Give each die of a reading its origin. True if one of them is new."""
        earlier = [known for known in (*self._present, *self._lost) if known.origin is not Origin.HELD]
        for known in earlier:
            if known.origin is Origin.THROWN and tracker.looked_at > known.stale_at:
                known.origin = Origin.IN_DOUBT
        if len(dice) < self.in_a_throw:  # The reader may find a blurred die only now and then.
            overlooked = [known.die for known in earlier if _overlooked(known, dice, frame)]
            dice = [*dice, *(replace(die, doubt=die.doubt or Reason.UNCERTAIN) for die in overlooked)]
        tracks = {die: tracker.track_at(die.place) for die in dice}
        judged = {}
        for die in dice:
            if same := next((known for known in earlier if _stayed(known, die, tracks[die], frame, tracker)), None):
                earlier.remove(same)
                judged[die] = _kept(same, die, frame)
        new = [die for die in dice if die not in judged]
        judged |= {die: self._new(die, tracks[die], earlier, frame, tracker) for die in new}
        for die, track in tracks.items():
            if track and judged[die].origin is not Origin.HELD:
                track.rest()
        before = _summary(self._present)
        self._present = [judged[die] for die in dice]
        self._remember(earlier)
        changed = before != _summary(self._present)  # Wind and hands move dice about without changing this.
        return any(changed or judged[die].origin is Origin.LAID for die in new)

    def _remember(self, missed: Sequence[KnownDie]) -> None:
        """Dice that the reading lacks may come back, unless a whole throw lies there. Mere doubtful spots do not."""
        lying = [known for known in self.dice if not known.die.doubt and known.origin is not Origin.HELD]
        dice = [known for known in missed if not known.spare and (known.sure_face or known.origin is not Origin.UNSEEN)]
        self._lost = dice[: self.in_a_throw + 1] if len(lying) < self.in_a_throw else []
        self._lost += [known for known in missed if known.spare and not known.left]
        for known in lying:
            if len(lying) > self.in_a_throw and known.origin is Origin.THROWN:
                known.origin = Origin.IN_DOUBT  # Taking one away must not choose the throw.

    def spend(self) -> None:
        for known in self.dice:
            known.origin = Origin.SPENT
        self._spent_faces = sorted(known.die.face for known in self.dice)

    def doubt_faces(self) -> None:
        for known in self.dice:
            known.die = replace(known.die, doubt=Reason.UNCERTAIN)

    def note_question(self, reason: Reason, seconds: float) -> None:
        spares = [known for known in self.dice if reason is Reason.EXTRA and known.origin is Origin.SPENT]
        for known in spares:
            known.spare = True
        if spares or reason in (Reason.LAID, Reason.CHANGED):
            self.spend()
        if len(self.dice) == self.in_a_throw:
            self._spent_faces = sorted(known.die.face for known in self.dice)
        for known in self.dice:
            known.asked = True
            if reason is not Reason.NOT_ALL_THROWN:
                known.stale_at = seconds + (THRESHOLDS.stale_if_cocked if reason is Reason.COCKED else THRESHOLDS.stale)

    def _new(self, die: Die, track: Track | None, earlier: list[KnownDie], frame: Frame, tracker: Tracker) -> KnownDie:
        """The earlier die that this one may be is taken out of `earlier`."""
        now, (hand_came, hand_seen) = tracker.looked_at, tracker.hand_at(die.place)
        began, arrived = (min(track.began, now), track.moved_at) if track else (now, now)
        handled = tracker.handled(die.place, arrived)
        there = self._lay_there(die, frame, handled, now)
        rolled = bool(track and tracker.rolled(track) and (not there or tracker.extent(track.own_way) >= 1))
        source = _source(die, track, [known for known in earlier if not (known.left and (rolled or handled))], began)
        facts = Facts(
            rolled=rolled,
            held=not tracker.lies_free(die.place),
            handled=handled,
            lay_there=there and not (track and tracker.extent(track.path) >= 1),
            slid=bool(source and source.shows(die) and (not track or not rolled or _shoved(source, track))),
            tipped=bool(source and not source.shows(die)),
            picked_up=bool(source and began - source.gone_at >= THRESHOLDS.picked_up),
            was=source.origin if source else None,
        )
        origin = origin_of(facts)
        if source and origin is not Origin.HELD:
            earlier.remove(source)
        came_at = began if origin is Origin.THROWN else max(began, arrived)
        came_at = source.came_at if source and origin is source.origin is Origin.UNSEEN else came_at
        cover = min(came_at, hand_seen) - hand_came if came_at - hand_seen < THRESHOLDS.brief_cover else 0
        hidden_for = max(0, cover) + THRESHOLDS.between_looks if handled else 0
        patch, spare = Patch(frame, die.place, die.size), origin is Origin.SPENT and bool(die.doubt)
        return KnownDie(die, origin, came_at, hidden_for, patch=patch, stale_at=now + THRESHOLDS.stale, spare=spare)

    def _lay_there(self, die: Die, frame: Frame, handled: bool, seconds: float) -> bool:
        """Whether the first frame shows this die, or was a moment ago and is covered or dark there."""
        hidden = THRESHOLDS.other_light if handled else THRESHOLDS.dark
        early = seconds - self._started_at < THRESHOLDS.start
        return lay_there(die, frame, self._first) or (early and change_around(die, frame, self._first) > hidden)


def _apart(one: Die, other: Die) -> float:
    return abs(other.place - one.place) / one.size


def _summary(dice: Sequence[KnownDie]) -> list[tuple[int, int]]:
    return sorted((known.die.face, known.origin.value) for known in dice)


def _overlooked(known: KnownDie, dice: Sequence[Die], frame: Frame) -> bool:
    unread = known.origin is Origin.THROWN and all(_apart(known.die, die) > THRESHOLDS.same_place for die in dice)
    return unread and known.patch.slip(frame) is not None


def _stayed(known: KnownDie, die: Die, track: Track | None, frame: Frame, tracker: Tracker) -> bool:
    """Whether this is the known die, in its place."""
    if _apart(known.die, die) > THRESHOLDS.same_place:
        return False
    rolled = bool(track and tracker.rolled(track))
    if known.shows(die) and known.patch.slip(frame) is not None:  # A throw all but never repeats both place and turn.
        return not (known.left and rolled)
    handled = tracker.handled(die.place, tracker.looked_at)
    if (known.left and (rolled or handled)) or (known.asked and handled and not known.sure_face):
        return False  # It came back, or a hand set it straight.
    return (known.shows(die) or bool(die.doubt)) and (not track or not rolled or _shoved(known, track))


def _kept(known: KnownDie, die: Die, frame: Frame) -> KnownDie:
    known.left, known.gone_at = False, math.inf
    if known.origin in (Origin.SPENT, Origin.PUSHED) and die.doubt and not known.die.doubt:
        return known  # A finger or a fly is on it. It is remembered as it was.
    if known.origin is Origin.PUSHED and die.face != known.die.face:  # It was misread.
        known.origin = Origin.LAID
    return replace(known, die=die, patch=Patch(frame, die.place, die.size))


def _straight(known: KnownDie, track: Track | None) -> bool:
    """Whether all that was seen of this track lies on the direct way from the known die."""
    if not track:
        return True
    way = track.place - known.die.place or 1
    offsets = [(place - known.die.place) / way for place in track.path]
    astray = max((abs(offset - min(max(offset.real, 0), 1)) for offset in offsets), default=0)
    return astray * abs(way) < THRESHOLDS.straight * known.die.size


def _source(die: Die, track: Track | None, earlier: Sequence[KnownDie], began: float) -> KnownDie | None:
    """The earlier die that this one most likely is: one with its face, or one that has tipped over."""

    def tipped(known: KnownDie) -> bool:
        never_away = began - known.gone_at < THRESHOLDS.picked_up or known.origin is Origin.THROWN
        return never_away and _apart(known.die, die) < THRESHOLDS.tipped_over and _straight(known, track)

    def unlikeness(known: KnownDie) -> tuple[bool, bool, float]:
        return known.die.face != die.face, not _straight(known, track), _apart(known.die, die)

    possible = (known for known in earlier if not known.spare and (known.shows(die) or tipped(known)))
    return min(possible, key=unlikeness, default=None)


def _shoved(known: KnownDie, track: Track) -> bool:
    """Whether a die that moved freely may be the known one, sliding on from a push or a bump."""
    away = min(track.began, track.seen_at) - known.gone_at
    from_afar = away >= THRESHOLDS.picked_up and not track.from_hand
    return not (from_afar or (track.tumbled and away >= THRESHOLDS.gathered)) and _straight(known, track)
