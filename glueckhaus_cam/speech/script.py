"""All the parts that a voice needs clips for, those heard most first."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from glueckhaus_cam.languages.catalogue import placeholders
from glueckhaus_cam.rules.board import KING, PIG, WEDDING
from glueckhaus_cam.speech.lines import LINES
from glueckhaus_cam.speech.phrase import Filled, Lines
from glueckhaus_cam.speech.phrases import NUMBERS, Line
from glueckhaus_cam.speech.wording import Wording

TOTALS = tuple(sorted(range(PIG, KING + 1), key=lambda total: abs(total - WEDDING)))  # The likeliest first.
COIN_SQUARES = tuple(total for total in TOTALS if total not in (PIG, KING))
PLAIN_SQUARES = tuple(square for square in COIN_SQUARES if square != WEDDING)
PLAIN_ONLY = (Line.TOTAL, Line.TAKE, Line.TAKE_OR_LEAVE)
COUNTS = (*range(2, len(NUMBERS)), 1, 0)

# All that walk-up play says about a roll.
EVERY_ROLL = (
    Line.PUT, Line.TAKE, Line.TOTAL, Line.WEDDING, Line.PASS, Line.PASS_BRIEFLY,
    Line.KING, Line.KING_TAKES, Line.PIG, Line.PIG_TAKES, Line.THROW,
)  # fmt: skip
OFTEN = (
    Line.NEXT, Line.WEDDING_STORY, Line.WEDDING_GIFT, Line.FOUR_STORY, Line.KING_STORY, Line.PIG_STORY, Line.WON,
    Line.IS_THAT, Line.PRESS_IF_SO, Line.COCKED, Line.MISSING, Line.READY, Line.NEW_GAME, Line.CLEAR_BOARD,
)  # fmt: skip


def lines_by_use() -> list[Lines]:
    first: tuple[Lines, ...] = (*EVERY_ROLL, *OFTEN)
    return [*first, *(line for line in LINES.values() if not any(line is other for other in first))]


def phrases_of(line: Lines, wording: Wording) -> Iterator[Filled]:
    """The line with every square, total, count and call that it can have. Names have clips of their own."""
    values: dict[str, tuple[int, ...]] = {
        "square": PLAIN_SQUARES if line in PLAIN_ONLY else COIN_SQUARES,
        "total": PLAIN_SQUARES if line in PLAIN_ONLY else TOTALS,
        "count": COUNTS,
    }
    values = {key: each for key, each in values.items() if key in placeholders(line.english[-1])}
    if line.is_call:
        values["call"] = tuple(range(len(wording.templates(line))))
    for chosen in itertools.product(*values.values()):
        yield line(**dict(zip(values, chosen, strict=True)))


def example_of(line: Lines, wording: Wording) -> Filled:
    return replace(next(phrases_of(line, wording)), name=wording.teams[0], squares=PLAIN_SQUARES[:2])


def script(wording: Wording, *lines: Lines) -> list[str]:
    """The parts of these lines, or of all lines and the teams' names."""
    parts = wording.parts(phrase for line in lines or lines_by_use() for phrase in phrases_of(line, wording))
    return list(dict.fromkeys([*parts, *(() if lines else map(wording.say_as, wording.teams))]))
