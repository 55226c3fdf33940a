"""Names, of players above all, as people type them."""

import reprlib
import unicodedata
from collections.abc import Iterable

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NAME_CHARACTERS

TEXT_DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}  # They would reorder a line.


def checked_names(names: Iterable[str]) -> list[str]:
    """Tidy names that differ from each other in more than letter case."""
    checked: dict[str, str] = {}
    for name in map(_checked_name, names):
        if name_key(name) in checked:
            raise BadInputError(f"The name {name} is there twice. Give each player a different name.")
        checked[name_key(name)] = name
    return list(checked.values())


def name_key(name: str) -> str:
    return _tidy(name).casefold()


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _checked_name(typed: str) -> str:
    name = _tidy(typed)
    if len(name) > MAX_NAME_CHARACTERS:
        raise BadInputError(f"The name {reprlib.repr(name)} is too long. Use {MAX_NAME_CHARACTERS} letters at most.")
    if any(map(_is_control, name)):
        raise BadInputError(f"The name {name!a} holds a character that cannot be shown. Type it again.")
    if not any(character.isprintable() and character != " " for character in name):
        raise BadInputError("A name is empty. Give each player a name, such as Lions or Dragons.")
    return name


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs") or unicodedata.bidirectional(character) in TEXT_DIRECTION_MARKS
    )
