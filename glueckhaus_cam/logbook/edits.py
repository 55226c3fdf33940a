"""When staff last changed each thing that they can edit, so that the later of two copies of it can be told."""

from enum import StrEnum

from glueckhaus_cam.logbook.database import Database, scalar

TICK_SECONDS = 0.001


class Edit(StrEnum):
    MARK = "mark"  # Of a roll. The others are of an event.
    NAME = "name"
    ZONE = "zone"
    DETAILS = "details"
    ERASURE = "erasure"


def record(database: Database, what: Edit, target: int, time: float) -> None:
    """An edit is later than the one that it replaces, whatever the two machines' clocks said."""
    time = max(time, time_of(database, what, target) + TICK_SECONDS)
    database.execute("INSERT OR REPLACE INTO edits VALUES (NULL, ?, ?, ?)", (what.value, target, time))


def time_of(database: Database, what: Edit, target: int) -> float:
    """0 if it was never edited."""
    return float(scalar(database, "SELECT time FROM edits WHERE what = ? AND target = ?", what.value, target) or 0)


def times(database: Database, what: Edit) -> dict[int, float]:
    return dict(database.execute("SELECT target, time FROM edits WHERE what = ?", (what.value,)).fetchall())
