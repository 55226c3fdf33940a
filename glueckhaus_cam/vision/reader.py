"""Frame in, reading out."""

import math
import statistics
from collections.abc import Sequence
from pathlib import Path

from glueckhaus_cam.vision.classifier import ANGLES, Classifier
from glueckhaus_cam.vision.finder import Finder, apart, smallest_die_px
from glueckhaus_cam.vision.networks import MODELS, Spot
from glueckhaus_cam.vision.reading import Die, Frame, Reading, Reason

LEAST_PRESENCE = 0.5  # Anything likelier than this to be a die is reported, and makes the reading unsure if in doubt.
LEAST_PRESENCE_IF_ODD = 0.75  # For what is of another size than the dice, or turns up only by trying every size.
LIKE_SIZE = 1.4  # Dice of one set, or of two sets, seldom differ by more than this factor.
SIZE_STEP = 1.7  # Between the sizes tried; the finder spans a little more.
SIZE_SLACK = 1.25  # Dice that differ more from the size looked for are looked for again at their own.
SMALLEST_DIE_PX = 20  # The smallest size tried; it finds dice down to about 13 pixels, where pips merge.
WIDEST_FIELD = 45  # Die widths across a picture, at the smallest size tried.
SMALL_DICE = 0.72  # A mixed set is searched again at this share of its size, lest a small die be missed.
ODD_SIZE = 2.0  # What differs by more than this factor gets no closer look, unless it is plainly a die.


class Reader:
    def __init__(self, models: Path = MODELS) -> None:
        self.finder, self.classifier = Finder(models), Classifier(models)

    def read(self, frame: Frame, die_px: float | None = None) -> Reading:
        """Read any number of dice. `die_px` is a hint: if no such dice are there, other sizes are tried."""
        spots = self._spots_near(frame, die_px) if die_px else []
        size = _usual_size(spots)
        if size is None or die_px is None:
            spots += [spot for size in _sizes(frame) for spot in self._spots(frame, size)]
            size = _usual_size(spots)
        if size and not (die_px and 1 / SIZE_SLACK < size / die_px < SIZE_SLACK):
            spots += self._spots_near(frame, size)
        if size:
            spots = [spot for spot in spots if spot.score > 0.9 or 1 / ODD_SIZE < spot.size / size < ODD_SIZE]
        return self._reading(frame, spots, size or die_px)

    def read_at(self, frame: Frame, die_px: float) -> Reading:
        """Read dice of this size only. The work is bounded, as the watcher needs."""
        return self._reading(frame, self._spots(frame, die_px), die_px)

    def faces_again(self, frame: Frame, dice: Sequence[Die]) -> list[int]:
        """A quick second opinion on dice that were read in an earlier frame."""
        spots = [Spot(die.x, die.y, die.size, 1) for die in dice]
        return [die.face for die in self.classifier.classify(frame, spots, ANGLES[1:3])]

    def _spots(self, frame: Frame, die_px: float) -> list[Spot]:
        return self.classifier.centre(frame, self.finder.find(frame, die_px))

    def _spots_near(self, frame: Frame, die_px: float) -> list[Spot]:
        return self._spots(frame, die_px) + self._spots(frame, die_px * SMALL_DICE)

    def _reading(self, frame: Frame, spots: list[Spot], size: float | None) -> Reading:
        found = [die for die in self.classifier.classify(frame, apart(spots)) if die.presence > _bar(die, size)]
        return Reading.of([die for die in found if not any(_part_of(die, other) for other in found)])


def _bar(die: Die, size: float | None) -> float:
    return LEAST_PRESENCE if size and 1 / LIKE_SIZE < die.size / size < LIKE_SIZE else LEAST_PRESENCE_IF_ODD


def _part_of(die: Die, other: Die) -> bool:
    """A side face or a pip of a die that was read better."""
    near = abs(die.place - other.place) < 0.7 * other.size
    return near and other.doubt is None and die.presence < other.presence and die.doubt is Reason.UNCERTAIN


def _sizes(frame: Frame) -> list[float]:
    smallest = max(SMALLEST_DIE_PX, max(frame.shape[:2]) / WIDEST_FIELD, smallest_die_px(frame))
    steps = math.log(max(1, min(frame.shape[:2]) / smallest), SIZE_STEP)
    return [smallest * SIZE_STEP**step for step in range(max(1, round(steps)))]


def _usual_size(spots: list[Spot]) -> float | None:
    sizes = [spot.size for spot in apart(spots) if spot.score > 0.85]
    return statistics.median_high(sizes) if sizes else None
