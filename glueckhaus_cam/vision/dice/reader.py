"""Frame in, reading out."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.vision.dice.classifier import SURELY_A_DIE, Classifier
from glueckhaus_cam.vision.dice.finder import Finder, apart, smallest_die_px
from glueckhaus_cam.vision.dice.lean import ASLANT, Up, elsewhere, find_up, may_show_a_side
from glueckhaus_cam.vision.dice.lesson_file import Example, file_stamp, load_examples
from glueckhaus_cam.vision.dice.lessons import VERY_LIKE, Lessons, Studied
from glueckhaus_cam.vision.dice.likeness import CLOSE_DIE_PX, MIDDLE, pattern, tint
from glueckhaus_cam.vision.dice.networks import MODELS, Spot
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading, Reason
from glueckhaus_cam.vision.dice.side_reader import SideReader
from glueckhaus_cam.vision.tray.quality import out_of_focus

LEAST_PRESENCE = 0.4  # Anything likelier than this to be a die is reported, and makes the reading unsure if in doubt.
LEAST_PRESENCE_IF_ODD = 0.7  # For what is of another size than the dice, or turns up only by trying every size.
LIKE_SIZE = 1.4  # Dice of one set, or of two sets, seldom differ by more than this factor.
PLAINLY_A_DIE = 0.99  # One such spot bears out the size that was given.
SIZE_STEP = 1.45  # Between the sizes tried; the finder spans two such steps.
SIZE_SLACK = 1.25  # Dice that differ more from the size looked for are looked for again at their own.
SMALLEST_DIE_PX = 20  # The smallest size tried; it finds dice down to about 13 pixels, where pips merge.
WIDEST_FIELD = 45  # Die widths across a picture, at the smallest size tried.
BESIDE = 0.7  # Die widths. What is nearer to a die than this is one of its pips or sides.
OVERLOOKED = 2  # Faint spots that are compared with the lessons.
ODD_SIZE = 2.0  # What differs from the dice by more than this factor is never sure.
ANNOUNCED_FACE = 0.98  # Its share of the six, at a table. A clear two that passes for a five scores a little less.
SECOND_OPINION = slice(1, 3)  # Angles that a plain die's first reading did not use.


class Reader:
    """Reads the dice in a frame: the finder proposes spots, and the classifier judges each.

    Given a data folder, it also uses the lessons there, and notices by itself when they change.
    """

    def __init__(self, models: Path = MODELS, data: Path | None = None) -> None:
        self.finder, self.classifier = Finder(models), Classifier(models / "classifier.onnx")
        self._side_reader = SideReader(models)
        self.data = data
        self.lesson_problem: str | None = None  # Why the folder's lessons cannot be used. It reads without them.
        self._lessons = Lessons()
        self._lessons_stamp: tuple[int, ...] = ()
        self.lessons()

    def read(self, frame: Frame, die_px: float | None = None, earlier: Sequence[Die] = ()) -> Reading:
        """Read any number of dice. `die_px` is a hint: if no such dice are there, other sizes are tried.

        `earlier` are dice that the same camera saw before. They help to tell which way is up.
        """
        spots, size = self._search(frame, die_px)
        reading = self._reading(frame, self.classifier.classify(frame, spots), size, earlier)
        return Reading((), Reason.UNCERTAIN) if not reading.dice and out_of_focus(frame) else reading

    def read_at(self, frame: Frame, die_px: float, earlier: Sequence[Die] = ()) -> Reading:
        """Read dice of this size only. The work is bounded, as the watcher needs, and it doubts sooner."""
        dice = self.classifier.classify_quickly(frame, self._spots(frame, die_px))
        dice = [die if max(die.face_odds) > math.log(ANNOUNCED_FACE) else _in_doubt(die) for die in dice]
        return self._reading(frame, dice, die_px, earlier)

    def faces_again(self, frame: Frame, dice: Sequence[Die]) -> list[int]:
        """A quick second opinion on dice that were read in an earlier frame."""
        again = [self._again(frame, die) for die in dice]
        lessons = self.lessons()
        return [
            (new if new.face == old.face else (lessons.reviewed(frame, [new]) or [new])[0]).face
            for old, new in zip(dice, again, strict=True)
        ]

    def candidates(self, frame: Frame, die_px: float | None) -> list[Die]:
        """For a lesson: whatever might be a die, however faintly, as the networks alone see it."""
        spots, size = self._search(frame, die_px)
        if size:
            spots += _overlooked(self.finder.peaks(frame, size), spots)
        dice = self._side_reader.by_their_tops(frame, self.classifier.classify(frame, spots), ())
        dice = [die for die in dice if not size or _near_in_size(die, size)]
        return [die for die in dice if not any(_part_of(die, other) for other in dice)]

    def lessons(self) -> Lessons:
        """The lessons as they are now stored."""
        if self.data and (stamp := file_stamp(self.data)) != self._lessons_stamp:
            self._lessons_stamp, self.lesson_problem = stamp, None
            try:
                examples = load_examples(self.data)
            except BadInputError as error:
                examples, self.lesson_problem = [], str(error)
            known = {each.example.close.tobytes(): each for each in self._lessons.studied}
            self._lessons = Lessons(
                replace(old, example=example) if (old := known.get(example.close.tobytes())) else self.study(example)
                for example in examples
            )
        return self._lessons

    def study(self, example: Example) -> Studied:
        crop = example.close
        [die] = self.classifier.classify(crop, [Spot(MIDDLE.real, MIDDLE.imag, CLOSE_DIE_PX, 1)], slice(2))
        return Studied(example, die, pattern(crop), tint(crop))

    def _again(self, frame: Frame, die: Die) -> Die:
        if abs(die.normal) > ASLANT:
            return self._side_reader.again(frame, die, SECOND_OPINION)
        return self.classifier.classify(frame, [Spot(die.x, die.y, die.size, 1)], SECOND_OPINION)[0]

    def _search(self, frame: Frame, die_px: float | None) -> tuple[list[Spot], float | None]:
        """The spots, and the size of the dice."""
        lessons = self.lessons()
        hint = die_px or lessons.die_px
        spots = self._spots(frame, hint) if hint else []
        if not any(spot.score > PLAINLY_A_DIE or lessons.recognise(frame, spot, VERY_LIKE) for spot in spots):
            spots += [spot for size in _sizes(frame) for spot in self._spots(frame, size)]
            spots, hint = self._without_trays(frame, spots), die_px
        size = _usual_size(spots)
        if size and not (hint and _alike(size, hint, SIZE_SLACK)):
            spots += self._spots(frame, size)
        if size:
            spots = [spot for spot in spots if spot.score > SURELY_A_DIE or _alike(spot.size, size, ODD_SIZE)]
        return apart(spots), size or hint

    def _without_trays(self, frame: Frame, spots: Sequence[Spot]) -> list[Spot]:
        """From afar, a tray looks like a die, and its dice like pips. A real pip passes for a one at most."""
        within = apart(spot for spot in spots if _may_lie_in_a_tray(spot, spots))
        read = zip(within, self.classifier.classify_quickly(frame, within), strict=True)
        dice = [spot for spot, die in read if die.doubt is Reason.NOT_PIPS or (die.face > 1 and not die.doubt)]
        others = [spot for spot in spots if not any(_holds(spot, die) for die in dice)]
        return others + [replace(die, score=max(die.score, PLAINLY_A_DIE)) for die in dice]

    def _spots(self, frame: Frame, die_px: float) -> list[Spot]:
        peaks, lessons = self.finder.peaks(frame, die_px), self.lessons()
        spots = self.classifier.centre(frame, self.finder.likely(frame, peaks))
        spots += [spot for spot in _overlooked(peaks, spots) if lessons.recognise(frame, spot)]
        return apart(spot for spot in spots if spot.size < min(frame.shape[:2]))  # Or the tray is taken for a die.

    def _reading(self, frame: Frame, dice: Sequence[Die], size: float | None, earlier: Sequence[Die]) -> Reading:
        earlier = elsewhere(earlier, dice)
        dice = self._side_reader.by_their_tops(frame, dice, earlier)
        dice = [die for die in self.lessons().reviewed(frame, dice) if die.presence > LEAST_PRESENCE]
        found = [die for die in dice if die.presence > _bar(die, size)]
        found = found or [die for die in dice if _near_in_size(die, size)]  # Rather ask than call the tray empty.
        found = [die for die in found if not any(_mistaken_for(die, other, size) for other in found)]
        up = find_up([*earlier, *found])
        found = [replace(die, doubt=Reason.COCKED) if _cocked(die, up) else die for die in found]
        return Reading.of(_in_doubt(die) if _is_odd(die, size) or may_show_a_side(die, up) else die for die in found)


def _cocked(die: Die, up: Up | None) -> bool:
    return up is not None and up.leans(die) and die.presence > SURELY_A_DIE and die.doubt is not Reason.NOT_PIPS


def _may_lie_in_a_tray(spot: Spot, spots: Sequence[Spot]) -> bool:
    """A glint in a pip can look a little like a numeral, so within a plain die it takes a sure one."""
    around = max((other.score for other in spots if _holds(other, spot)), default=0)
    return around > SURELY_A_DIE and spot.score > (SURELY_A_DIE if around > PLAINLY_A_DIE else LEAST_PRESENCE)


def _holds(spot: Spot, other: Spot) -> bool:
    return spot.size > ODD_SIZE * other.size and math.hypot(spot.x - other.x, spot.y - other.y) < spot.size / 2


def _overlooked(peaks: Sequence[Spot], spots: Sequence[Spot]) -> list[Spot]:
    """The finder's best peaks among those that were too faint for a close look, or were dropped by it."""
    free = [p for p in peaks if all(math.hypot(p.x - s.x, p.y - s.y) > BESIDE * max(p.size, s.size) for s in spots)]
    return free[:OVERLOOKED]


