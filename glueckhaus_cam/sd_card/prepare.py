"""Puts the program and the laptop's data on a card, so that the Pi installs or upgrades itself."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.printing.access import Access
from glueckhaus_cam.printing.printouts import Printouts
from glueckhaus_cam.sd_card import boot_partition, cloud_init
from glueckhaus_cam.sd_card.data import files_for_a_new_table, files_to_add
from glueckhaus_cam.sd_card.hotspot import ADDRESS, pi_wifi
from glueckhaus_cam.sd_card.program import program_zip, project_files
from glueckhaus_cam.sd_card.status import PROGRAM_FILE, STATUS_FILE, status_file

PDF_FILE = "pi-card.pdf"
STARTERS = ("install-from-card.sh", cloud_init.UNIT)
SPARE_BYTES = 2_000_000  # For the installer's log, and for what each file wastes of its last block.
LETTER_COUNTRIES = ("US", "CA", "MX")
NO_HOME_WIFI = (
    "This card does not know your home Wi-Fi or your country, so the Pi may never get online. "
    "Write it again with Imager 2, and give both: Imager 1 asks for them, but applies nothing."
)


@dataclass(frozen=True)
class PreparedCard:
    drive: Path
    access: Access | None  # Both None for an upgrade, after which the printed card is still true.
    pdf: Path | None
    warning: str | None


def prepare_card(drive: Path, data: Path, pin: str) -> PreparedCard:
    """All that can be refused is checked before the card is touched."""
    boot_partition.check_drive(drive)
    boot_files = cloud_init.changed_files(drive)
    project = project_files()
    program = program_zip(project)
    files = {name: project[f"systemd/{name}"].read_bytes() for name in STARTERS}
    files[STATUS_FILE] = status_file("prepared")
    access = pdf = warning = None
    try:
        for_pi = files_to_add(data)
        if not boot_partition.is_installed(drive):
            wifi = pi_wifi(data)
            access, pdf = Access(ADDRESS, pin, wifi), data / PDF_FILE
            for_pi |= files_for_a_new_table(data, pin)
            files["wifi.txt"] = f"{wifi.name}\n{wifi.password}\n".encode()
            paper = "letter" if boot_partition.wifi_country(drive) in LETTER_COUNTRIES else "a4"
            write_safely(pdf, Printouts(data, paper).card(access), private=True)
            warning = None if boot_partition.knows_home_wifi(drive) else NO_HOME_WIFI
    except OSError as error:
        raise BadInputError(f"Cannot use {error.filename or data}: {error.strerror}. Check the data folder.") from error
    files |= {f"data/{name}": content for name, content in for_pi.items()}
    try:
        _write(drive, files, program, boot_files)
    except OSError as error:
        raise BadInputError(
            f"Cannot write to the card at {drive}: {error.strerror}. Check that it is pushed in, and that the switch "
            "on its adapter is not at Lock. Then prepare it again."
        ) from error
    return PreparedCard(drive, access, pdf, warning)


def _write(drive: Path, files: dict[str, bytes], program: bytes, boot_files: dict[str, str]) -> None:
    """A Pi acts only on a card that has the program, so that goes first and comes back last."""
    folder = drive / boot_partition.OUR_FOLDER
    old = [path for path in folder.rglob("*") if path.is_file()]
    needed = sum(map(len, (program, *files.values()))) + SPARE_BYTES
    room = shutil.disk_usage(drive).free + sum(path.stat().st_size for path in old)
    if room < needed:
        raise BadInputError(
            f"The card at {drive} has room for {room / 1e6:.0f} MB, and {needed / 1e6:.0f} MB are needed. "
            "Delete files that you have put on it yourself, and empty the bin."
        )
    (folder / PROGRAM_FILE).unlink(missing_ok=True)
    for path in old:
        if path.relative_to(folder).as_posix() not in files:
            path.unlink(missing_ok=True)
    for name, content in files.items():
        _write_in_place(folder / name, content)
    for name, text in boot_files.items():
        write_safely(drive / name, text.encode())
    write_safely(folder / PROGRAM_FILE, program)


def _write_in_place(path: Path, content: bytes) -> None:
    """A draft, or a second copy, would leave a secret in the card's free space, where the Pi cannot wipe it."""
    if path.exists() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
