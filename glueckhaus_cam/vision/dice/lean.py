"""Which way is up at each place in a picture, as the dice that lie there show it.

A flat die's normal points up. Through a pinhole it grows in step with the distance from the point under the camera, so
a few dice that agree tell what it must be everywhere. A die that disagrees leans, however squarely it faces the lens.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glueckhaus_cam.vision.dice.classifier import SURELY_A_DIE
from glueckhaus_cam.vision.dice.networks import PICTURE_TOP
from glueckhaus_cam.vision.dice.reading import Die

# The length of a normal is about its angle from the line of sight, in radians.
MOST_LEAN = 0.36  # About 20°.
AGREEING = 0.28  # A die that differs more does not count towards the fit, lest it bend the fit its own way.
ASLANT = 0.45  # From here on a side shows plainly, and may be taken for the top.
SIDE_ON = 0.55  # More than at the lower edge of a wide view from above.
SLOPES = np.linspace(0, 1 / 10, 11)  # The normal's change for each die width. No camera hangs lower than ten of them.
USUAL_SLOPE = 1 / 25
UPRIGHT_DEGREES = 60  # Between up and the top of the picture, for a camera that is held as people hold one.
SETTLED_DICE, SETTLED_SHARE = 6, 0.75  # So many must agree before up is believed to point any other way.
REMEMBERED_DICE = 24
SAME_PLACE_AGAIN = 0.5  # Die widths.


@dataclass(frozen=True)
class Up:
    """The normal of a flat die, anywhere in the picture."""

    middle: complex  # Of the dice that agree.
    normal: complex  # At `middle`.
    slope: float  # Its change for each pixel.
    witnesses: int  # How many dice agree.

    def at(self, place: complex) -> complex:
        return self.normal + self.slope * (place - self.middle)

    def leans(self, die: Die) -> bool:
        """The more cocked a die looks to the classifier, the less it may differ."""
        return abs(die.normal - self.at(die.place)) > MOST_LEAN * (1 - die.cocked)


def find_up(dice: Sequence[Die]) -> Up | None:
    """What most of the dice agree on. None if there is no telling.

    Seen from far enough aside, dice turn a side to the camera, and look like flat dice under a camera that hangs upside
    down. Sides agree only by chance, so until many dice do, those that point away from the picture's top have no say.
    """
    telling = [die for die in dice if die.presence > SURELY_A_DIE]
    up = _agreed(telling)
    if up and up.witnesses >= max(SETTLED_DICE, SETTLED_SHARE * len(telling)):
        return up
    return _agreed([die for die in telling if abs(die.normal) < ASLANT or _upright(die.normal)])


def may_show_a_side(die: Die, up: Up | None) -> bool:
    """Whether its face points steeply down the picture, and too few dice show that the camera hangs upside down."""
    return (die.normal / -PICTURE_TOP).real > SIDE_ON and (up is None or up.witnesses < SETTLED_DICE)


def elsewhere(earlier: Sequence[Die], dice: Sequence[Die]) -> list[Die]:
    """The earlier dice, without those that still lie there: a cocked die must not vouch for itself."""
    return [old for old in earlier if all(abs(old.place - die.place) > SAME_PLACE_AGAIN * die.size for die in dice)]


def remembered(earlier: Sequence[Die], dice: Sequence[Die]) -> list[Die]:
    """What a watcher keeps from reading to reading. The oldest give way, so a camera may be moved."""
    telling = [die for die in dice if die.presence > SURELY_A_DIE]
    return [*elsewhere(earlier, telling), *telling][-REMEMBERED_DICE:]


def _upright(normal: complex) -> bool:
    return abs(cmath.phase(normal / PICTURE_TOP)) < math.radians(UPRIGHT_DEGREES)


def _agreed(dice: Sequence[Die]) -> Up | None:
    """Each die in turn is supposed to be flat. The one that most others bear out wins, or else the least steep."""
    if not dice:
        return None
    size = float(np.median([die.size for die in dice]))
    places, normals = np.array([die.place for die in dice]) / size, np.array([die.normal for die in dice])
    levelled = normals - SLOPES[:, None] * places
    gaps = np.abs(levelled[:, :, None] - levelled[:, None, :])  # Slopes × supposed flat × others.
    support = np.clip(1 - (gaps / MOST_LEAN) ** 2, 0, 1).sum(2)
    support -= (np.abs(normals) + np.abs(SLOPES - USUAL_SLOPE)[:, None]) / 100  # It only breaks ties.
    step, flat = np.unravel_index(support.argmax(), support.shape)
    agreeing = gaps[step, flat] < AGREEING
    middle, normal = places[agreeing].mean(), normals[agreeing].mean()
    places, normals = places[agreeing] - middle, normals[agreeing] - normal
    fitted = (np.vdot(places, normals).real + SLOPES[step]) / (np.vdot(places, places).real + 1)
    slope = np.clip(fitted, SLOPES[0], SLOPES[-1])
    return Up(complex(middle) * size, complex(normal), float(slope) / size, int(agreeing.sum()))
