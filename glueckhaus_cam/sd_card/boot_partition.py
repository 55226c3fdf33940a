"""The one part of a Pi's card that every laptop can read and write."""

import os
import re
import string
import sys
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import read_text
from glueckhaus_cam.limits import MAX_SETTINGS_BYTES

OUR_FOLDER = "glueckhaus"
INSTALLED_MARK = "# glueckhaus-cam: begin"  # The installer's last act is to put this in config.txt.
KERNELS_64_BIT = ("kernel8.img", "kernel_2712.img")
KERNELS_32_BIT = ("kernel.img", "kernel7.img", "kernel7l.img")  # Such a card has a 64-bit kernel as well.
MOUNT_PLACES = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*")
WRITE_AGAIN = "Write Raspberry Pi OS Lite (64-bit) with Imager 2"


def find_drive() -> Path:
    drives = sorted({drive.resolve() for drive in _mounted_drives() if _is_boot_partition(drive)})
    if not drives:
        raise BadInputError(
            "No card with Raspberry Pi OS is in this computer. Imager ejects a card when it has finished, "
            "so take the card out and put it in again."
        )
    if len(drives) > 1:
        raise BadInputError(f"There are several cards: {', '.join(map(str, drives))}. Take out all but one.")
    return drives[0]


def check_drive(drive: Path) -> None:
    if not _is_boot_partition(drive):
        raise BadInputError(
            f"{drive} is not the boot partition of Raspberry Pi OS. {WRITE_AGAIN}, and use the drive named bootfs."
        )
    if _has_any(drive, KERNELS_32_BIT):
        raise BadInputError(f"The card at {drive} has the 32-bit system, which the table cannot use. {WRITE_AGAIN}.")
    if not all((drive / name).is_file() for name in ("user-data", "meta-data")):
        lack = f"The system at {drive} has no cloud-init, so it cannot install by itself."
        if is_installed(drive):
            raise BadInputError(f"{lack} Upgrade it by SSH (docs/ssh.md), or take a backup and begin a new card.")
        raise BadInputError(f"{lack} {WRITE_AGAIN}, and choose the newest, not Legacy or Bookworm.")


def is_installed(drive: Path) -> bool:
    return INSTALLED_MARK in read_boot_file(drive / "config.txt").splitlines()


def wifi_country(drive: Path) -> str | None:
    found = re.search(r"\bcfg80211\.ieee80211_regdom=([A-Z]{2})\b", read_boot_file(drive / "cmdline.txt"))
    return found[1] if found else None


def knows_home_wifi(drive: Path) -> bool:
    networks = drive / "network-config"
    return networks.is_file() and bool(re.search(r"^[^#\n]*\baccess-points:", read_boot_file(networks), re.MULTILINE))


def read_boot_file(path: Path) -> str:
    return read_text(path, MAX_SETTINGS_BYTES)


def _mounted_drives() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase]
    return [drive for place in MOUNT_PLACES for drive in Path("/").glob(place)]


def _is_boot_partition(drive: Path) -> bool:
    needed = (("config.txt",), ("cmdline.txt",), KERNELS_64_BIT + KERNELS_32_BIT)
    return all(_has_any(drive, names) for names in needed)


def _has_any(drive: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.isfile(drive / name) for name in names)  # noqa: PTH113  Path raises on a drive that is closed.
