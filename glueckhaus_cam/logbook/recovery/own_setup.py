"""What a table keeps of its own through a restore, so that its card and its wiring stay right."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from glueckhaus_cam import settings
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import PIN_FILE, set_aside
from glueckhaus_cam.settings import saved_rules
from glueckhaus_cam.settings.text import NewerSettingsError

SECRET_FILES = (PIN_FILE, "pi-wifi.json")
OWN_FILES = (*SECRET_FILES, "signed-out.txt")
OWN_SECTIONS = ("web", "camera", "pins", "lights")
KEPT = "This table keeps its own PIN, and its settings for the network, camera, pins, lights and sound card."


def has_own_setup(data: Path) -> bool:
    """A table that has never made a PIN is new, and takes all of a backup."""
    return (data / PIN_FILE).exists()


def keep_own_setup(unpacked: Path, data: Path) -> None:
    """Change an unpacked backup so that it replaces none of it."""
    for name in OWN_FILES:
        if (data / name).exists():
            (unpacked / name).unlink(missing_ok=True)
    with suppress(BadInputError):  # Unreadable ones are set aside with the rest.
        saved_rules.add_from(data, unpacked)
    if not has_own_setup(data) or not (unpacked / settings.FILE_NAME).exists():
        return
    try:
        own = settings.load_settings(data)
    except BadInputError:
        own = settings.last_good_settings(data)
    changes = {name: asdict(getattr(own, name)) for name in OWN_SECTIONS} | {"voice": {"card": own.voice.card}}
    try:
        settings.change_settings(unpacked, changes)
    except NewerSettingsError:
        raise
    except BadInputError:  # The table could not start with the backup's settings, so it keeps all of its own.
        set_aside(unpacked / settings.FILE_NAME)
