"""Restoring a backup so that a power cut at any moment leaves all of the old data or all of the new.

The backup is unpacked and checked in a hidden folder. One rename of that folder decides the restore. The files then
move in steps that can be repeated, and whoever opens the log next completes them.
"""

import hashlib
import itertools
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import sync_folder, write_safely
from glueckhaus_cam.limits import MAX_SETTINGS_BYTES
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import DamagedLogError
from glueckhaus_cam.logbook.picture_store import FOLDER_NAME
from glueckhaus_cam.logbook.recovery.backup import MANIFEST_NAME, VERSION, belongs_in_backup, make_sound
from glueckhaus_cam.logbook.recovery.copies import UNPACKING
from glueckhaus_cam.logbook.recovery.own_setup import SECRET_FILES, keep_own_setup
from glueckhaus_cam.logbook.recovery.review_folders import not_under_review
from glueckhaus_cam.settings.file import LAST_GOOD_NAME

# While the backup lies in UNPACKING, nothing is decided, and the old data stands.
CLEARING = ".restore-clearing"  # Decided: the old files are moving out.
PLACING = ".restore-placing"  # The new files are moving in.
OLD = ".restore-old"
ORIGIN = ".from-backup"  # The fingerprint of the backup that the folder was filled from.
# These belong to the old log and settings. Any other file stays, unless the backup holds one of its name.
ALWAYS_REPLACED = (FOLDER_NAME, f"{db.LOG_NAME}-wal", f"{db.LOG_NAME}-shm", f".{db.LOG_NAME}.repaired", LAST_GOOD_NAME)
OWNER_ONLY = 0o600
UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, NotImplementedError)

Progress = Callable[[float], None]


def restore(backup: Path, data: Path) -> Path | None:
    """Put a backup's files in place. Returns the folder that keeps the files they replace, if there were any.

    The caller holds the data folder's lock.
    """
    with _explained(data):
        finish_restore(data)
        unpack(backup, data)
        decide(data)
        return finish_restore(data)


def unpack(
    backup: Path, data: Path, name: str | None = None, spare_bytes: int = 0, progress: Progress = lambda share: None
) -> Path:
    """Unpack and check a backup, and change nothing yet. `name` is what its owner calls it."""
    draft = data / UNPACKING
    shutil.rmtree(draft, ignore_errors=True)
    with _explained(data):
        _unpack(backup, draft, name or str(backup), spare_bytes, progress)
        write_safely(draft / ORIGIN, fingerprint(backup).encode())
    return draft


def decide(data: Path) -> None:
    """From now on the unpacked backup is the folder's data, once the log is next opened."""
    with _explained(data), not_under_review(data):
        keep_own_setup(data / UNPACKING, data)
        _rename(data / UNPACKING, data / CLEARING)


def finish_restore(data: Path) -> Path | None:
    """Complete a restore that was decided, and drop one that was not."""
    shutil.rmtree(data / UNPACKING, ignore_errors=True)
    if (data / CLEARING).exists():
        replaced = {*ALWAYS_REPLACED, *(path.name for path in (data / CLEARING).iterdir())}
        _move_all([data / name for name in sorted(replaced) if (data / name).exists()], data / OLD)
        _rename(data / CLEARING, data / PLACING)
    if (data / PLACING).exists():
        _move_all(list((data / PLACING).iterdir()), data)
        (data / PLACING).rmdir()
    if not (data / OLD).exists():
        return None
    names = (data / f"before-restore-{number}" for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    _rename(data / OLD, kept)
    return kept


def locate(data: Path, name: str) -> Path:
    """Where a file of the data folder lies, even while a restore waits to be completed."""
    if (data / CLEARING).exists():
        return data / CLEARING / name
    return data / PLACING / name if (data / PLACING / name).exists() else data / name


def is_unfinished(data: Path) -> bool:
    return (data / CLEARING).exists() or (data / PLACING).exists()


def origin(data: Path) -> str | None:
    """The fingerprint of the backup that the folder's log came from."""
    file = locate(data, ORIGIN)
    return file.read_text("ascii", errors="replace") if file.is_file() else None


def fingerprint(backup: Path) -> str:
    with backup.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _explained(data: Path) -> Iterator[None]:
    """A restore that fails before it is decided leaves nothing behind."""
    try:
        yield
    except BaseException as error:
        shutil.rmtree(data / UNPACKING, ignore_errors=True)
        if not isinstance(error, OSError):
            raise
        raise BadInputError(
            f"Cannot restore the backup: {error.strerror} ({error.filename or data}). Check the room and permissions."
        ) from error


def _unpack(file: Path, draft: Path, backup: str, spare_bytes: int, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            _check_version(archive, backup)
            members = [member for member in archive.infolist() if _is_restored(member)]
            _check_room(spare_bytes + sum(member.file_size for member in members), draft.parent)
            for done, member in enumerate(members):
                progress(done / len(members))
                _extract(archive, member, draft / member.filename)
        _check_log(draft / db.LOG_NAME, backup)
    except (*UNREADABLE_ZIP, DamagedLogError) as error:
        raise BadInputError(
            f"{backup} is not a whole Glückhaus Cam backup, so nothing was changed. Copy or download it again."
        ) from error
    for folder, _, _ in os.walk(draft):
        sync_folder(Path(folder))


def _check_version(archive: zipfile.ZipFile, backup: str) -> None:
    with archive.open(MANIFEST_NAME) as file:
        manifest = json.loads(file.read(MAX_SETTINGS_BYTES))
    version = manifest.get("version") if isinstance(manifest, dict) else None
    if not isinstance(version, int):
        raise ValueError("The manifest has no version")
    if version > VERSION:
        raise _newer(backup)


def _is_restored(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    if path.is_absolute() or not path.parts or ".." in path.parts or "\\" in member.filename:
        raise ValueError("A file would land outside the data folder")
    if os.name == "nt" and ":" in member.filename:
        raise ValueError("A file would land on another drive")
    return not member.is_dir() and member.filename != MANIFEST_NAME and belongs_in_backup(path.parts[0])


def _check_room(needed: int, data: Path) -> None:
    free = shutil.disk_usage(data).free
    if needed > free:
        raise BadInputError(
            f"The backup needs {needed / 1e6:,.0f} MB, but {data} has {free / 1e6:,.0f} MB free, so nothing was "
            "changed. Free some room, or choose another folder with --data."
        )


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as source, path.open("wb") as target:
        if member.filename in SECRET_FILES:
            path.chmod(OWNER_ONLY)
        shutil.copyfileobj(source, target)
        target.flush()
        os.fsync(target.fileno())


def _check_log(path: Path, backup: str) -> None:
    """An old backup may hold a damaged log, which is repaired. With no roll to save, it is refused."""
    try:
        if not path.is_file() or make_sound(path) == 0:
            raise db.damaged(path)
    except BadInputError as error:
        raise _newer(backup) from error


def _newer(backup: str) -> BadInputError:
    return BadInputError(f"{backup} is from a newer version of Glückhaus Cam, so nothing was changed. Upgrade first.")


def _move_all(paths: list[Path], folder: Path) -> None:
    for path in paths:
        folder.mkdir(exist_ok=True)
        _rename(path, folder / path.name)


def _rename(source: Path, target: Path) -> None:
    source.replace(target)
    for folder in {source.parent, target.parent}:
        sync_folder(folder)
