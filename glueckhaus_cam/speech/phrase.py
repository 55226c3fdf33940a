"""A phrase is a named line and its arguments. Only `Wording` makes words of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self


class Lines(StrEnum):
    """A set of lines. A line is known by its name; its value is the English from which catalogues are translated.

    A line with {count} has a singular and a plural. Any other line with several texts is a call, and they take turns.
    """

    english: tuple[str, ...]

    def __new__(cls, *english: str) -> Self:
        line = str.__new__(cls, english[0])
        line._value_, line.english = english[0], english
        return line

    def __call__(self, **arguments: Any) -> "Filled":
        return Filled(self, **arguments)

    @property
    def counts(self) -> bool:
        return "{count}" in self.english[-1]

    @property
    def is_call(self) -> bool:
        return len(self.english) > 1 and not self.counts


@dataclass(frozen=True)
class Filled:
    """A line with a value for each of its placeholders."""

    line: Lines
    square: int | None = None
    total: int | None = None
    count: int | None = None
    name: str | None = None
    names: tuple[str, ...] = ()
    squares: tuple[int, ...] = ()
    call: int = 0  # Which of a call's texts.


Phrase = Lines | Filled


def filled(phrase: Phrase) -> Filled:
    return phrase if isinstance(phrase, Filled) else Filled(phrase)
