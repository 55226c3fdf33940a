"""A group's own words and recordings, in the data folder. docs/formats.md describes the files."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import read_text, set_aside, write_safely
from glueckhaus_cam.languages import LANGUAGES
from glueckhaus_cam.limits import MAX_OWN_WORDS_BYTES
from glueckhaus_cam.names import name_key

FOLDER = "voice"
WORDS_FILE = "words.json"
RECORDED, MADE = "recorded", "made"  # In each language's folder: by a person, and by Piper.
VERSION = 1

_changing = threading.Lock()


class NewerWordsError(BadInputError):
    """The file is sound, so it is never set aside or overwritten."""


@dataclass(frozen=True)
class OwnWords:
    """What a group has changed. An empty value was put back, and is kept so that it can be put back on the Pi too."""

    lines: Mapping[str, list[str]] = field(default_factory=dict)  # By language and line: "en/play.take".
    coins: Mapping[str, str] = field(default_factory=dict)  # By language.
    piper_voices: Mapping[str, str] = field(default_factory=dict)  # By language: the voice of the made clips.
    spellings: Mapping[str, str] = field(default_factory=dict)  # By a player's name: how to say it.

    def with_those_of(self, other: "OwnWords") -> "OwnWords":
        return OwnWords(**{part: {**mine, **getattr(other, part)} for part, mine in vars(self).items()})


def clips_folder(data: Path, language: str, kind: str) -> Path:
    return data / FOLDER / language / kind


def read_own_words(data: Path) -> OwnWords:
    path = data / FOLDER / WORDS_FILE
    if not path.exists():
        return OwnWords()
    try:
        stored = json.loads(read_text(path, MAX_OWN_WORDS_BYTES))
        if stored.pop("version") > VERSION:
            raise NewerWordsError("The group's own words come from a newer Glückhaus Cam. Update this one.")
        words = OwnWords(**stored)
        texts = [*words.coins.values(), *words.piper_voices.values(), *words.spellings.values()]
        if not (_are_texts(texts) and all(map(_are_texts, words.lines.values()))):
            raise ValueError("not text")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise BadInputError("The group's own words are damaged. Restore a backup, or type them again.") from error
    return words


def change_own_words(data: Path, change: Callable[[OwnWords], OwnWords]) -> None:
    """A damaged file is set aside, and the change starts from nothing."""
    path = data / FOLDER / WORDS_FILE
    with _changing:
        try:
            words = read_own_words(data)
        except NewerWordsError:
            raise
        except BadInputError:
            set_aside(path)
            words = OwnWords()
        content = json.dumps({"version": VERSION, **asdict(change(words))}, ensure_ascii=False, indent=1).encode()
        if len(content) > MAX_OWN_WORDS_BYTES:
            raise BadInputError("There is no room for more words. Remove some names first.")
        store(path, content)


def add_own_words(data: Path, added: OwnWords) -> None:
    change_own_words(data, lambda words: words.with_those_of(added))


def forget_names(data: Path, names: Iterable[str]) -> None:
    """Erase these players' names from the words, and any damaged copy that may hold them."""
    gone = set(map(name_key, names))
    if not gone:
        return

    def without_them(words: OwnWords) -> OwnWords:
        return replace(words, spellings={name: said for name, said in words.spellings.items() if name not in gone})

    if (data / FOLDER / WORDS_FILE).exists():
        change_own_words(data, without_them)
    for copy in (data / FOLDER).glob(f"{WORDS_FILE}.damaged-*"):
        copy.unlink()


def voice_files(data: Path) -> list[Path]:
    """All that a backup or a card must carry, relative to the data folder."""
    clips = (
        path
        for language in LANGUAGES
        for kind, pattern in ((RECORDED, "[!.]*.flac"), (MADE, "[!.]*.wav"))
        for path in sorted(clips_folder(data, language, kind).glob(pattern))
    )
    return [path.relative_to(data) for path in (*(data / FOLDER).glob(WORDS_FILE), *clips)]


def add_voice(source: Path, target: Path) -> None:
    """Add the words and recordings of one data folder to another. Where both have one, the source's is taken."""
    added = read_own_words(source)
    if added != OwnWords():
        add_own_words(target, added)
    for language in set(added.piper_voices) & set(LANGUAGES):  # Two Piper voices must not mix.
        for clip in clips_folder(target, language, MADE).glob("*.wav"):
            clip.unlink()
    for name in voice_files(source):
        if name.name != WORDS_FILE:
            store(target / name, (source / name).read_bytes())


def store(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_safely(path, content)
    except OSError as error:
        raise BadInputError(f"Cannot save in {path.parent}: {error.strerror}. Make room, and try again.") from error


def _are_texts(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
