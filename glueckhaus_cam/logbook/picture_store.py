"""The tray's pictures."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from glueckhaus_cam.logbook.database import LAST_ID

FOLDER_NAME = "pictures"
IDS_A_FOLDER = 1000  # Keeps every listing short, however long the log grows.


class PictureStore:
    """One JPEG file an entry. Only staff delete them."""

    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER_NAME

    def save(self, entry: int, jpeg: bytes) -> None:
        """Not synced: no announcement waits for a picture."""
        path = self._path(entry)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.write_bytes(jpeg)
        except OSError:
            path.unlink(missing_ok=True)
            raise

    def find(self, entry: int | None) -> Path | None:
        if entry is None:
            return None
        path = self._path(entry)
        try:
            return path if path.stat().st_size else None  # A power cut can leave the newest empty.
        except OSError:
            return None

    def oldest(self, first: int, last: int) -> int | None:
        return next((int(path.stem) for path in self._files(first, last)), None)

    def newest(self) -> int:
        return next((int(path.stem) for path in self._files(newest_first=True)), 0)

    def erase(self, first: int, last: int) -> None:
        for path in self._files(first, last):
            path.unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # The folder goes with its last picture.
                path.parent.rmdir()

    def _files(self, first: int = 0, last: int = LAST_ID, newest_first: bool = False) -> Iterator[Path]:
        for folder in _numbered(self._folder, first // IDS_A_FOLDER, last // IDS_A_FOLDER, newest_first):
            yield from _numbered(folder, first, last, newest_first)

    def _path(self, entry: int) -> Path:
        return self._folder / str(entry // IDS_A_FOLDER) / f"{entry}.jpg"


def _numbered(folder: Path, first: int, last: int, highest_first: bool) -> Iterator[Path]:
    """What a folder holds under a number in this range, in order."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries]
    except OSError:
        names = []
    numbers = {name: int(stem) for name in names if (stem := name.removesuffix(".jpg")).isdecimal()}
    wanted = [name for name, number in numbers.items() if first <= number <= last]
    return (folder / name for name in sorted(wanted, key=numbers.__getitem__, reverse=highest_first))
