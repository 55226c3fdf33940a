"""A backup: the whole data folder as one zip file, made while the table plays."""

import json
import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import LOG_NAME, PAGE_BYTES, DamagedLogError, Database, scalar
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import repair

VERSION = 1
MANIFEST_NAME = "glueckhaus-backup.json"
SNAPSHOT_PREFIX = ".backup-"
CHUNK_BYTES = 256_000

# Hidden drafts, locks, SQLite's own companions, what was set aside, and earlier backups.
LEFT_OUT = re.compile(r"\..*|.*\.lock|.*-wal|.*-shm|.*\.damaged-\d+|before-restore-\d+|session-key|.*\.zip")


def belongs_in_backup(name: str) -> bool:
    return not LEFT_OUT.fullmatch(name)


def backup_chunks(data: Path, database: Database, on_repair: Callable[[int], None]) -> Iterator[bytes]:
    """The zip file, piece by piece. The log is copied before the first piece, so a failure comes early."""
    with tempfile.TemporaryDirectory(prefix=SNAPSHOT_PREFIX, dir=_room_for_snapshot(data, database)) as folder:
        snapshot = Path(folder) / LOG_NAME
        with closing(sqlite3.connect(snapshot)) as copy:
            database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        if (rolls := make_sound(snapshot)) is not None:
            repair.suspect(data / LOG_NAME)
            on_repair(rolls)
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w") as archive:  # type: ignore[call-overload]
            archive.writestr(MANIFEST_NAME, json.dumps({"version": VERSION}))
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


def drop_snapshots(data: Path) -> None:
    """Delete the copies of the log that interrupted backups have left."""
    for folder in data.glob(f"{SNAPSHOT_PREFIX}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _room_for_snapshot(data: Path, database: Database) -> Path | None:
    """Beside the log if it fits with room to spare, since a Pi's temporary folder may be memory."""
    size = scalar(database, "PRAGMA page_count") * PAGE_BYTES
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
