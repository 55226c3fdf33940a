"""Erasing an event's names and pictures, from the log and from the copies of it that the data folder holds."""

import shutil
from contextlib import closing
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook import edits, events, games
from glueckhaus_cam.logbook.database import DamagedLogError, Database, StorageError
from glueckhaus_cam.logbook.edits import Edit
from glueckhaus_cam.logbook.events import Event
from glueckhaus_cam.logbook.picture_store import FOLDER_NAME, PictureStore
from glueckhaus_cam.logbook.recovery import copies, upgrade
from glueckhaus_cam.speech.own_words import forget_names

TABLES_WITH_NAMES = ("names", "words", "reviews", "event_details")
CHECKPOINT_TRIES = 20


def erase_everywhere(log: Path, event: Event, time: float) -> None:
    """A damaged copy is left as it is: it may hold the only trace of other rolls."""
    PictureStore(log.parent).erase(event.first_entry, event.last_entry)  # First: it makes room on a full disk.
    with closing(db.open_to_write(log)) as database:
        copies.drop_drafts(log.parent)
        _erase(database, event, time, [log.parent, *copies.folders_set_aside(log.parent)])
        for copy in filter(_is_sound, copies.logs_set_aside(log.parent)):
            _erase_in_copy(copy, database, event, time)


def damaged_copies(data: Path) -> list[str]:
    return [copy.relative_to(data).as_posix() for copy in copies.logs_set_aside(data) if not _is_sound(copy)]


def delete_damaged_copy(data: Path, name: str) -> None:
    if name in damaged_copies(data):
        copy = data / name
        if copy.name == db.LOG_NAME:
            shutil.rmtree(copy.with_name(FOLDER_NAME), ignore_errors=True)
        for suffix in ("-wal", "-shm", ""):
            db.companion(copy, suffix).unlink(missing_ok=True)


def _is_sound(copy: Path) -> bool:
    try:
        with db.plain_errors(copy), closing(db.open_to_read(copy)) as database:
            db.verify(database, copy)
    except (DamagedLogError, BadInputError):
        return False
    return True


def _erase_in_copy(copy: Path, log: Database, event: Event, time: float) -> None:
    """A copy may number its events otherwise, or be of another table, so the event is found by its entries."""
    with closing(upgrade.open_as_current(copy)) as database:
        shared = [other for other in events.newest_first(database) if copies.share_entries(log, event, database, other)]
    if shared:
        upgrade.upgrade(copy)
        with closing(db.open_to_write(copy)) as database:
            for other in shared:
                folders = [copy.parent] if copy.name == db.LOG_NAME else []  # Or the files beside it are not its own.
                for folder in folders:
                    PictureStore(folder).erase(other.first_entry, other.last_entry)
                _erase(database, other, time, folders)


def _erase(database: Database, event: Event, time: float, folders: list[Path]) -> None:
    """`folders` hold the voice's spellings of the names. Those go first: afterwards nothing says which they were."""
    with db.transaction(database):
        known = _names(database)
        _erase_names(database, event.id)
        for folder in folders:
            forget_names(folder, known - _names(database))
        _erase_texts(database, event)
        edits.record(database, Edit.ERASURE, event.id, time)
        for table in TABLES_WITH_NAMES:
            _rewrite(database, table)
    _empty_write_ahead_file(database)


def _names(database: Database) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM names WHERE name != ''").fetchall()}


def _erase_names(database: Database, event: int) -> None:
    """Another event keeps one of these names only if that player has played in it."""
    namesakes = """
        SELECT event, player FROM names
        WHERE name != '' AND name IN (SELECT name FROM names WHERE event = ?)
    """
    for other, player in database.execute(namesakes, (event,)).fetchall():
        if other == event or not games.has_played(database, other, player):
            database.execute("UPDATE names SET name = '' WHERE event = ? AND player = ?", (other, player))


def _erase_texts(database: Database, event: Event) -> None:
    """Spoken words and notes may hold names."""
    span = (event.first_entry, event.last_entry)
    said = "SELECT id FROM entries WHERE iif(kind = 'correction', target, id) BETWEEN ? AND ? AND id >= ?"
    database.execute(f"DELETE FROM words WHERE entry IN ({said})", (*span, event.first_entry))
    database.execute("UPDATE reviews SET note = '' WHERE roll BETWEEN ? AND ?", span)
    database.execute("UPDATE event_details SET helpers = '', notes = '' WHERE event = ?", (event.id,))


def _rewrite(database: Database, table: str) -> None:
    """SQLite wipes a deleted row, but not the traces that it left when it was moved between pages."""
    database.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
    database.execute(f"DELETE FROM {table}")
    database.execute(f"INSERT INTO {table} SELECT * FROM kept")
    database.execute("DROP TABLE kept")


def _empty_write_ahead_file(database: Database) -> None:
    """It still holds the names. Emptying it blocks the table, so each try waits only a moment for readers."""
    database.execute("PRAGMA busy_timeout = 200")
    if all(db.scalar(database, "PRAGMA wal_checkpoint(TRUNCATE)") for _ in range(CHECKPOINT_TRIES)):
        raise StorageError("The log is being read, so traces of the names are left. Wait for downloads, and try again.")
