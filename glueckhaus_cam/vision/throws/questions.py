"""Why dice at rest cannot count, and how long the watcher waits before it says so."""

from collections.abc import Sequence
from typing import NamedTuple

from glueckhaus_cam.vision.dice.reading import Reading, Reason
from glueckhaus_cam.vision.throws.origins import KnownDie, Origin
from glueckhaus_cam.vision.throws.timings import TIMINGS


class Problem(NamedTuple):
    reason: Reason
    ask_after: float = TIMINGS.ask  # Seconds of rest.


def needs_answer(known: Sequence[KnownDie]) -> bool:
    """Spent dice need none, nor does one that may have been pushed while the other lay still."""
    origins = {each.origin for each in known}
    return bool(origins - {Origin.SPENT}) and origins != {Origin.SPENT, Origin.MAYBE_PUSHED}


def problem_with(known: Sequence[KnownDie], dice: int, may_be_in_hand: bool) -> Problem | None:
    """None if these dice are a throw. Dice that may be in a hand get longer, for it to let go."""
    origins = {each.origin for each in known}
    doubt = Reading.of(each.die for each in known).reason
    if len(known) > dice:
        problem = Problem(Reason.EXTRA)
    elif len(known) < dice:
        named = doubt in (Reason.COCKED, Reason.NOT_PIPS)
        problem = Problem(doubt) if doubt and named else Problem(Reason.MISSING, TIMINGS.ask_missing)
    elif origins & {Origin.SPENT, Origin.TURNED}:
        problem = Problem(Reason.NOT_ALL_THROWN, TIMINGS.ask_not_all_thrown)
    elif doubt or Origin.HELD in origins:
        problem = Problem(doubt or Reason.UNCERTAIN)
    elif origins != {Origin.THROWN}:
        problem = Problem(Reason.MAYBE_PUSHED)
    else:
        return None
    in_hand = Origin.HELD in origins and may_be_in_hand
    return Problem(problem.reason, max(problem.ask_after, TIMINGS.ask_held)) if in_hand else problem
