"""The changes that staff make to the group's words, each checked before it is stored."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_CALLS
from glueckhaus_cam.names import name_key
from glueckhaus_cam.speech.lines import LINES
from glueckhaus_cam.speech.own_words import OwnWords, add_own_words, change_own_words
from glueckhaus_cam.speech.wording import Wording

NOUN = r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*"
COIN_NAME = re.compile(rf"(?:{NOUN}(?: ?, ?{NOUN})?)?")


def reword(data: Path, wording: Wording, key: str, typed: Sequence[str]) -> None:
    """With no texts, the shipped words are put back."""
    if key not in LINES:
        raise BadInputError("There is no such phrase. Open the page again.")
    line, templates = LINES[key], tuple(filter(None, map(_tidy, typed)))
    if typed and (fault := wording.fault_in(line, templates)):
        raise BadInputError(fault)
    if not all(re.search(r"\w", template) for template in templates):
        raise BadInputError("That has no words to say. Type some.")
    if line.is_call and len({template.casefold() for template in templates}) < len(templates):
        raise BadInputError("Two of the calls are the same. Change one, or empty it.")
    if len(templates) > MAX_CALLS:
        raise BadInputError(f"That is more than {MAX_CALLS} calls. Empty some.")
    own = [] if templates == wording.shipped_templates(line) else list(templates)
    add_own_words(data, OwnWords(lines={f"{wording.language}/{key}": own}))


def rename_coins(data: Path, language: str, typed: str) -> None:
    if not COIN_NAME.fullmatch(name := _tidy(typed)):
        raise BadInputError("Name the coins with letters only, such as “token”, or “penny, pennies” with its plural.")
    add_own_words(data, OwnWords(coins={language: name}))


def spell(data: Path, name: str, said: str) -> None:
    """With nothing to be said, the name is removed altogether."""
    key, spelling = name_key(_tidy(name)), _tidy(said)
    if not key:
        raise BadInputError("The name is empty. Type it as the player is called in the game.")

    def with_it(words: OwnWords) -> OwnWords:
        spellings = {**words.spellings, key: spelling}
        return replace(words, spellings={name: said for name, said in spellings.items() if said})

    change_own_words(data, with_it)


def _tidy(typed: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", typed).split())
    if not text.isprintable():
        raise BadInputError("That holds a character that cannot be shown. Type it again.")
    return text