def _part_of(die: Die, other: Die) -> bool:
    return die.presence < other.presence and abs(die.place - other.place) < BESIDE * max(die.size, other.size)


def _alike(size: float, other: float, factor: float) -> bool:
    return 1 / factor < size / other < factor


def _bar(die: Die, size: float | None) -> float:
    return LEAST_PRESENCE if size and _alike(die.size, size, LIKE_SIZE) else LEAST_PRESENCE_IF_ODD


def _is_odd(die: Die, size: float | None) -> bool:
    """Whether it is of another size than the dice, as a board's square or a tray is, and so cannot be sure."""
    return size is None or not _alike(die.size, size, ODD_SIZE if die.presence > SURELY_A_DIE else LIKE_SIZE)


def _near_in_size(die: Die, size: float | None) -> bool:
    return size is not None and _alike(die.size, size, ODD_SIZE)


def _in_doubt(die: Die) -> Die:
    return replace(die, doubt=die.doubt or Reason.UNCERTAIN)


def _mistaken_for(die: Die, other: Die, size: float | None) -> bool:
    """Whether `die` is only a pip or a side of the other, or a whole tray with the other for a pip."""
    if other.doubt or _is_odd(other, size) or abs(die.place - other.place) > BESIDE * max(die.size, other.size):
        return False
    return _is_odd(die, size) or (die.presence < other.presence and die.doubt is Reason.UNCERTAIN)


def _sizes(frame: Frame) -> list[float]:
    smallest = max(SMALLEST_DIE_PX, max(frame.shape[:2]) / WIDEST_FIELD, smallest_die_px(frame))
    steps = math.log(max(1, min(frame.shape[:2]) / smallest), SIZE_STEP)
    return [smallest * SIZE_STEP**step for step in range(max(1, round(steps)))]


def _usual_size(spots: list[Spot]) -> float | None:
    """The size with the most evidence for it: one plain die outweighs many pips that look a little like ones."""
    likely = [spot for spot in apart(spots) if spot.score > SURELY_A_DIE]
    groups = [[other for other in likely if _alike(spot.size, other.size, LIKE_SIZE)] for spot in likely]
    best = max(groups, key=lambda group: sum(1 / (1.003 - spot.score) for spot in group), default=[])
    return statistics.median_high(spot.size for spot in best) if best else None
