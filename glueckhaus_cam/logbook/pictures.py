"""The tray's pictures: one JPEG an entry, and the first thing given up when the disk fills."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

FOLDER_NAME = "pictures"
IDS_A_FOLDER = 1000  # Keeps every listing short, however long the log grows.


class Pictures:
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

    def newest(self) -> int:
        return next((int(path.stem) for path in self._files(newest_first=True)), 0)

    def give_up(self, wanted_bytes: int) -> int:
        """Delete the oldest pictures until that much is freed. Returns the bytes freed."""
        freed = 0
        for path in self._files():
            if freed >= wanted_bytes:
                break
            with contextlib.suppress(OSError):  # A read-only card frees nothing, and the caller learns that.
                size = path.stat().st_size
                self._delete(path)
                freed += size
        return freed

    def erase(self, first: int, last: int) -> None:
        for folder in _numbered(self._folder):
            if first // IDS_A_FOLDER <= int(folder.stem) <= last // IDS_A_FOLDER:
                for path in _numbered(folder):
                    if first <= int(path.stem) <= last:
                        self._delete(path)

    def _files(self, newest_first: bool = False) -> Iterator[Path]:
        for folder in _numbered(self._folder, newest_first):
            yield from _numbered(folder, newest_first)

    def _path(self, entry: int) -> Path:
        return self._folder / str(entry // IDS_A_FOLDER) / f"{entry}.jpg"

    @staticmethod
    def _delete(path: Path) -> None:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # The folder goes with its last picture.
            path.parent.rmdir()


def _numbered(folder: Path, highest_first: bool = False) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.stem.isdecimal()]
    except OSError:
        return []
    return sorted(paths, key=lambda path: int(path.stem), reverse=highest_first)
