"""From what was seen of each die to a count, a question or nothing. docs/watcher.md has the same cases in words."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from glueckhaus_cam.vision.dice.reading import Die, Reading, Reason
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS


class Origin(Enum):
    """How a die came to lie where it does."""

    THROWN = auto()
    HELD = auto()  # A hand may still hold it, or it still moves. It is judged again at each reading.
    LAID = auto()  # A hand or a cup left it at rest.
    UNSEEN = auto()  # It came, with no hand near and no roll seen.
    PUSHED = auto()  # An earlier die, moved with its face kept.
    IN_DOUBT = auto()  # It rolled, but may be an earlier die that was shoved; or it has waited too long to count.
    TIPPED = auto()  # An earlier die, which fell on to another face by itself.
    SPENT = auto()  # It was counted, or lay there at the start.


class Facts(NamedTuple):
    """What was seen of a die that is new in its place."""

    rolled: bool  # It came there free of any hand.
    held: bool  # A hand is at it now, or it has not stopped.
    handled: bool  # A hand has been at its place.
    lay_there: bool  # It was there at the start, hidden or out of focus.
    slid: bool  # An earlier die with this face can have slid there.
    tipped: bool  # An earlier die with another face went straight there, and was never picked up.
    picked_up: bool  # The earlier die was out of sight for long enough to be thrown.
    was: Origin | None  # The earlier die's origin.


def origin_of(seen: Facts) -> Origin:
    """The first case that holds."""
    moved, waiting = seen.slid or seen.tipped, seen.was in (Origin.THROWN, Origin.UNSEEN)
    knocked = moved and (not seen.handled or (seen.rolled and not seen.picked_up))
    cases = (
        (seen.rolled and not moved, Origin.THROWN),
        (seen.held and not seen.rolled, Origin.HELD),
        (knocked and waiting, Origin.THROWN if seen.rolled or seen.was is Origin.THROWN else Origin.UNSEEN),
        (seen.slid and (waiting or (seen.rolled and seen.picked_up)), Origin.IN_DOUBT),
        (seen.slid, Origin.PUSHED),
        (seen.lay_there, Origin.SPENT),
        (seen.handled, Origin.LAID),
        (seen.tipped, Origin.TIPPED),
    )
    return next((origin for holds, origin in cases if holds), Origin.UNSEEN)


@dataclass
class JudgedDie:
    die: Die
    origin: Origin
    came_at: float  # When it began to roll, or else when it was first seen in its place.
    hidden_for: float = 0  # How long a hand had covered its place by then.


class Problem(NamedTuple):
    reason: Reason
    ask_after: float = THRESHOLDS.ask  # Seconds of rest.


def needs_answer(dice: Sequence[JudgedDie]) -> bool:
    return any(each.origin not in (Origin.SPENT, Origin.PUSHED) for each in dice)


def problem_with(dice: Sequence[JudgedDie], in_a_throw: int, new_faces: bool, cup: bool) -> Problem | None:
    """The first case that holds. None if these dice are a throw."""
    origins, doubt = {each.origin for each in dice}, Reading.of(each.die for each in dice).reason
    too_few, thrown, together = len(dice) < in_a_throw, Origin.THROWN in origins, _came_together(dice)
    hidden_for = max(each.hidden_for for each in dice)
    a_throw = origins == {Origin.THROWN} or (together and new_faces and _hidden_throw(dice, cup))
    by_hand = (
        not a_throw and origins <= {Origin.LAID, Origin.PUSHED} and not (together and hidden_for < THRESHOLDS.laying)
    )
    some_lay = not (a_throw or by_hand or together) and origins & {Origin.SPENT, Origin.PUSHED, Origin.LAID}
    laid_last = thrown and some_lay and max(dice, key=lambda each: each.came_at).origin in (Origin.LAID, Origin.PUSHED)
    cases = (
        (Origin.HELD in origins and len(dice) <= in_a_throw, Problem(Reason.UNSEEN, THRESHOLDS.ask_held)),
        (Origin.TIPPED in origins and not thrown, Problem(Reason.CHANGED, THRESHOLDS.ask_changed)),
        (len(dice) > in_a_throw, Problem(Reason.EXTRA)),
        (too_few and by_hand, Problem(Reason.MISSING, THRESHOLDS.ask_not_all_thrown)),
        (too_few and doubt in (Reason.COCKED, Reason.NOT_PIPS), Problem(doubt or Reason.COCKED)),
        (too_few, Problem(Reason.MISSING, THRESHOLDS.ask_missing)),
        (by_hand or laid_last, Problem(Reason.LAID)),
        (some_lay or Origin.TIPPED in origins, Problem(Reason.NOT_ALL_THROWN, THRESHOLDS.ask_not_all_thrown)),
        (doubt, Problem(doubt or Reason.UNCERTAIN)),
        (not a_throw and Origin.IN_DOUBT in origins, Problem(Reason.MAYBE_PUSHED)),
        (not a_throw, Problem(Reason.UNSEEN)),
    )
    return next((problem for holds, problem in cases if holds), None)


def _came_together(dice: Sequence[JudgedDie]) -> bool:
    """A die that rolls comes into view at once. One that rolled under the hand shows only when that has left."""
    rolled = [each.came_at for each in dice if each.origin is Origin.THROWN]
    hidden = [each.came_at for each in dice if each.origin is not Origin.THROWN]
    first = min(rolled or hidden)
    last = max(rolled) + THRESHOLDS.covered if rolled else first + THRESHOLDS.together
    in_time = all(first - THRESHOLDS.together <= time <= last for time in hidden)
    return in_time and not any(each.origin in (Origin.SPENT, Origin.HELD, Origin.TIPPED) for each in dice)


def _hidden_throw(dice: Sequence[JudgedDie], cup: bool) -> bool:
    """Whether dice that came together were thrown, though not all were seen to roll."""
    unseen = [each for each in dice if each.origin is not Origin.THROWN]
    if len(unseen) < len(dice):
        let_go = max(each.came_at for each in dice if each.origin is Origin.THROWN) + THRESHOLDS.brief_cover
        return all(each.came_at - let_go < each.hidden_for < THRESHOLDS.covered for each in unseen)
    uncovered = all(each.origin in (Origin.LAID, Origin.PUSHED) and each.hidden_for for each in dice)
    pairs = itertools.combinations((each.die for each in dice), 2)
    scattered = any(abs(one.place - other.place) > THRESHOLDS.hand_width * one.size for one, other in pairs)
    return uncovered and (cup or (scattered and all(each.hidden_for < THRESHOLDS.brief_cover for each in dice)))
