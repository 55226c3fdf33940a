"""What the reader sees in one frame."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy.typing as npt

Frame = npt.NDArray[Any]  # Rows × columns × (blue, green, red), 8 bits each.

BLURRED_SHARE = 0.006  # Of the frame's longer side. More blur than this is too much for dice of any size.
SHARP_PX = 3.0  # Compression and a cheap lens smear this much, however small the frame.


def most_blur_px(longer_side: int) -> float:
    """The most that a frame's edges may be smeared (sigma), for a reading of it to be trusted."""
    return max(SHARP_PX, BLURRED_SHARE * longer_side)


class Reason(StrEnum):
    """Why something is not announced."""

    UNCERTAIN = "uncertain"  # The dice lie flat, but a face is in doubt.
    COCKED = "cocked"  # A die is cocked, stacked, covered or cut off by the edge.
    MISSING = "missing"  # Too few dice.
    EXTRA = "extra"  # Too many dice.
    NOT_ALL_THROWN = "not-all-thrown"  # A counted die still lies where it was.
    NOT_PIPS = "not-pips"  # A die shows a numeral or an emblem, or is no cube.
    RESTLESS = "restless"  # Something was thrown, but the picture never comes to rest.
    MAYBE_PUSHED = "maybe-pushed"  # The counted faces lie elsewhere, and may only have been pushed.
    LAID = "laid"  # A hand put the dice down.
    UNSEEN = "unseen"  # The dice are new, but were not seen to roll.
    CHANGED = "changed"  # A counted die shows another face, though no hand touched it.


DOUBTS = {
    Reason.UNCERTAIN: "a face is in doubt",
    Reason.COCKED: "a die is cocked, covered or cut off",
    Reason.MISSING: "a die is missing",
    Reason.EXTRA: "there are too many dice",
    Reason.NOT_ALL_THROWN: "not every die was thrown",
    Reason.NOT_PIPS: "a die has no pips, or is not a cube",
    Reason.RESTLESS: "the picture does not come to rest",
    Reason.MAYBE_PUSHED: "the dice may only have been pushed",
    Reason.LAID: "the dice were laid down, not thrown",
    Reason.UNSEEN: "the dice were not seen to roll",
    Reason.CHANGED: "a counted die now shows another face",
}


@dataclass(frozen=True)
class Die:
    """One die as it was read: its face, its place, and any doubt about it."""

    face: int  # The best guess, even when in doubt.
    x: float  # The centre of the top face, in the frame's pixels.
    y: float
    size: float  # Its side, in pixels.
    confidence: float
    doubt: Reason | None = None
    presence: float = 1.0  # How likely it is a die at all.
    normal: complex = 0  # Where its face points, in the picture's plane: 0 is straight at the camera, 1 is edge on.
    cocked: float = 0.0  # How likely it is cocked or covered.
    not_pips: float = 0.0  # How likely it shows a numeral or an emblem, or is no cube.
    face_odds: tuple[float, ...] = field(default=(0,) * 6, repr=False)  # The classifier's log odds for each face.

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)


@dataclass(frozen=True)
class Reading:
    """The dice seen in one frame. It is sure unless `reason` says why not."""

    dice: tuple[Die, ...] = ()
    reason: Reason | None = None

    @classmethod
    def of(cls, dice: Iterable[Die]) -> "Reading":
        """These dice from left to right, unsure if any one is in doubt."""
        ordered = tuple(sorted(dice, key=lambda die: die.x))
        doubts = {die.doubt for die in ordered}
        gravest_first = (Reason.NOT_PIPS, Reason.COCKED, Reason.UNCERTAIN)
        return cls(ordered, next((reason for reason in gravest_first if reason in doubts), None))

    @property
    def sure(self) -> bool:
        return self.reason is None

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(sorted(die.face for die in self.dice))
