"""What a card says of its installation, in plain words. On the Pi, systemd/install-from-card.sh writes it."""

import re
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.sd_card.boot_partition import OUR_FOLDER, WRITE_AGAIN, is_installed, read_boot_file

STATUS_FILE = "status.txt"
PROGRAM_FILE = "program.zip"
LOG_FILE = "install.log"
VERSION_LINE = "version 1"
LOG_TAIL_BYTES = 20_000

AGAIN = "Prepare the card again, and start the Pi at home."
ASK = "For help, send the installer's log to whoever gave you this program."
STATES = {
    "new": "This card is new, and can be prepared.",
    "prepared": "This card is prepared. Eject it, put it in the Pi, and switch on at home.",
    "working": "The Pi was switched off before it had finished. Put the card back and switch on: it goes on by itself.",
    "no-wifi": "The Pi could not join your home Wi-Fi. Start it nearer to the router, or plug in a network cable. "
    "On a new card, the Wi-Fi name or password that you gave Imager may be mistyped.",
    "no-internet": "The Pi joined your Wi-Fi, but found no internet. Start it again when the internet works. "
    "A Wi-Fi with a sign-in page will not do.",
    "installed": "The table is installed on this card. Preparing it again upgrades it to this computer's version.",
}
# The first of these that the log's last try holds names the cause.
CAUSES = {
    "No space left on device": "The card is full. Use one of 16 GB or more, or erase old events from the log.",
    "BadZipFile|zlib.error": f"The program on the card is damaged. {AGAIN} Eject the card before you pull it out.",
    "is 32-bit|is not Raspberry Pi OS": f"The card has the wrong system. {WRITE_AGAIN}.",
    "country is set": f"The Pi was not told its country. {WRITE_AGAIN}, and give it your Wi-Fi and location.",
    "no Wi-Fi device": "This Pi has no Wi-Fi that works. Use a Pi 3, 4, 5 or Zero 2 W.",
    "the old one runs again": f"The new version did not start, so the old one runs on with its data. {ASK}",
    "did not start": f"The table was installed, but did not start. {ASK}",
    "Input/output error|Read-only file system": "The card seems worn out. Begin again with another.",
    "Failed to fetch|NewConnectionError|timed out|No matching distribution": f"A download failed. {AGAIN}",
}


@dataclass(frozen=True)
class CardStatus:
    state: str  # One of STATES, or "failed".
    text: str
    log: str = ""  # The end of the installer's.

    @property
    def is_trouble(self) -> bool:
        return self.state not in ("new", "prepared", "installed")


def status_file(state: str) -> bytes:
    return f"{VERSION_LINE}\n{state}\n".encode()


def read_status(drive: Path) -> CardStatus:
    folder = drive / OUR_FOLDER
    lines = read_boot_file(folder / STATUS_FILE).splitlines() if (folder / STATUS_FILE).is_file() else []
    state = lines[1] if lines[:1] == [VERSION_LINE] and lines[1:] else ""
    log = _log_tail(folder / LOG_FILE)
    if state == "failed":
        return CardStatus(state, f"The installation failed. {_cause(log)}", log)
    if state not in STATES or (state != "installed" and not (folder / PROGRAM_FILE).exists()):
        state = "installed" if is_installed(drive) else "new"
    return CardStatus(state, STATES[state], log)


def _cause(log: str) -> str:
    last_try = log.rpartition("==== Try")[2]
    for pattern, cause in CAUSES.items():
        if re.search(pattern, last_try):
            return cause
    return f"{AGAIN} It may work next time. {ASK}"


def _log_tail(path: Path) -> str:
    try:
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - LOG_TAIL_BYTES))
            return file.read().decode(errors="replace")
    except OSError:
        return ""
