"""Makes words of phrases, and of displayed and printed text: in the table's language, and in the group's own words."""

import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.languages import ENGLISH
from glueckhaus_cam.languages.catalogue import catalogue, fill, placeholders
from glueckhaus_cam.names import name_key
from glueckhaus_cam.speech import own_words
from glueckhaus_cam.speech.coin_name import capitalised, renamer
from glueckhaus_cam.speech.lines import key_of
from glueckhaus_cam.speech.own_words import OwnWords, read_own_words
from glueckhaus_cam.speech.phrase import Filled, Lines, Phrase, filled
from glueckhaus_cam.speech.phrases import NUMBERS, TEAMS

# A sentence is recorded in parts, or every name and count would need a clip of every sentence.
# A name is a part of its own, and a count begins a new one.
PART_BOUNDARY = re.compile(r"(\{(?:name|names|squares)\})|(?=\{count\})")
SENTENCE_ENDS = (".", "!", "?")
COUNT, NUMBER, TEAM = "a count of coins", "a square or a total", "a team"  # Contexts in the catalogues.


class Wording:
    """`problem` says why the group's own words could not be read, if they could not."""

    def __init__(self, language: str = ENGLISH, own: OwnWords | None = None, problem: str | None = None) -> None:
        self.language, self.own, self.problem = language, own or OwnWords(), problem
        self.catalogue = catalogue(language)
        self.coin_name = self.own.coins.get(language, "")
        self._rename_coins = renamer(self.coin_name, self.catalogue)

    @property
    def teams(self) -> tuple[str, ...]:
        return tuple(self.catalogue.pgettext(TEAM, team) for team in TEAMS)

    def gettext(self, english: str, /, **arguments: object) -> str:
        """Text that is displayed or printed."""
        return fill(self.forms(english)[0], arguments)

    def ngettext(self, singular: str, plural: str, count: int, /, **arguments: object) -> str:
        return fill(self.catalogue.for_count(self.forms(singular, plural), count), {"count": count, **arguments})

    def forms(self, *english: str) -> tuple[str, ...]:
        return tuple(map(self._rename_coins, self.catalogue.forms(None, *english)))

    def text(self, *phrases: Phrase) -> str:
        """Phrases as they are written."""
        return " ".join(self._sentence(filled(phrase)) for phrase in phrases)

    def parts(self, phrases: Iterable[Phrase]) -> list[str]:
        """Phrases as they are spoken: the words of one clip after another."""
        return [part for phrase in phrases for part in self._parts(filled(phrase))]

    def templates(self, line: Lines) -> tuple[str, ...]:
        """A line's one text, its plural forms or its calls."""
        return tuple(map(self._rename_coins, self.own_templates(line) or self.shipped_templates(line)))

    def shipped_templates(self, line: Lines) -> tuple[str, ...]:
        if line.is_call:
            return tuple(self.catalogue.pgettext(key_of(line), call) for call in line.english)
        return self.catalogue.forms(key_of(line), *line.english)

    def own_templates(self, line: Lines) -> tuple[str, ...]:
        """Empty if the group has none, or none that fit the line."""
        templates = tuple(self.own.lines.get(f"{self.language}/{key_of(line)}", ()))
        return () if self.fault_in(line, templates) else templates

    def fault_in(self, line: Lines, templates: tuple[str, ...]) -> str | None:
        """Why these cannot stand for the line. A sentence that lost its {square} would give no instruction."""
        shipped = self.shipped_templates(line)
        if len(templates) < 2 if line.is_call else len(templates) != len(shipped):
            return "Give two calls or more, so that none comes twice running." if line.is_call else "Fill every field."
        allowed = placeholders(shipped[-1])
        for place, template in enumerate(templates):
            needed = allowed - {"count"} if line.counts and place == 0 else allowed  # "A coin" needs no number.
            for missing in sorted(needed - placeholders(template)):
                return f"Keep {{{missing}}} in the words. The table fills it in."
            for unknown in sorted(placeholders(template) - allowed):
                return f"The table cannot fill in {{{unknown}}} here. Take it out."
        return None

    def say_as(self, name: str) -> str:
        """A name as a part of its own."""
        spoken = self.own.spellings.get(name_key(name)) or name
        return spoken if spoken.endswith(SENTENCE_ENDS) else f"{spoken}."

    def _sentence(self, phrase: Filled) -> str:
        template, names = self._template(phrase), ", ".join(_names(phrase))
        if names.endswith(SENTENCE_ENDS):
            template = re.sub(r"(\{names?\})\.", r"\1", template)
        squares = ", ".join(self._number(NUMBER, square) for square in phrase.squares)
        sentence = capitalised(self._with_numbers(template, phrase))
        return fill(sentence, {"name": names, "names": names, "squares": squares})

    def _parts(self, phrase: Filled) -> Iterator[str]:
        for place, piece in enumerate(filter(None, PART_BOUNDARY.split(self._template(phrase)))):
            if piece == "{squares}":
                yield from (f"{capitalised(self._number(NUMBER, square))}." for square in phrase.squares)
            elif piece in ("{name}", "{names}"):
                yield from map(self.say_as, _names(phrase))
            elif words := piece.lstrip(" .,:;!?").rstrip():
                words = self._with_numbers(words, phrase)
                yield words if place else capitalised(words)

    def _template(self, phrase: Filled) -> str:
        templates = self.templates(phrase.line)
        if phrase.count is not None:
            return self.catalogue.for_count(templates, phrase.count)
        return templates[phrase.call % len(templates)]

    def _with_numbers(self, template: str, phrase: Filled) -> str:
        given = (("square", NUMBER, phrase.square), ("total", NUMBER, phrase.total), ("count", COUNT, phrase.count))
        return fill(template, {key: self._number(kind, number) for key, kind, number in given if number is not None})

    def _number(self, context: str, number: int) -> str:
        """Past twenty there is no clip, and the fallback voice reads the digits."""
        return self.catalogue.pgettext(context, NUMBERS[number]) if number < len(NUMBERS) else str(number)


def load_wording(data: Path | None, language: str) -> Wording:
    """The same object for as long as the group's words stay the same, so it is cheap to call for every cue."""
    with suppress(OSError):
        if data is not None:
            file = (data / own_words.FOLDER / own_words.WORDS_FILE).stat()
            return _read_wording(data, language, (file.st_ino, file.st_mtime_ns, file.st_size))
    return _shipped_wording(language)


@functools.cache
def _shipped_wording(language: str) -> Wording:
    return Wording(language)


@functools.lru_cache(maxsize=4)
def _read_wording(data: Path, language: str, version: object) -> Wording:
    try:
        return Wording(language, read_own_words(data))
    except BadInputError as error:
        return Wording(language, problem=f"{error} Until then the shipped words are used.")


def _names(phrase: Filled) -> tuple[str, ...]:
    return phrase.names if phrase.name is None else (phrase.name,)
