"""Bringing a log of an older format up to today's."""

from contextlib import closing
from pathlib import Path

from glueckhaus_cam.files import sync_folder
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import Database, companion
from glueckhaus_cam.logbook.recovery import rebuild, repair

OLD_SUFFIX = ".before-upgrade"


def open_as_current(path: Path) -> Database:
    """Open a log to read. An old one is left as it is, and a temporary copy of it is upgraded."""
    database = db.open_to_read(path)
    if not db.is_old(database):
        return database
    with closing(database):
        rebuild.upgrade(database, copy := db.connect(""))
    return copy


def upgrade(path: Path, keep_old: bool = False) -> bool:
    """Returns whether the log was old. A power cut leaves the old log or the new, whole."""
    with closing(db.open_to_read(path)) as old:
        if not db.is_old(old):
            return False
        db.verify(old, path)
    with repair.replacing(path) as database:
        with closing(db.connect(path)) as old:
            rebuild.upgrade(old, database)
            old.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The rows that a power cut left beside the file go into it.
        if keep_old:
            drop_old(path)
            repair.link(path, companion(path, OLD_SUFFIX))
    return True


def undo(path: Path) -> None:
    """Put the old log back. No connection may be open."""
    for suffix in ("-wal", "-shm"):
        companion(path, suffix).unlink(missing_ok=True)
    companion(path, OLD_SUFFIX).replace(path)
    sync_folder(path.parent)


def drop_old(path: Path) -> None:
    companion(path, OLD_SUFFIX).unlink(missing_ok=True)
