"""The house rules that staff have saved under a name, in one file of the data folder."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import read_text, set_aside, write_safely
from glueckhaus_cam.limits import MAX_NAME_CHARACTERS, MAX_SAVED_RULES, MAX_SETTINGS_BYTES
from glueckhaus_cam.names import name_key
from glueckhaus_cam.rules.house import OPTIONS, HouseRules, house_rules

FILE_NAME = "saved-rules.json"
VERSION = 1

_changing = threading.Lock()  # Two phones may save at once.


class DamagedRulesError(BadInputError):
    """The file is not one that this program wrote."""


class NameTakenError(BadInputError):
    """Other rules are saved under that name."""


@dataclass(frozen=True)
class SavedRules:
    name: str
    rules: HouseRules

    @property
    def changes(self) -> dict[str, object]:
        """Every house rule, so that these rules stay the same whatever the settings say."""
        return {key: getattr(self.rules, key) for key in OPTIONS}


def load_saved_rules(data: Path) -> list[SavedRules]:
    """In the order of saving. Writes nothing."""
    path = data / FILE_NAME
    if not path.exists():
        return []
    try:
        stored = json.loads(read_text(path, MAX_SETTINGS_BYTES))
        if stored["version"] <= VERSION:
            return [
                SavedRules(_checked(each["name"]), house_rules(each["set"], each["changes"]))
                for each in stored["rules"]
            ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, BadInputError) as error:
        raise DamagedRulesError(f"{FILE_NAME} is damaged. Save the rules again, or restore a backup.") from error
    raise BadInputError(f"{FILE_NAME} is from a newer version of the program. Install that version.")


def save_rules(data: Path, name: str, rules: HouseRules, replace: bool = False) -> None:
    """Other rules of that name are kept, unless `replace`. A damaged file is set aside."""
    new = SavedRules(_checked(name), rules)
    with _changing:
        known = _known(data)
        old = known.get(name_key(name))
        if old and old.rules != rules and not replace:
            raise NameTakenError(f"Other rules are saved as {old.name}. Choose another name, or replace them.")
        if not old and len(known) >= MAX_SAVED_RULES:
            raise BadInputError(f"{MAX_SAVED_RULES} sets of rules are saved, which is the most. Delete one first.")
        _write(data, known | {name_key(name): new})


def delete_rules(data: Path, name: str) -> None:
    with _changing:
        _write(data, {key: each for key, each in _known(data).items() if key != name_key(name)})


def add_from(source: Path, data: Path) -> None:
    """Add another folder's saved rules. Where a name is taken by other rules, those stay, and the new get a number."""
    with _changing:
        added, known = load_saved_rules(source), _known(data)
        for each in added:
            name, number = each.name, 1
            while name_key(name) in known and known[name_key(name)].rules != each.rules:
                number += 1
                name = f"{each.name[: MAX_NAME_CHARACTERS - 5]} ({number})"
            known.setdefault(name_key(name), SavedRules(name, each.rules))
        if added:
            _write(data, known)


def _known(data: Path) -> dict[str, SavedRules]:
    try:
        return {name_key(each.name): each for each in load_saved_rules(data)}
    except DamagedRulesError:
        set_aside(data / FILE_NAME)
        return {}


def _write(data: Path, known: Mapping[str, SavedRules]) -> None:
    rules = [{"name": each.name, "set": each.rules.name, "changes": each.changes} for each in known.values()]
    try:
        write_safely(data / FILE_NAME, json.dumps({"version": VERSION, "rules": rules}, indent=1).encode())
    except OSError as error:
        raise BadInputError(f"Cannot save {data / FILE_NAME}: {error.strerror}. Check the disk.") from error


def _checked(typed: str) -> str:
    name = " ".join(typed.split())
    if not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise BadInputError(f"Rules are saved under a name of 1 to {MAX_NAME_CHARACTERS} letters. Type one.")
    return name
