"""Frame in, reading out."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.vision.dice.classifier import ANGLES, Classifier
from glueckhaus_cam.vision.dice.finder import Finder, apart, smallest_die_px
from glueckhaus_cam.vision.dice.networks import MODELS, Spot
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading, Reason
from glueckhaus_cam.vision.tray.quality import out_of_focus

LEAST_PRESENCE = 0.4  # Anything likelier than this to be a die is reported, and makes the reading unsure if in doubt.
LEAST_PRESENCE_IF_ODD = 0.72  # For what is of another size than the dice, or turns up only by trying every size.
LIKE_SIZE = 1.4  # Dice of one set, or of two sets, seldom differ by more than this factor.
PLAINLY_A_DIE = 0.99  # One such spot bears out the size that was given.
SIZE_STEP = 1.45  # Between the sizes tried; the finder spans two such steps.
SIZE_SLACK = 1.25  # Dice that differ more from the size looked for are looked for again at their own.
SMALLEST_DIE_PX = 20  # The smallest size tried; it finds dice down to about 13 pixels, where pips merge.
WIDEST_FIELD = 45  # Die widths across a picture, at the smallest size tried.
SMALL_DICE = 0.72  # A mixed set is searched again at this share of its size, lest a small die be missed.
ODD_SIZE = 2.0  # What differs from the dice by more than this factor is never sure.
SLANTED = 0.55  # The sine of about 33°. Seen more aslant, a top and a side can pass for one face,
SQUARER = 0.35  # which then seems to face the camera this much more squarely than the other dice do.
LARGE = 1 / 6  # Of the picture. A spot this large is seldom a false alarm.
FILLING = 0.7  # Of the picture. What fills it is more often a tray, with coins for pips, than a die.


class Reader:
    """Reads the dice in a frame: the finder proposes spots, and the classifier judges each."""

    def __init__(self, models: Path = MODELS) -> None:
        self.finder, self.classifier = Finder(models), Classifier(models)

    def read(self, frame: Frame, die_px: float | None = None) -> Reading:
        """Read any number of dice. `die_px` is a hint: if no such dice are there, other sizes are tried."""
        spots = self._spots_near(frame, die_px) if die_px else []
        if not any(spot.score > PLAINLY_A_DIE for spot in spots):
            spots += [spot for size in _sizes(frame) for spot in self._spots(frame, size)]
        size = _usual_size(spots)
        if size and not (die_px and _alike(size, die_px, SIZE_SLACK)):
            spots += self._spots_near(frame, size)
        if size:
            spots = [spot for spot in spots if spot.score > 0.9 or _alike(spot.size, size, ODD_SIZE)]
        reading = _reading(self.classifier.classify(frame, apart(spots)), size or die_px, frame)
        return Reading((), Reason.UNCERTAIN) if not reading.dice and out_of_focus(frame) else reading

    def read_at(self, frame: Frame, die_px: float) -> Reading:
        """Read dice of this size only. The work is bounded, as the watcher needs."""
        return _reading(self.classifier.classify_quickly(frame, apart(self._spots(frame, die_px))), die_px, frame)

    def faces_again(self, frame: Frame, dice: Sequence[Die]) -> list[int]:
        """A quick second opinion on dice that were read in an earlier frame."""
        spots = [Spot(die.x, die.y, die.size, 1) for die in dice]
        return [die.face for die in self.classifier.classify(frame, spots, ANGLES[1:3])]

    def _spots(self, frame: Frame, die_px: float) -> list[Spot]:
        spots = self.classifier.centre(frame, self.finder.find(frame, die_px))
        return [spot for spot in spots if spot.size < min(frame.shape[:2])]  # Or the tray itself is taken for a die.

    def _spots_near(self, frame: Frame, die_px: float) -> list[Spot]:
        return self._spots(frame, die_px) + self._spots(frame, die_px * SMALL_DICE)


def _reading(dice: Sequence[Die], size: float | None, frame: Frame) -> Reading:
    found = [die for die in dice if die.presence > _bar(die, size, frame)]
    found = [die for die in found if not any(_mistaken_for(die, other, size) for other in found)]
    return Reading.of(_in_doubt(die) if _is_odd(die, size) or _points_astray(die, found) else die for die in found)


def _alike(size: float, other: float, factor: float) -> bool:
    return 1 / factor < size / other < factor


def _bar(die: Die, size: float | None, frame: Frame) -> float:
    expected = _alike(die.size, size, LIKE_SIZE) if size else LARGE < die.size / min(frame.shape[:2]) < FILLING
    return LEAST_PRESENCE if expected else LEAST_PRESENCE_IF_ODD


def _is_odd(die: Die, size: float | None) -> bool:
    return size is None or not _alike(die.size, size, ODD_SIZE)


def _in_doubt(die: Die) -> Die:
    return replace(die, doubt=die.doubt or Reason.UNCERTAIN)


def _mistaken_for(die: Die, other: Die, size: float | None) -> bool:
    """Whether `die` is only a pip or a side of the other, or a whole tray with the other for a pip."""
    if other.doubt or _is_odd(other, size) or abs(die.place - other.place) > 0.7 * max(die.size, other.size):
        return False
    return _is_odd(die, size) or (die.presence < other.presence and die.doubt is Reason.UNCERTAIN)


def _points_astray(die: Die, dice: Sequence[Die]) -> bool:
    others = [other.normal for other in dice if other is not die]
    usual = sum(others) / max(1, len(others))
    return abs(usual) > SLANTED and abs(die.normal) < abs(usual) - SQUARER


def _sizes(frame: Frame) -> list[float]:
    smallest = max(SMALLEST_DIE_PX, max(frame.shape[:2]) / WIDEST_FIELD, smallest_die_px(frame))
    steps = math.log(max(1, min(frame.shape[:2]) / smallest), SIZE_STEP)
    return [smallest * SIZE_STEP**step for step in range(max(1, round(steps)))]


def _usual_size(spots: list[Spot]) -> float | None:
    """The size with the most evidence for it: one plain die outweighs many pips that look a little like ones."""
    likely = [spot for spot in apart(spots) if spot.score > 0.8]
    groups = [[other for other in likely if _alike(spot.size, other.size, LIKE_SIZE)] for spot in likely]
    best = max(groups, key=lambda group: sum(1 / (1.003 - spot.score) for spot in group), default=[])
    return statistics.median_high(spot.size for spot in best) if best else None
