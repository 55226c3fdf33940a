"""Chooses the folder that `review` serves. A table's own log is never upgraded, repaired or replaced for it."""

import itertools
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from glueckhaus_cam.app.lock import LOCK_NAME, data_lock
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.logbook import Archive, Logbook, open_archive
from glueckhaus_cam.logbook.recovery import restore, review_folders

ENDING = "-review"

Tell = Callable[[str], None]


def folder_for_backup(backup: Path, data: Path | None, tell: Tell) -> Path:
    """The folder that holds this backup, with the marks of the same table's backups that lie beside it."""
    folder = _unpack_into(backup, data) if data else _unpack_beside(backup, backup.with_suffix(""))
    _mend(folder, tell)
    beside = folder.resolve().parent.glob("*")
    from_other_backups = [other for other in beside if _origin(other) not in (None, _origin(folder))]
    _take_marks(
        folder, [*from_other_backups, *backup.parent.glob(f"*{ENDING}*"), *folder.glob("before-restore-*")], tell
    )
    return folder


def folder_for_data(data: Path, tell: Tell) -> Path:
    """The folder itself, or a copy beside it if its log would have to be changed first."""
    archive, name = open_archive(data), data.resolve()
    if not archive.exists():
        raise BadInputError(f"There is no log in {data}. Name a backup, or the table's folder with --data.")
    folder = data
    if not archive.file.is_ready():
        with tempfile.TemporaryDirectory() as place:
            write_safely(backup := Path(place, "backup.zip"), archive.backup())
            folder = _unpack_beside(backup, name)
        tell(f"The log in {data} is of an older format or damaged. It was left as it is, and this is a copy.")
        _mend(folder, tell)
    _take_marks(folder, (other for other in name.parent.glob(f"*{ENDING}*") if other.name.startswith(name.name)), tell)
    return folder


def _unpack_beside(backup: Path, name: Path) -> Path:
    endings = itertools.chain([ENDING], (f"{ENDING}-{number}" for number in itertools.count(2)))
    folders = (name.with_name(name.name + ending) for ending in endings)
    free = next(folder for folder in folders if not Archive(folder).exists() or _holds(folder, backup))
    return _unpack_into(backup, free)


def _unpack_into(backup: Path, folder: Path) -> Path:
    if not Archive(folder).exists():
        _fill(backup, folder)
    elif not _holds(folder, backup) and not _take_same_table(backup, folder):
        raise BadInputError(f"{folder} holds another log, which was left as it is. Give an empty folder with --data.")
    return folder


def _origin(folder: Path) -> str | None:
    try:
        return restore.origin(folder)
    except OSError:  # Another user's folder.
        return None


def _holds(folder: Path, backup: Path) -> bool:
    return restore.origin(folder) == restore.fingerprint(backup)


def _fill(backup: Path, folder: Path) -> None:
    is_new = not folder.exists()
    try:
        with data_lock(folder):
            restore.restore(backup, folder)
    except BadInputError:
        if is_new:
            with suppress(OSError):
                (folder / LOCK_NAME).unlink()
                folder.rmdir()
        raise


def _take_same_table(backup: Path, folder: Path) -> bool:
    """Whether the folder came from another backup of the same table. It then holds the later of the two."""
    if restore.origin(folder) is None:
        return False
    with data_lock(folder):
        unpacked = restore.unpack(backup, folder)
        try:
            if not review_folders.continues(unpacked, folder):
                return review_folders.continues(folder, unpacked)
            restore.decide(folder)
            restore.finish_restore(folder)
            return True
        finally:
            shutil.rmtree(unpacked, ignore_errors=True)


def _mend(copy: Path, tell: Tell) -> None:
    if not Archive(copy).file.is_ready():
        with data_lock(copy), Logbook(copy) as logbook:  # It upgrades or repairs the log.
            for warning in logbook.warnings():
                tell(warning)


def _take_marks(folder: Path, others: Iterable[Path], tell: Tell) -> None:
    if marks := review_folders.take_marks(folder, others):
        tell(f"Marks taken over from this table's other backups: {marks:,}.")
