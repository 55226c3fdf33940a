"""The copies of the log that a data folder holds, and what two logs have in common."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from glueckhaus_cam.logbook.database import LOG_NAME, Database
from glueckhaus_cam.logbook.events import Event

REVIEWS_FOLDER = "reviews"  # Backups that were opened from the pages.
SET_ASIDE_FOLDERS = ("before-restore-*", "before-upgrade", f"{REVIEWS_FOLDER}/*")
LOG = re.compile(rf"{re.escape(LOG_NAME)}(\.damaged-\d+|\.before-upgrade)?")
SNAPSHOT_PREFIX = ".backup-"
UNPACKING = ".restore-unpacking"
COMPARED_ENTRIES = 50  # A repair may have lost the first few.


def folders_set_aside(data: Path) -> Iterator[Path]:
    for folder in sorted(path for pattern in SET_ASIDE_FOLDERS for path in data.glob(pattern) if path.is_dir()):
        yield folder
        yield from folders_set_aside(folder)


def logs_set_aside(data: Path) -> list[Path]:
    paths = (path for folder in (data, *folders_set_aside(data)) for path in sorted(folder.glob(f"{LOG_NAME}*")))
    return [path for path in paths if LOG.fullmatch(path.name) and path != data / LOG_NAME]


def drop_drafts(data: Path) -> None:
    """Delete the copies of the log that interrupted backups, and restores that nobody confirmed, have left."""
    for folder in (*data.glob(f"{SNAPSHOT_PREFIX}*"), data / UNPACKING):
        shutil.rmtree(folder, ignore_errors=True)


def share_entry(log: Database, other: Database, entry: int) -> bool:
    return bool(_moments(log, entry, entry) & _moments(other, entry, entry))


def share_entries(log: Database, event: Event, other: Database, other_event: Event) -> bool:
    span = max(event.first_entry, other_event.first_entry), min(event.last_entry, other_event.last_entry)
    return bool(_moments(log, *span) & _moments(other, *span))


def _moments(log: Database, first: int, last: int) -> set[tuple[object, ...]]:
    """No two tables store the same row at the same microsecond of both their clocks."""
    query = "SELECT id, kind, uptime, wall FROM entries WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?"
    return set(map(tuple, log.execute(query, (first, last, COMPARED_ENTRIES)).fetchall()))
