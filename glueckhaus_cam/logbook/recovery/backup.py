"""A backup: the whole data folder as one zip file, made while the table plays."""

import json
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from glueckhaus_cam.files import PIN_FILE
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import LOG_NAME, DamagedLogError
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import repair
from glueckhaus_cam.logbook.recovery.copies import REVIEWS_FOLDER, SNAPSHOT_PREFIX

VERSION = 1
MANIFEST_NAME = "glueckhaus-backup.json"
CHUNK_BYTES = 256_000
SURE_SIGNS = (LOG_NAME, "calibration.json", "lessons.npz", PIN_FILE, ".settings.last-good.toml")

# Hidden drafts, locks, SQLite's own companions, what was set aside, other backups, and the printed card.
LEFT_OUT = re.compile(
    r"\..*|.*\.lock|.*-wal|.*-shm|.*\.damaged-\d+|before-restore-\d+|(.*\.)?before-upgrade|session-key"
    rf"|.*\.zip|{REVIEWS_FOLDER}|pi-card\.pdf"
)


def is_data_folder(folder: Path) -> bool:
    return any((folder / name).exists() for name in SURE_SIGNS)


def belongs_in_backup(name: str) -> bool:
    return not LEFT_OUT.fullmatch(name)


def backup_chunks(data: Path, log: Path, on_repair: Callable[[int], None]) -> Iterator[bytes]:
    """The zip file, piece by piece. The log is copied before the first piece, so a failure comes early.

    The same data gives the same bytes, so that a folder that was filled from them is found again.
    """
    with tempfile.TemporaryDirectory(prefix=SNAPSHOT_PREFIX, dir=_room_for_snapshot(data, log)) as folder:
        _copy_log(log, snapshot := Path(folder) / LOG_NAME)
        if (rolls := make_sound(snapshot)) is not None:
            if rolls == 0:
                raise db.damaged(log)
            repair.suspect(data / LOG_NAME)
            on_repair(rolls)
        os.utime(snapshot, (0, 0))
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w") as archive:  # type: ignore[call-overload]
            archive.writestr(zipfile.ZipInfo(MANIFEST_NAME), json.dumps({"version": VERSION}))
            yield from _add(archive, pipe, snapshot, LOG_NAME)
            for path in _other_files(data):
                with suppress(FileNotFoundError):  # A picture given up or erased meanwhile.
                    yield from _add(archive, pipe, path, path.relative_to(data).as_posix())
        yield pipe.drain()


def make_sound(copy: Path) -> int | None:
    """Check a copy of the log, and repair it in place if it is damaged. Returns the rolls that a repair saved."""
    try:
        with db.plain_errors(copy), closing(db.open_to_read(copy)) as database:
            db.verify(database, copy)
    except DamagedLogError:
        with db.plain_errors(copy), repair.replacing(copy) as database:
            return repair.salvage_into(database, copy, PictureStore(copy.parent).newest())
    return None


def _copy_log(log: Path, snapshot: Path) -> None:
    if not log.exists():
        db.create(snapshot)
        return
    try:
        with db.plain_errors(log), closing(db.open_to_read(log)) as database, closing(db.connect(snapshot)) as copy:
            database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
    except DamagedLogError:  # SQLite cannot even copy it, but its rows may still be saved.
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(db.companion(log, suffix), db.companion(snapshot, suffix))


def _room_for_snapshot(data: Path, log: Path) -> Path | None:
    """Beside the log if it fits with room to spare, since a Pi's temporary folder may be memory."""
    size = sum(file.stat().st_size for file in (log, db.companion(log, "-wal")) if file.exists())
    return data if os.access(data, os.W_OK) and shutil.disk_usage(data).free > 3 * size else None


def _other_files(data: Path) -> Iterator[Path]:
    for path in sorted(data.iterdir()):
        if belongs_in_backup(path.name) and path.name not in (LOG_NAME, MANIFEST_NAME):
            # Unlike `rglob`, this does not remember every path.
            inside = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
            files = filter(Path.is_file, inside if path.is_dir() else [path])
            yield from (file for file in files if _is_portable(file.relative_to(data).as_posix()))


def _is_portable(name: str) -> bool:
    """A stray file whose name `restore` would refuse must not spoil the backup."""
    return name.isprintable() and "\\" not in name


def _add(archive: zipfile.ZipFile, pipe: "_Pipe", path: Path, name: str) -> Iterator[bytes]:
    member = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
    member.compress_type = zipfile.ZIP_STORED if path.suffix == ".jpg" else zipfile.ZIP_DEFLATED
    with path.open("rb") as source, archive.open(member, "w") as target:
        while chunk := source.read(CHUNK_BYTES):
            target.write(chunk)
            yield pipe.drain()


class _Pipe:
    """A file that `zipfile` writes into, and that is emptied as it goes."""

    def __init__(self) -> None:
        self._content = bytearray()

    def write(self, content: bytes) -> int:
        self._content += content
        return len(content)

    def flush(self) -> None:
        """`zipfile` calls this; only `drain` passes anything on."""

    def drain(self) -> bytes:
        content = bytes(self._content)
        self._content.clear()
        return content
