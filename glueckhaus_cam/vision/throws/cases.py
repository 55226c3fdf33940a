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
    SPARE = auto()  # It lay beside a whole throw, and is ignored while it stays in its place.


ROLLED, BY_HAND = {Origin.THROWN, Origin.IN_DOUBT}, {Origin.LAID, Origin.PUSHED}
NO_THROW = {Origin.SPENT, Origin.HELD, Origin.TIPPED}


class Facts(NamedTuple):
    """What was seen of a die, and of the earlier die that it may be."""

    rolled: bool  # It came there free of any hand.
    tumbled: bool  # It turned over on its way.
    handled: bool  # A hand has been at its place.
    held: bool  # A hand is there now, or it still moves.
    lay_there: bool = False  # It was there at the start, perhaps hidden or out of focus.
    was: Origin | None = None  # The earlier die's origin.
    stayed: bool = False  # It is that die, in its place.
    same_face: bool = False
    picked_up: bool = True  # There is no such die, or it was gone for long enough to be thrown.


def origin_of(seen: Facts) -> Origin | None:
    """The first case that holds. None if the die is what it was."""
    waiting = seen.was in (Origin.THROWN, Origin.UNSEEN, Origin.IN_DOUBT)
    untouched, slid = not (seen.handled or seen.picked_up), seen.same_face and not seen.tumbled
    cases = (
        (seen.stayed, None),
        (seen.same_face and untouched and not seen.rolled, None),  # The camera moved.
        (seen.held and not seen.rolled and not (waiting and seen.same_face and not seen.picked_up), Origin.HELD),
        (seen.lay_there, Origin.SPENT),
        (seen.rolled and seen.picked_up, Origin.IN_DOUBT if slid else Origin.THROWN),
        (seen.was is Origin.THROWN and (seen.rolled or untouched), Origin.THROWN),
        (seen.was is Origin.UNSEEN and seen.rolled and untouched, Origin.THROWN),
        (seen.same_face and (waiting or not (seen.rolled or seen.handled)), Origin.IN_DOUBT),
        (seen.same_face, Origin.PUSHED),
        (seen.handled, Origin.LAID),
        (untouched and not waiting, Origin.TIPPED),
    )
    return next((origin for holds, origin in cases if holds), Origin.UNSEEN)


@dataclass(eq=False)
class JudgedDie:
    """It came to its place between two times: while it rolled, or while a hand hid that place."""

    die: Die
    origin: Origin
    came_after: float
    came_before: float
    picked_up: bool  # It cannot have come straight from an earlier die's place.


class Problem(NamedTuple):
    reason: Reason
    ask_after: float = THRESHOLDS.ask  # Seconds of rest.


def problem_with(dice: Sequence[JudgedDie], in_a_throw: int, cup: bool) -> Problem | None:
    """The first case that holds. None if these dice are a throw."""
    origins, doubt = {each.origin for each in dice}, Reading.of(each.die for each in dice).reason
    too_few, thrown, a_throw = len(dice) < in_a_throw, Origin.THROWN in origins, _a_throw(dice, cup)
    laid = origins <= BY_HAND and not a_throw and _took(dice) >= THRESHOLDS.laying
    some_lay = not a_throw and (Origin.SPENT in origins or (origins & BY_HAND and not _came_together(dice)))
    laid_last = thrown and some_lay and max(dice, key=lambda each: each.came_before).origin in BY_HAND
    cases = (
        (Origin.HELD in origins and len(dice) <= in_a_throw, Problem(Reason.UNSEEN, THRESHOLDS.ask_held)),
        (Origin.TIPPED in origins and not thrown, Problem(Reason.CHANGED, THRESHOLDS.ask_later)),
        (len(dice) > in_a_throw, Problem(Reason.EXTRA)),
        (too_few and laid, Problem(Reason.MISSING, THRESHOLDS.ask_last)),
        (too_few and doubt in (Reason.COCKED, Reason.NOT_PIPS), Problem(doubt or Reason.COCKED)),
        (too_few, Problem(Reason.MISSING, THRESHOLDS.ask_later)),
        (laid or laid_last, Problem(Reason.LAID)),
        (some_lay and not origins & ROLLED, Problem(Reason.NOT_ALL_THROWN, THRESHOLDS.ask_later)),
        (some_lay or Origin.TIPPED in origins, Problem(Reason.NOT_ALL_THROWN, THRESHOLDS.ask_last)),
        (doubt, Problem(doubt or Reason.UNCERTAIN)),
        (not a_throw, Problem(Reason.MAYBE_PUSHED if origins & {Origin.IN_DOUBT, Origin.PUSHED} else Reason.UNSEEN)),
    )
    return next((problem for holds, problem in cases if holds), None)


def _a_throw(dice: Sequence[JudgedDie], cup: bool) -> bool:
    """Each die was seen to roll, or was hidden too briefly for a hand to lay it."""
    thrown = [each.came_after for each in dice if each.origin is Origin.THROWN]
    hidden = [each for each in dice if each.origin is not Origin.THROWN]
    if not hidden or not _came_together(dice) or any(each.origin in NO_THROW for each in hidden):
        return not hidden
    if thrown:
        in_time = all(each.came_after < min(thrown) + THRESHOLDS.together for each in hidden if each.origin in BY_HAND)
        return in_time and all(each.picked_up and _took([each]) < THRESHOLDS.covered for each in hidden)
    pairs = list(itertools.combinations(dice, 2))
    at_once = all(abs(one.came_before - other.came_before) < THRESHOLDS.together for one, other in pairs)
    scattered = any(abs(one.die.place - other.die.place) > THRESHOLDS.hand_width * one.die.size for one, other in pairs)
    uncovered = all(each.origin in BY_HAND for each in dice)
    return uncovered and ((cup and at_once) or (scattered and _took(dice) < THRESHOLDS.brief_cover))


def _came_together(dice: Sequence[JudgedDie]) -> bool:
    return max(each.came_after for each in dice) < min(each.came_before for each in dice) + THRESHOLDS.together


def _took(dice: Sequence[JudgedDie]) -> float:
    return max(each.came_before for each in dice) - min(each.came_after for each in dice)
