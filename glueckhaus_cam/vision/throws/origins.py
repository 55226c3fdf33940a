"""How each die at rest came to lie where it does. Only dice that were thrown may count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason
from glueckhaus_cam.vision.throws.appearance import Appearance
from glueckhaus_cam.vision.throws.history import History
from glueckhaus_cam.vision.throws.motion import Motion, Thumbnail
from glueckhaus_cam.vision.throws.rest import Follower
from glueckhaus_cam.vision.throws.timings import TIMINGS
from glueckhaus_cam.vision.throws.tray_reader import SURELY_A_DIE

SAME_PLACE = 0.35  # Die widths.
TIPPED_OVER = 1.5  # Die widths. A die that is tipped on to another face ends this near.


class Origin(Enum):
    THROWN = auto()  # It came to a bare place, lies free, and is not an earlier die that was only moved.
    HELD = auto()  # Not shown to lie free: a hand may hold it. It is judged again at each reading.
    MAYBE_PUSHED = auto()  # It may have been thrown, or be an earlier die that was moved out of sight.
    STALE = auto()  # It was thrown, but waited too long for the others, or lay among too many.
    TURNED = auto()  # An earlier die, tipped on to another face.
    SPENT = auto()  # It was counted, or lay there at the start.


@dataclass(eq=False)
class KnownDie:
    """A die that was seen at rest, and is followed from there."""

    die: Die
    origin: Origin
    stale_at: float  # When a thrown die has waited too long for the others.
    appearance: Appearance
    follower: Follower

    def may_be(self, die: Die) -> bool:
        return self.die.face == die.face or bool(die.doubt or self.die.doubt)


class Judge:
    """Matches the dice of one reading with those known before. Each step takes the dice that the last one left."""

    def __init__(self, dice: Sequence[Die], rested_at: float, frame: Frame, motion: Motion, history: History) -> None:
        self._dice, self._rested_at, self._frame, self._motion, self._history = dice, rested_at, frame, motion, history
        self._open = list(dice)
        self.unexplained: list[KnownDie] = []

    def known_dice(self, before: Sequence[KnownDie]) -> list[KnownDie]:
        self.unexplained = list(before)
        same = self._match(before, _followed_to)
        out_of_sight = list(self._open)
        same |= self._match(before, self._stayed) or self._match_after_bump(self._lost())
        unmoved = [die for die in out_of_sight if die in same and self._lies_as_read(same[die])]
        pushed = self._match(self._lost(), lambda known, die: known.may_be(die))
        turned = self._match(self._lost(), lambda known, die: _apart(known.die, die) < TIPPED_OVER)

        judged = {die: self._kept(die, known) for die, known in same.items()}
        judged |= {die: self._new(die) for die in self._open}
        judged |= {die: self._free(die) for die, known in (pushed | turned).items() if self._thrown_on(die, known)}
        together = not same and any(known.origin is Origin.THROWN for known in judged.values())
        for die, known in (pushed | turned).items():
            judged[die] = judged.get(die) or self._moved(die, known, together, alone=bool(same) and die in turned)

        # What looks like an earlier die is a new one if the tray was empty in between. A throw all but never
        # repeats a die's place and turn, so one that lies just as before counts only if it was seen to roll.
        earlier = same | pushed | turned
        moved = [die for die in out_of_sight if die not in unmoved]
        rolled = bool(unmoved) and self.rolled(unmoved)
        for dice in (out_of_sight, moved) if unmoved and (moved or rolled) else (moved,):
            in_doubt = [die for die in dice if die in earlier and judged[die].origin is not Origin.THROWN]
            if in_doubt and self._tray_was_emptied(dice, [earlier[die] for die in dice if die in earlier]):
                for die in in_doubt:
                    judged[die] = self._free(die) if rolled or die in moved else self._fresh(die, Origin.MAYBE_PUSHED)

        if any(known.origin is Origin.HELD for known in judged.values()):  # They are judged again, so keep the past.
            self.unexplained += [known for known in (pushed | turned).values() if known.origin is not Origin.HELD]
        return [judged[die] for die in self._dice]

    def _stayed(self, known: KnownDie, die: Die) -> bool:
        """A die may also roll to an earlier one's place and face."""
        return in_place_of(known, die) and (self._lies_as_read(known) or not self.rolled([die]))

    def _kept(self, die: Die, known: KnownDie) -> KnownDie:
        if known.origin is Origin.HELD:
            return self._new(die)
        if known.origin is Origin.SPENT and not known.die.doubt and (die.doubt or die.face != known.die.face):
            return known  # A finger or a fly is on it. It is remembered as it was.
        if known.die.face != die.face and not known.die.doubt:  # It has not moved, so one of the readings is wrong.
            die = replace(die, doubt=die.doubt or Reason.UNCERTAIN)
        stale = known.origin is Origin.THROWN and self._rested_at > known.stale_at
        origin = Origin.STALE if stale else known.origin
        return replace(self._fresh(die, origin), stale_at=known.stale_at)

    def _new(self, die: Die) -> KnownDie:
        known = self._free(die)
        if known.origin is Origin.HELD and self._history.lay_there(die):
            known.origin = Origin.SPENT
        return known

    def _thrown_on(self, die: Die, known: KnownDie) -> bool:
        """A die that waits to be counted may be knocked on, or thrown again, but not tipped over."""
        waiting = known.origin is Origin.THROWN and self._rested_at <= known.stale_at
        return waiting and (known.die.face == die.face or _apart(known.die, die) > TIPPED_OVER or self.rolled([die]))

    def _moved(self, die: Die, known: KnownDie, together: bool, alone: bool) -> KnownDie:
        """`together`: every die has moved, and one of them was thrown. `alone`: only this one shows another face."""
        picked_up = self._rested_at - known.follower.seen_at >= TIMINGS.pick_up
        if together and (picked_up or known.origin is Origin.THROWN):
            return self._free(die)
        tipped = alone and known.origin is Origin.SPENT and not self.rolled([die])
        return self._fresh(die, Origin.TURNED if tipped else Origin.MAYBE_PUSHED)

    def _free(self, die: Die) -> KnownDie:
        return self._fresh(die, Origin.THROWN if self._arrived(die) else Origin.HELD)

    def _fresh(self, die: Die, origin: Origin) -> KnownDie:
        return known_die(die, origin, self._rested_at, self._frame, self._history.now)

    def _arrived(self, die: Die) -> bool:
        return self._history.arrived(die, self._dice, self._rested_at)

    def rolled(self, dice: Sequence[Die]) -> bool:
        return self._history.seen_rolling(dice, self._rested_at)

    def _lost(self) -> list[KnownDie]:
        """The earlier dice that may now lie elsewhere. What may be only a coin claims no place but its own."""
        dice = [known for known in self.unexplained if known.die.presence > SURELY_A_DIE]
        return [known for known in dice if not (known.follower.in_sight and self._lies_as_read(known))]

    def _tray_was_emptied(self, dice: Sequence[Die], lost: Sequence[KnownDie]) -> bool:
        between = (max(known.follower.seen_at for known in lost), self._rested_at)
        return self._history.was_empty(dice, [known.appearance for known in lost], between, self._motion.inside)

    def _lies_as_read(self, known: KnownDie) -> bool:
        return known.follower.lies_as_read(self._frame)

    def _match(self, among: Sequence[KnownDie], fits: Callable[[KnownDie, Die], bool]) -> dict[Die, KnownDie]:
        pairs = self._pairs(among, fits)
        self._open = [die for die in self._open if die not in pairs]
        self.unexplained = [known for known in self.unexplained if known not in pairs.values()]
        return pairs

    def _pairs(self, among: Sequence[KnownDie], fits: Callable[[KnownDie, Die], bool]) -> dict[Die, KnownDie]:
        """The nearest first."""
        free = [known for known in self.unexplained if known in among]
        pairs: dict[Die, KnownDie] = {}
        fitting = [(known, die) for known in free for die in self._open if fits(known, die)]
        for known, die in sorted(fitting, key=lambda pair: _apart(pair[0].follower.die, pair[1])):
            if die not in pairs and known not in pairs.values():
                pairs[die] = known
        return pairs

    def _match_after_bump(self, lost: Sequence[KnownDie]) -> dict[Die, KnownDie]:
        """Dice that keep their faces and their places to each other were moved by a bump of the camera."""

        def shifted_by(shift: complex) -> Callable[[KnownDie, Die], bool]:
            return lambda known, die: known.may_be(die) and _apart(known.die, die, shift) < SAME_PLACE

        tries = [shifted_by(die.place - known.die.place) for known in lost[:3] for die in self._open]
        best = max(tries, key=lambda fits: len(self._pairs(lost, fits)), default=None)
        enough = max(2, 0.7 * min(len(self._open), len(lost)))
        return self._match(lost, best) if best and len(self._pairs(lost, best)) >= enough else {}


def known_die(die: Die, origin: Origin, rested_at: float, frame: Frame, thumbnail: Thumbnail) -> KnownDie:
    stale_at = rested_at + TIMINGS.stale
    return KnownDie(die, origin, stale_at, Appearance(die, thumbnail), Follower(frame, thumbnail, die))


def _apart(one: Die, other: Die, shift: complex = 0) -> float:
    return abs(other.place - one.place - shift) / one.size


def _followed_to(known: KnownDie, die: Die) -> bool:
    return known.follower.in_sight and _apart(known.follower.die, die) < SAME_PLACE


def in_place_of(known: KnownDie, die: Die) -> bool:
    within = SAME_PLACE * (2 if die.doubt else 1)  # The middle of a die that is partly hidden is only guessed.
    return known.may_be(die) and min(_apart(known.die, die), _apart(known.follower.die, die)) < within
