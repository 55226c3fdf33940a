"""`pi-wifi.json`: the Pi's own Wi-Fi. Every new card gets the same, so one printed card serves a spare too."""

import json
import re
import secrets
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import read_text, write_safely
from glueckhaus_cam.limits import MAX_SETTINGS_BYTES
from glueckhaus_cam.printing.access import Wifi

WIFI_FILE = "pi-wifi.json"
VERSION = 1
ADDRESS = "http://10.42.0.1/"  # As in systemd/hotspot.nmconnection.
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # No i, l, o, 0 or 1: the password is typed from paper.
PASSWORD_LENGTH = 12


def pi_wifi(data: Path) -> Wifi:
    """Made on first use."""
    path = data / WIFI_FILE
    if not path.exists():
        password = "".join(secrets.choice(LETTERS) for _ in range(PASSWORD_LENGTH))
        made = {"version": VERSION, "name": f"Glueckhaus-{secrets.randbelow(1000):03}", "password": password}
        write_safely(path, json.dumps(made).encode(), private=True)
    try:
        kept = json.loads(read_text(path, MAX_SETTINGS_BYTES))
        if kept["version"] > VERSION:
            raise BadInputError(f"{path} is from a newer Glückhaus Cam. Upgrade this one.")
        if re.fullmatch(r"[\w-]{1,32}\n[\w-]{8,63}", "\n".join((kept["name"], kept["password"])), re.ASCII):
            return Wifi(kept["name"], kept["password"])
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise BadInputError(f"{path} is damaged. Delete it. The next card then gets a new Wi-Fi name and password.")
