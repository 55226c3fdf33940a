"""What goes from the laptop's data folder on to the card, and from the card into the Pi's.

The installer runs this module on the Pi, as the table's user: python -m glueckhaus_cam.sd_card.data FROM TO
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

from glueckhaus_cam.files import PIN_FILE, write_safely
from glueckhaus_cam.settings import FILE_NAME as SETTINGS_FILE
from glueckhaus_cam.settings import Settings, load_settings, saved_rules
from glueckhaus_cam.settings.text import default_text, with_changes
from glueckhaus_cam.speech.own_words import add_voice, read_own_words, voice_files
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME, load_examples, save_examples

LAPTOP_ONLY = ("web", "camera.source", "camera.profile", "voice.card")  # Its own network, camera and speaker.
TRUE_OF_ANY_LAPTOP = (("lights.kind", "none"), ("pins.buttons", ()))  # These would switch the Pi's own off.


def files_for_a_new_table(data: Path, pin: str) -> dict[str, bytes]:
    files = {PIN_FILE: f"{pin}\n".encode(), SETTINGS_FILE: _settings_for_a_pi(data).encode()}
    if load_examples(data):
        files[LESSONS_NAME] = (data / LESSONS_NAME).read_bytes()
    return files


def files_to_add(data: Path) -> dict[str, bytes]:
    """What an installed table gets as well. A damaged file is refused here, where somebody can mend it."""
    read_own_words(data)
    names = [*voice_files(data), *([Path(saved_rules.FILE_NAME)] if saved_rules.load_saved_rules(data) else [])]
    return {name.as_posix(): (data / name).read_bytes() for name in names}


def take_from_card(card: Path, data: Path) -> None:
    """Safe to repeat. What the Pi has stays, except its PIN: the card has one only if it has just been printed."""
    if (card / PIN_FILE).exists():
        write_safely(data / PIN_FILE, (card / PIN_FILE).read_bytes(), private=True)
    if (card / SETTINGS_FILE).exists() and not (data / SETTINGS_FILE).exists():
        write_safely(data / SETTINGS_FILE, (card / SETTINGS_FILE).read_bytes())
    if (card / LESSONS_NAME).exists() and not (data / LESSONS_NAME).exists():
        # They came from the laptop's rolls. Undoing the Pi's roll of that number must not take them back.
        save_examples(data, [replace(example, roll=0) for example in load_examples(card)])
    add_voice(card, data)
    saved_rules.add_from(card, data)


def _settings_for_a_pi(data: Path) -> str:
    chosen, usual = asdict(load_settings(data)), asdict(Settings())
    chosen["rules"] |= chosen["rules"].pop("changes")
    changes = {
        section: {
            key: value
            for key, value in values.items()
            if value != usual[section].get(key) and _suits_a_pi(f"{section}.{key}", value)
        }
        for section, values in chosen.items()
        if section not in LAPTOP_ONLY
    }
    return with_changes(default_text(), changes)


def _suits_a_pi(key: str, value: object) -> bool:
    return key not in LAPTOP_ONLY and (key, value) not in TRUE_OF_ANY_LAPTOP


if __name__ == "__main__":
    take_from_card(Path(sys.argv[1]), Path(sys.argv[2]))
