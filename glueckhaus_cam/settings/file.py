"""The settings file in the data folder, and the copy that saves it from a power cut."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import read_text, set_aside, write_safely
from glueckhaus_cam.limits import MAX_SETTINGS_BYTES
from glueckhaus_cam.settings.sections import Settings
from glueckhaus_cam.settings.text import NewerSettingsError, default_text, parse, with_changes

FILE_NAME = "settings.toml"
LAST_GOOD_NAME = ".settings.last-good.toml"


def load_settings(folder: Path) -> Settings:
    """The settings that the table would start with. Writes nothing."""
    return _parsed(_usable_text(folder), folder)


def prepare_settings(folder: Path) -> tuple[Settings, str | None]:
    """Load the settings, writing the file if there is none. A damaged one is set aside, and the note says so."""
    path = folder / FILE_NAME
    text = _usable_text(folder)
    settings = _parsed(text, folder)
    note = None
    with contextlib.suppress(OSError):  # On a full disk the table still starts, and the log sounds the alarm.
        if path.exists() and _read(path) != text:
            used = _name_of(text)
            note = f"{FILE_NAME} was empty or damaged, so {used} are in use. It is kept as {set_aside(path).name}."
        _save(folder, text)
    return settings, note


def prepare_unattended(folder: Path) -> tuple[Settings, str | None]:
    """The same, with nobody there to mend a mistake: the last good settings stand in, and the file is left as it is."""
    try:
        return prepare_settings(folder)
    except NewerSettingsError:
        raise
    except BadInputError as error:
        used = _name_of(_last_good(folder))
        return last_good_settings(folder), f"{error} Until it is mended and the table restarts, {used} are in use."


def last_good_settings(folder: Path) -> Settings:
    """Those of the last start, or else the defaults. Never fails."""
    return parse(_last_good(folder))


def change_settings(folder: Path, changes: Mapping[str, Mapping[str, object]]) -> Settings:
    """Change some values, as in {"voice": {"volume": 50}}, and keep the rest of the file as it is."""
    prepare_settings(folder)
    text = with_changes(_usable_text(folder), changes)
    return replace_settings(folder, text)


def replace_settings(folder: Path, text: str) -> Settings:
    settings = parse(text)
    try:
        _save(folder, text)
    except OSError as error:
        raise BadInputError(f"Cannot save {folder / FILE_NAME}: {error.strerror}. Check the disk.") from error
    return settings


def mended_text(folder: Path) -> str:
    """The file's text, for a page to change. A file with a mistake is set aside for the last good one."""
    try:
        prepare_settings(folder)
    except BadInputError:
        with contextlib.suppress(OSError):
            set_aside(folder / FILE_NAME)
        replace_settings(folder, _last_good(folder))
    return _usable_text(folder)


def _parsed(text: str, folder: Path) -> Settings:
    try:
        return parse(text)
    except BadInputError as error:
        raise type(error)(f"{folder / FILE_NAME}: {error}") from error


def _usable_text(folder: Path) -> str:
    path = folder / FILE_NAME
    if not path.exists():
        return default_text()
    text, last_good = _read(path), _last_good(folder)
    return last_good if _is_damaged(text, last_good) else text


def _last_good(folder: Path) -> str:
    with contextlib.suppress(BadInputError):
        text = _read(folder / LAST_GOOD_NAME)
        parse(text)
        if text.strip():
            return text
    return default_text()


def _name_of(stand_in: str) -> str:
    return "the defaults" if stand_in == default_text() else "the last good settings"


def _is_damaged(text: str, last_good: str) -> bool:
    """What a power cut or a bad card leaves. A slip of the hand is not damage: it is named, to be mended."""
    has_junk = any(character < " " and character not in "\t\n" for character in text)
    return not text.strip() or has_junk or _is_cut_short(text, last_good)


def _is_cut_short(text: str, last_good: str) -> bool:
    """Only the beginning of the last good file is left, and a value has gone with the rest."""
    try:
        return last_good.startswith(text) and parse(text) != parse(last_good)
    except BadInputError:
        return True


def _save(folder: Path, text: str) -> None:
    for path in (folder / FILE_NAME, folder / LAST_GOOD_NAME):
        if not path.exists() or _read(path) != text:
            write_safely(path, text.encode())


def _read(path: Path) -> str:
    return read_text(path, MAX_SETTINGS_BYTES)
