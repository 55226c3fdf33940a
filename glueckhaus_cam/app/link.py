"""The link that signs in to a running table. It lies in the data folder, where only the table's owner can read it."""

import contextlib
from pathlib import Path

from glueckhaus_cam.files import write_safely

FILE_NAME = ".sign-in-link"


def store_link(data: Path, link: str) -> None:
    with contextlib.suppress(OSError):  # On a full disk the PIN still signs in.
        write_safely(data / FILE_NAME, link.encode(), private=True)


def stored_link(data: Path) -> str | None:
    try:
        return (data / FILE_NAME).read_text("utf-8")
    except OSError:
        return None


def forget_link(data: Path) -> None:
    with contextlib.suppress(OSError):
        (data / FILE_NAME).unlink()
