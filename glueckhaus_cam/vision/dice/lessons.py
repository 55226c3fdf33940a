"""What taught examples add to the networks' reading of a die.

The classifier and the likeness to the examples err on different dice, so their evidence is added up. A face is
vouched for by its second-best lesson, so that one wrong lesson cannot make a die sure.
"""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glueckhaus_cam.vision.dice import likeness
from glueckhaus_cam.vision.dice.classifier import PLAIN_FACE
from glueckhaus_cam.vision.dice.lesson_file import CLUTTER, Example
from glueckhaus_cam.vision.dice.networks import Array, Spot
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason

LEAST_LIKENESS = (
    0.55  # The likeness to a taught face that is needed of what the classifier takes for a flat die with pips,
)
VERY_LIKE = 0.85  # and of anything else.
FAIRLY_LIKE = 0.65  # What is this like a taught face, and has its colour, is at least asked about.
LONE_LESSON = 0.15  # Likeness that is taken off where a second lesson does not bear out the best one.
ODDS_PER_LIKENESS = 35  # Log odds.
SURE_ODDS = 4.0  # Log odds over every other face,
ODDS_PER_FLAW = 20  # and this much more for each unit of likeness below VERY_LIKE, since a blemish may pass for a pip.
LIKE_TINT = 0.3  # A speck on the floor has the pattern of a one, but its colour differs from a die's by more than this.
SLACK = 0.2  # A die may look this much more cocked than taught ones did.
TAUGHT_PRESENCE, FAIR_PRESENCE = 0.995, 0.75
FAINT_PRESENCE = 0.2  # What the networks believe in less is a die only if it is very like one.


@dataclass(frozen=True)
class Studied:
    """An example, with what today's models make of it."""

    example: Example
    die: Die
    pattern: Array
    tint: Array


@dataclass(frozen=True)
class Verdict:
    """What the examples and the classifier together say of one die."""

    face: int
    odds: Array  # Log odds for each face, from 1 to 6.
    margin: float  # Log odds of `face` over its nearest rival.
    likeness: float  # To the examples of `face`, or of any face if it has none.
    taught: bool  # `face` has examples.
    known: bool  # It looks enough like a taught die for the examples to count.
    resembles: bool  # It looks enough like one to be asked about.
    clutter: bool

    @property
    def sure(self) -> bool:
        needed = SURE_ODDS + ODDS_PER_FLAW * max(0, VERY_LIKE - self.likeness)
        return self.known and self.taught and self.margin > needed


class Lessons:
    """A set of examples, ready for comparing dice with. With no examples it changes nothing."""

    def __init__(self, studied: Iterable[Studied] = ()) -> None:
        self.studied = tuple(studied)
        self._patterns = np.array([each.pattern for each in self.studied])
        dice = [each for each in self.studied if each.example.face != CLUTTER]
        self._tints = np.array([each.tint for each in dice]).reshape(-1, 3)
        self.die_px = statistics.median(each.example.size for each in dice[-5:]) if dice else None
        # Under a slanted camera flat dice look cocked.
        self._most_cocked = _usual_most([each.die.cocked for each in dice]) + SLACK

    def recognise(self, frame: Frame, spot: Spot, least: float = FAIRLY_LIKE) -> bool:
        """Whether a spot looks like a taught die, whatever the networks say."""
        if not self.studied:
            return False
        crop = likeness.close_crop(frame, complex(spot.x, spot.y), spot.size)
        if not self._has_tint(crop):
            return False
        scores = self._scores(crop)
        return max(_vouched(each) for each in scores[1:]) > max(least, _vouched(scores[CLUTTER]))

    def reviewed(self, frame: Frame, dice: Sequence[Die]) -> list[Die]:
        """The dice without known clutter, and without the doubts that the examples settle."""
        kept = []
        for die in dice:
            if not self.studied or (not die.doubt and die.confidence > PLAIN_FACE):
                kept.append(die)
            elif not (verdict := self.verdict(likeness.close_crop(frame, die.place, die.size), die)).clutter:
                kept.append(self._amended(die, verdict))
        return kept

    def verdict(self, crop: Frame, die: Die) -> Verdict:
        clutter, *scores = self._scores(crop)
        best = max((each[0] for each in scores if each), default=0.0)
        # The examples say nothing against a face that they lack.
        vouched = np.array([_vouched(each) if each else best for each in scores])
        rivals = np.array([np.mean(each[:2]) if each else best for each in scores])
        classifier = np.array(die.face_odds) * (1 - die.not_pips) ** 2
        odds = classifier + rivals * ODDS_PER_LIKENESS
        top = int(odds.argmax())
        margin = float(classifier[top] + vouched[top] * ODDS_PER_LIKENESS - np.delete(odds, top).max())
        alike = float(vouched[top]) if scores[top] else max(_vouched(each) for each in scores)
        disbelief = min(1, 2 * max(die.not_pips, die.cocked, 1 - die.presence, float(top + 1 != die.face) / 4))
        resembles = alike > max(FAIRLY_LIKE, _vouched(clutter)) and self._has_tint(crop)
        known = alike > LEAST_LIKENESS + (VERY_LIKE - LEAST_LIKENESS) * disbelief and (disbelief < 0.5 or resembles)
        is_clutter = die.doubt is not None and _vouched(clutter) > max(VERY_LIKE, best)
        return Verdict(top + 1, odds, margin, alike, bool(scores[top]), known and not is_clutter, resembles, is_clutter)

    def _amended(self, die: Die, verdict: Verdict) -> Die:
        if not verdict.known:
            worth_asking = verdict.resembles and die.presence > FAINT_PRESENCE
            return replace(die, presence=max(die.presence, FAIR_PRESENCE)) if worth_asking else die
        if not die.doubt:
            disputed = verdict.face != die.face and verdict.likeness > VERY_LIKE
            return replace(die, face=verdict.face, confidence=0.5, doubt=Reason.UNCERTAIN) if disputed else die
        die = replace(die, presence=max(die.presence, TAUGHT_PRESENCE))
        if die.cocked > self._most_cocked:
            return die
        confidence = float(1 / (1 + np.exp(-verdict.margin)))
        if verdict.sure:
            return replace(die, face=verdict.face, confidence=confidence, doubt=None)
        if verdict.taught:
            return replace(die, face=verdict.face, confidence=min(confidence, 0.95), doubt=Reason.UNCERTAIN)
        return die

    def _scores(self, crop: Frame) -> list[list[float]]:
        """For clutter and for each face, the best likeness in each of its lessons, from the highest down."""
        by_lesson: list[dict[int, float]] = [{} for _ in range(7)]
        likenesses = likeness.likenesses(crop, self._patterns).tolist() if self.studied else []
        for example, score in zip((each.example for each in self.studied), likenesses, strict=True):
            by_lesson[example.face][example.lesson] = max(score, by_lesson[example.face].get(example.lesson, 0))
        return [sorted(each.values(), reverse=True) for each in by_lesson]

    def _has_tint(self, crop: Frame) -> bool:
        return len(self._tints) > 0 and bool(np.abs(self._tints - likeness.tint(crop)).max(1).min() < LIKE_TINT)


def _vouched(scores: Sequence[float]) -> float:
    return max([scores[0] - LONE_LESSON, *scores[1:2]]) if scores else 0.0


def _usual_most(values: Sequence[float]) -> float:
    """The highest, once the top quarter and at least one lesson's two dice are left out."""
    ordered = sorted(values, reverse=True)[max(2, len(values) // 4) :]
    return ordered[0] if ordered else 0.0
