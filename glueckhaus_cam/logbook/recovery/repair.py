"""Finding damage, setting the damaged log aside, and saving what can be read."""

import contextlib
import io
import itertools
import os
import shutil
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.files import sync_folder
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import Database, blank, companion, lay_out, scalar, skip_ids
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery.salvage import DamagedFile, Value

# A smaller log is checked whole at every start. A larger one would slow the start, so it waits for a sign of damage.
ALWAYS_CHECKED_BYTES = 8_000_000
SAVED_TABLES = ("entries", "words", "players", "boots", "events", "reviews")
PYTHON_TYPES = {"INTEGER": int, "REAL": int | float, "TEXT": str}


@dataclass(frozen=True)
class Repair:
    aside: Path
    rolls: int


def suspect(path: Path) -> None:
    """Have the next start read the whole file."""
    with contextlib.suppress(OSError):
        _suspicion(path).touch()


def needs_check(path: Path) -> bool:
    return path.stat().st_size <= ALWAYS_CHECKED_BYTES or _suspicion(path).exists()


def clear_suspicion(path: Path) -> None:
    _suspicion(path).unlink(missing_ok=True)


def repair(path: Path) -> Repair:
    """Replace the log with all that can be read of it. A power cut at any step loses nothing more."""
    suspect(path)  # If the watchdog cuts a long repair short, the next start does it before any roll.
    draft = path.with_name(f".{path.name}.repairing")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON")
        lay_out(database)
        database.execute("BEGIN")
        _save_rows(path, database)
        _reserve_ids(database, PictureStore(path.parent))
        derived_tables.refresh(database, 1)
        database.commit()
        rolls = scalar(database, "SELECT count(*) FROM rolls WHERE status = 'stands'")
    aside = _keep_aside(path)
    draft.replace(_repaired(path))
    sync_folder(path.parent)
    finish_repair(path)
    return Repair(aside, rolls)


def finish_repair(path: Path) -> None:
    """Put a repaired log in place, if one is waiting."""
    if _repaired(path).exists():
        for suffix in ("-wal", "-shm"):
            companion(path, suffix).unlink(missing_ok=True)
        sync_folder(path.parent)
        _repaired(path).replace(path)
        sync_folder(path.parent)


def _save_rows(path: Path, database: Database) -> None:
    with closing(blank()) as model:
        tables = {name: model.execute(f"PRAGMA table_info({name})").fetchall() for name in SAVED_TABLES}
    with ExitStack() as files:
        wal = companion(path, "-wal")
        newer = files.enter_context(wal.open("rb")) if wal.exists() else io.BytesIO()
        for rowid, values in DamagedFile(files.enter_context(path.open("rb")), newer).rows():
            table = next((name for name, columns in tables.items() if _fits(values, columns)), None)
            if table:
                insert = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})"
                with contextlib.suppress(sqlite3.IntegrityError):  # The table's own checks find it garbled.
                    database.execute(insert, (rowid, *values[1:]))
    database.execute("UPDATE events SET first_entry = 1 WHERE id = 1")


def _fits(values: list[Value], columns: list[sqlite3.Row]) -> bool:
    """A page does not name its table, so a row is matched by its column types, which differ for every table."""
    if len(values) != len(columns) or values[0] is not None:  # The rowid stands in for the first column.
        return False
    return all(
        not column["notnull"] if value is None else isinstance(value, PYTHON_TYPES[column["type"]])
        for value, column in zip(values[1:], columns[1:], strict=True)
    )


def _reserve_ids(database: Database, pictures: PictureStore) -> None:
    """What survives may still point at a lost row, so a lost id is never given out again."""
    used = scalar(database, "SELECT max(entry) FROM words"), scalar(database, "SELECT max(roll) FROM reviews")
    skip_ids(database, "entries", max(pictures.newest(), *(highest or 0 for highest in used)))
    skip_ids(database, "boots", scalar(database, "SELECT max(boot) FROM entries") or 0)
    skip_ids(database, "players", scalar(database, "SELECT max(player) FROM entries") or 0)


def _keep_aside(path: Path) -> Path:
    """Give the damaged files a second name. They keep the first until the repaired log takes it."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("", "-wal"):
        if companion(path, suffix).exists():
            try:
                os.link(companion(path, suffix), companion(aside, suffix))
            except OSError:  # A memory stick's file system has no links.
                shutil.copyfile(companion(path, suffix), companion(aside, suffix))
    return aside


def _suspicion(path: Path) -> Path:
    return path.with_name(f".{path.name}.suspect")


def _repaired(path: Path) -> Path:
    return path.with_name(f".{path.name}.repaired")
