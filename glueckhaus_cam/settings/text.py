"""Settings as TOML text, and back."""

import re
import reprlib
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.house import OPTIONS as HOUSE_RULES
from glueckhaus_cam.rules.options import Option, checked_values, known_key, options_of
from glueckhaus_cam.settings.sections import SECTIONS, RuleSettings, Settings

VERSION = 1
STRAIGHT = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')
HEADER = f"""\
# Settings of Glückhaus Cam. They are read when the table starts.
# A line that is left out takes its default.
version = {VERSION}
"""
FOOTER = "\n# Keep this line last. It tells a removed setting from a file that was cut off.\n"
HOUSE_RULES_HEADER = """\
# House rules. Remove the # before one to lay it over every rule set, from the next game on.
# The values shown are those of classroom."""


class NewerSettingsError(BadInputError):
    """The file comes from a newer version. Unlike a typing mistake, it must not be replaced by older settings."""


def default_text() -> str:
    return HEADER + "".join(f"\n{line}" for name in SECTIONS for line in _section_lines(name)) + FOOTER


def parse(text: str) -> Settings:
    values = _document(text).unwrap()
    sections: dict[str, Any] = {}
    for written, content in sorted(values.items(), key=lambda item: item[0].lower() != "version"):
        name = _section_name(written, content)
        if name in sections:
            raise BadInputError(f"[{name}] is there twice. Merge the two.")
        if name == "version":
            _check_version(content)
        else:
            sections[name] = _section(name, content)
    settings = Settings(**sections)
    settings.check_pins()
    return settings


def with_changes(text: str, changes: Mapping[str, Mapping[str, object]]) -> str:
    """The same text, comments and all, with some values changed. None removes a key."""
    document = _document(text)
    for name, values in changes.items():
        section = document.setdefault(_as_written(name, document), tomlkit.table())
        for key in [key for key, value in values.items() if value is None]:
            section.pop(_as_written(key, section), None)
        given = {key: value for key, value in values.items() if value is not None}
        for key, value in checked_values(options_in(name), given, prefix=f"{name}.").items():
            section[_as_written(key, section)] = list(value) if isinstance(value, tuple) else value
    return tomlkit.dumps(document)


def _section_lines(name: str) -> Iterator[str]:
    yield f"[{name}]"
    for key, option in options_of(SECTIONS[name]).items():
        yield from _option_lines(key, option)
    if name == "rules":
        yield f"\n{HOUSE_RULES_HEADER}\n"
        for key, option in HOUSE_RULES.items():
            yield from _option_lines(key, option, switched_off=True)
    yield ""


def _option_lines(key: str, option: Option, switched_off: bool = False) -> Iterator[str]:
    is_free_text = isinstance(option.default, str) and not option.choices
    yield f"# {option.help}." + ("" if is_free_text else f" Use {option.allowed}.")
    yield ("# " if switched_off else "") + tomlkit.dumps({key: option.default}).strip()


def _document(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(_straightened(text))
    except ParseError as error:
        line = text.split("\n")[max(0, error.line - 1) : error.line]
        cause = str(error).rpartition(" at line")[0][:100].rstrip(".")
        raise BadInputError(
            f"Line {error.line}, {''.join(line).strip()[:60]!r}, is not TOML ({cause}). "
            'Write one key = value a line, with text in "straight quotes" and a # before remarks.'
        ) from error
    except (TOMLKitError, RecursionError, ValueError) as error:
        raise BadInputError(f"It is not TOML ({str(error)[:100]}). Write each key once, as key = value.") from error


def _straightened(text: str) -> str:
    """Undo what word processors and habit do to TOML: curly quotes, hard spaces, and True for true."""
    text = text.translate(STRAIGHT)
    return re.sub(r"(?i)=[ \t]*(true|false)\b", lambda match: match[0].lower(), text)


def _section_name(written: str, content: object) -> str:
    if not isinstance(content, dict):
        _check_place(written)
    return known_key(written, ["version", *SECTIONS])


def _check_place(key: str, section: str | None = None) -> None:
    homes = [name for name in SECTIONS if key.lower() in options_in(name)]
    if homes and section not in homes:
        raise BadInputError(f"{key} stands outside its section. Move it below [{homes[0]}].")


def _section(name: str, content: object) -> object:
    if not isinstance(content, dict):
        raise BadInputError(f"{name} is a section, not a value. Write [{name}] on a line, and its keys below.")
    for key in content:
        _check_place(key, name)
    values = checked_values(options_in(name), content, prefix=f"{name}.")
    if name == "rules":
        return RuleSettings(values.pop("set", RuleSettings().set), changes=values)
    return SECTIONS[name](**values)


def options_in(name: str) -> dict[str, Option]:
    return options_of(SECTIONS[name]) | (HOUSE_RULES if name == "rules" else {})


def _check_version(version: object) -> None:
    if isinstance(version, int) and version > VERSION:
        raise NewerSettingsError("It was written by a newer Glückhaus Cam. Upgrade, or use another data folder.")
    if str(version) != str(VERSION):
        raise BadInputError(f"version cannot be {reprlib.repr(version)}. Use {VERSION}.")


def _as_written(key: str, table: MutableMapping[str, Any]) -> str:
    return next((written for written in table if written.lower().replace("-", "_") == key), key)
