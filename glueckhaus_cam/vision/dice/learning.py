"""Takes one lesson: a frame, and the faces that a person says it shows."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glueckhaus_cam.files import set_aside
from glueckhaus_cam.vision.dice.classifier import PLAIN_FACE
from glueckhaus_cam.vision.dice.lesson_file import (
    CLUTTER,
    LESSONS_NAME,
    DamagedLessonsError,
    Example,
    load_examples,
    save_examples,
)
from glueckhaus_cam.vision.dice.lessons import Lessons, Studied, Verdict
from glueckhaus_cam.vision.dice.likeness import close_crop
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame

MOST_EXAMPLES = 12  # Of each face, and of clutter. The oldest give way.
LEAST_TAUGHT_PRESENCE = 0.1  # A person says that dice are there, so far less is needed than in a reading,
PRESENCE_GAP = 0.1  # but they must stand out this much from whatever else is seen.
LEAST_CLUTTER_PRESENCE = 0.25  # What is fainter never holds up a reading.
MOST_CLUTTER = 3  # From one lesson.
CLEAR_ODDS = 2.0  # Log odds by which the faces must fit their dice better than any two swapped.

NOT_FOUND = "The dice cannot be made out. Lay them apart, in the middle of the tray, with no hand near."
TOO_MANY = "There seem to be more dice than faces. Give every die's face, or take the other things away."
UNCLEAR = "It is not clear which die shows which face. Lay all dice with the same face up."
CONTRADICTS = "A die seems to show {face}, which was not given for it. Check the faces, and try again."


@dataclass(frozen=True)
class TaughtDie:
    """A die that a lesson was taken from."""

    face: int
    x: float
    y: float


@dataclass(frozen=True)
class LessonResult:
    """What became of a lesson. It is taken whole or refused whole."""

    taken: tuple[TaughtDie, ...] = ()
    refused: str | None = None  # The cause and the cure, for a person.
    dropped: tuple[int, ...] = ()  # The faces of earlier examples that now contradict the rest, and are forgotten.
    restarted: bool = False  # The file was damaged. It was set aside, and a new one begun.


def learn(
    reader: Reader,
    frame: Frame,
    faces: Sequence[int],
    die_px: float | None = None,
    roll: int = 0,
    seen: Sequence[Die] | None = None,
) -> LessonResult:
    """Store a lesson in the reader's data folder. The faces may be in any order.

    `roll` is the logged roll that it comes from. `seen` is the frame's `Reader.candidates`, if they are at hand.
    """
    if reader.data is None or not faces or not set(faces) <= {1, 2, 3, 4, 5, 6}:
        raise ValueError("A lesson needs a reader with a data folder, and faces from 1 to 6.")
    restarted = _set_aside_if_damaged(reader.data)
    lessons = reader.lessons()
    seen = sorted(reader.candidates(frame, die_px) if seen is None else seen, key=lambda die: -die.presence)
    dice, others = seen[: len(faces)], seen[len(faces) :]
    if len(dice) < len(faces) or dice[-1].presence < LEAST_TAUGHT_PRESENCE:
        return LessonResult(refused=NOT_FOUND, restarted=restarted)
    if others and (not others[0].doubt or others[0].presence > dice[-1].presence - PRESENCE_GAP):
        return LessonResult(refused=TOO_MANY if others[0].presence > 0.5 else NOT_FOUND, restarted=restarted)

    crops = [close_crop(frame, die.place, die.size) for die in dice]
    # The same picture again replaces its earlier lesson: it is a correction, and never a second witness.
    repeated = {e.example.lesson for e in lessons.studied for crop in crops if _same(e.example.close, crop)}
    earlier = [each for each in lessons.studied if each.example.lesson not in repeated]
    verdicts = [Lessons(earlier).verdict(crop, die) for crop, die in zip(crops, dice, strict=True)]
    order, clearness = _assign(faces, verdicts)
    for die, verdict, face in zip(dice, verdicts, order, strict=True):
        if other := _contradiction(die, verdict, face):
            return LessonResult(refused=CONTRADICTS.format(face=other), restarted=restarted)
    if clearness < CLEAR_ODDS:
        return LessonResult(refused=UNCLEAR, restarted=restarted)

    number = 1 + max((each.example.lesson for each in lessons.studied), default=0)
    clutter = [(die, CLUTTER) for die in others[:MOST_CLUTTER] if die.presence > LEAST_CLUTTER_PRESENCE]
    new = [
        reader.study(Example(number, face, die.size, close_crop(frame, die.place, die.size), roll))
        for die, face in (*zip(dice, order, strict=True), *clutter)
    ]
    wrong = {each.example.lesson for each in earlier if _contradicts_the_rest(each, earlier + new)}
    save_examples(reader.data, _newest([each.example for each in earlier + new if each.example.lesson not in wrong]))
    taken = tuple(TaughtDie(face, die.x, die.y) for die, face in zip(dice, order, strict=True))
    dropped = tuple(e.example.face for e in earlier if e.example.lesson in wrong and e.example.face != CLUTTER)
    return LessonResult(taken, None, dropped, restarted)


def _set_aside_if_damaged(data: Path) -> bool:
    try:
        load_examples(data)
    except DamagedLessonsError:
        set_aside(data / LESSONS_NAME)
        return True
    return False


def _same(crop: Frame, other: Frame) -> bool:
    return bool(np.array_equal(crop, other))


def _assign(faces: Sequence[int], verdicts: Sequence[Verdict]) -> tuple[list[int], float]:
    """A face for each die, and the log odds that the best swap of two different faces would lose."""

    def loss(pair: tuple[int, int]) -> float:
        one, other = pair
        gaps = verdicts[one].odds - verdicts[other].odds
        return float(gaps[order[one] - 1] - gaps[order[other] - 1]) if order[one] != order[other] else np.inf

    order, pairs = list(faces), list(itertools.combinations_with_replacement(range(len(faces)), 2))
    while loss(pair := min(pairs, key=loss)) < 0:
        order[pair[0]], order[pair[1]] = order[pair[1]], order[pair[0]]
    return order, loss(pair)


def _contradiction(die: Die, verdict: Verdict, face: int) -> int | None:
    """The other face that the die plainly shows, if any."""
    if verdict.sure:
        return verdict.face if verdict.face != face else None
    return die.face if not die.doubt and die.confidence > PLAIN_FACE and die.face != face else None


def _contradicts_the_rest(studied: Studied, everything: Sequence[Studied]) -> bool:
    example = studied.example
    if example.face == CLUTTER:
        return False
    rest = Lessons(each for each in everything if each.example.lesson != example.lesson)
    verdict = rest.verdict(example.close, studied.die)
    return verdict.sure and verdict.face != example.face


def _newest(examples: Sequence[Example]) -> list[Example]:
    kept = [[example for example in examples if example.face == face][-MOST_EXAMPLES:] for face in range(7)]
    return sorted(itertools.chain(*kept), key=lambda example: example.lesson)
