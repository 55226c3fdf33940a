"""Finding damage, setting the damaged log aside, and saving what can be read."""

import io
import itertools
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.files import sync_folder
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import Database, companion, scalar
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import rebuild
from glueckhaus_cam.logbook.recovery.salvage import DamagedFile, Value

# A smaller log is checked whole at every start. A larger one would slow the start, so it waits for a sign of damage.
ALWAYS_CHECKED_BYTES = 8_000_000
PYTHON_TYPES = {"INTEGER": int, "REAL": int | float, "TEXT": str}


@dataclass(frozen=True)
class Repair:
    aside: Path
    rolls: int


def suspect(path: Path) -> None:
    """Have the next start read the whole file."""
    with suppress(OSError):
        _suspicion(path).touch()


def needs_check(path: Path) -> bool:
    return path.stat().st_size <= ALWAYS_CHECKED_BYTES or _suspicion(path).exists()


def clear_suspicion(path: Path) -> None:
    _suspicion(path).unlink(missing_ok=True)


def repair(path: Path) -> Repair:
    """Replace the log with all that can be read of it. A power cut at any step loses nothing more."""
    suspect(path)  # If the watchdog cuts a long repair short, the next start does it before any roll.
    with replacing(path) as database:
        rolls = salvage_into(database, path, PictureStore(path.parent).newest())
        aside = _keep_aside(path)
    return Repair(aside, rolls)


def salvage_into(database: Database, path: Path, ids_used: int) -> int:
    """Fill an empty database from a damaged file of any format. Returns the number of rolls that stand."""
    rebuild.prepare(database)
    tables = {name: database.execute(f"PRAGMA table_info({name})").fetchall() for name in rebuild.SOURCE_TABLES}
    tables["listed"] = database.execute("PRAGMA table_info(rolls)").fetchall()
    rebuild.rebuild(database, _readable_rows(path, tables), ids_used)
    return int(scalar(database, "SELECT count(*) FROM rolls WHERE status = 'stands'"))


@contextmanager
def replacing(path: Path) -> Iterator[Database]:
    """An empty database, which takes the log's place once it is filled."""
    draft = path.with_name(f".{path.name}.repairing")
    draft.unlink(missing_ok=True)
    try:
        with closing(db.connect(draft)) as database:
            yield database
        draft.replace(_repaired(path))
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)
    finish_repair(path)


def newest(path: Path) -> Path:
    """The file to read: a power cut may have come between filling a new log and putting it in place."""
    return _repaired(path) if _repaired(path).exists() else path


def link(path: Path, second_name: Path) -> None:
    try:
        os.link(path, second_name)
    except OSError:  # A memory stick's file system has no links.
        shutil.copyfile(path, second_name)


def finish_repair(path: Path) -> None:
    """Put a repaired log in place, if one is waiting."""
    if _repaired(path).exists():
        for suffix in ("-wal", "-shm"):
            companion(path, suffix).unlink(missing_ok=True)
        sync_folder(path.parent)
        _repaired(path).replace(path)
        sync_folder(path.parent)


def _readable_rows(path: Path, tables: dict[str, list[sqlite3.Row]]) -> Iterator[rebuild.Row]:
    with ExitStack() as files:
        wal = companion(path, "-wal")
        newer = files.enter_context(wal.open("rb")) if wal.exists() else io.BytesIO()
        for rowid, values in DamagedFile(files.enter_context(path.open("rb")), newer).rows():
            if table := next((name for name, columns in tables.items() if _fits(values, columns)), None):
                yield table, (rowid, *values[1:])


def _fits(values: list[Value], columns: list[sqlite3.Row]) -> bool:
    """A page does not name its table, so a row is matched by its column types, which differ for every table."""
    if len(values) != len(columns) or values[0] is not None:  # The rowid stands in for the first column.
        return False
    return all(
        not column["notnull"] if value is None else isinstance(value, PYTHON_TYPES[column["type"]])
        for value, column in zip(values[1:], columns[1:], strict=True)
    )


def _keep_aside(path: Path) -> Path:
    """Give the damaged files a second name. They keep the first until the repaired log takes it."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("", "-wal"):
        if companion(path, suffix).exists():
            link(companion(path, suffix), companion(aside, suffix))
    return aside


def _suspicion(path: Path) -> Path:
    return path.with_name(f".{path.name}.suspect")


def _repaired(path: Path) -> Path:
    return path.with_name(f".{path.name}.repaired")
