"""Opening the SQLite file, and its failures in plain words."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import Any

from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.files import write_safely

VERSION = 3
LOG_NAME = "log.sqlite"
PAGE_BYTES = 4096
COMPANION_BYTES = 64_000
LOCK_WAIT_SECONDS = 20  # Within the service's watchdog time.
LAST_ID = 2**63 - 1

Database = sqlite3.Connection


class StorageError(GlueckhausError):
    """The disk did not take or give what was asked. Nothing was stored."""


class DamagedLogError(StorageError):
    """The database file is not as it was written."""


def companion(path: Path, suffix: str) -> Path:
    """One of the files that SQLite keeps beside a database: "-wal" or "-shm"."""
    return path.with_name(path.name + suffix)


def lay_out(database: Database) -> None:
    """Give an empty database the log's tables."""
    schema = resources.files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
    database.executescript(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA user_version = {VERSION}; {schema}")
    database.execute("INSERT INTO events VALUES (1, 1, '')")


def blank() -> Database:
    """An empty log in memory."""
    database = connect(":memory:")
    lay_out(database)
    return database


def create(path: Path) -> None:
    """Write an empty log in one step, so that a file without tables always means damage."""
    for suffix in ("-wal", "-shm"):  # SQLite would replay a stray one into the new file.
        companion(path, suffix).unlink(missing_ok=True)
    with closing(blank()) as database:
        write_safely(path, database.serialize())


def open_to_read(path: Path) -> Database:
    """Open a log of our format or an older one, and leave every byte of the folder as it is."""
    database = connect(f"{path.absolute().as_uri()}?{_reading_mode(path)}")
    try:
        _check_version(database, path)
    except BaseException:
        database.close()
        raise
    return database


def open_to_write(path: Path) -> Database:
    with closing(open_to_read(path)) as database:
        if is_old(database):
            raise StorageError(f"The log {path} has an older format. Restart the table, which upgrades it.")
    database = connect(f"{path.absolute().as_uri()}?mode=rw")
    try:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")  # NORMAL can lose announced rolls in a power cut.
        database.execute("PRAGMA secure_delete = ON")  # An erased name leaves the file too.
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: Database) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.commit()
    except BaseException:
        database.rollback()
        raise


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's failures into a cause and a cure. A fault in our own SQL passes through."""
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise damaged(path) from error
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from error


def damaged(path: Path) -> DamagedLogError:
    return DamagedLogError(f"The log {path} is damaged. Start the table again: it saves all that can be read.")


def verify(database: Database, path: Path) -> None:
    """Read every page of the file."""
    if scalar(database, "PRAGMA quick_check(1)") != "ok":
        raise damaged(path)


def scalar(database: Database, query: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    with closing(database.execute(query, values)) as rows:  # An open cursor would keep its lock.
        return next((row[0] for row in rows), None)


def is_old(database: Database) -> bool:
    return bool(scalar(database, "PRAGMA user_version") < VERSION)


def next_id(database: Database, table: str = "entries") -> int:
    return int(scalar(database, "SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1


def skip_ids(database: Database, table: str, used: int) -> None:
    """See that the table's next id is above `used`."""
    highest = max(used, scalar(database, "SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0)
    database.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
    database.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, highest))


def connect(address: str | Path) -> Database:
    database = sqlite3.connect(
        address, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    database.row_factory = sqlite3.Row
    return database


def _reading_mode(path: Path) -> str:
    with suppress(FileNotFoundError):
        if companion(path, "-wal").stat().st_size:
            return "mode=ro"
    # A read-only connection would leave -wal and -shm files behind, and on a full or locked card it cannot make them.
    writable = os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)
    return "mode=rw" if writable and shutil.disk_usage(path.parent).free > COMPANION_BYTES else "immutable=1"


def _check_version(database: Database, path: Path) -> None:
    version = scalar(database, "PRAGMA user_version")
    if version > VERSION:
        raise BadInputError(
            f"The log {path} is from a newer version of Glückhaus Cam (format {version}), and was left untouched. "
            "Upgrade the program, or choose another folder with --data."
        )
    if version < 1:
        raise damaged(path)


def _explain(error: sqlite3.DatabaseError, path: Path) -> StorageError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF  # Garbled text comes without a code.
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(("no such", "unsupported")):
        return damaged(path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):  # A full disk shows as either.
        return StorageError("The disk is full or failing, so nothing was stored. Free some room, or change the card.")
    if code == sqlite3.SQLITE_BUSY:
        return StorageError(f"Another program holds the log {path}, so nothing was stored. Close it, and try again.")
    return StorageError(f"Cannot use the log {path}: {error}. Check the folder's permissions, and the card.")
