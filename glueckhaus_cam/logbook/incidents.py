"""What happened between the rolls: the table's stops, and slips on the wooden board."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.entries import local_time
from glueckhaus_cam.logbook.players import shown_name

SELECT = "SELECT incidents.*, name FROM incidents {index} LEFT JOIN names USING (event, player)"

CONTINUE = """
INSERT INTO entries (kind, game, boot, uptime, wall, target, detail, ruling)
SELECT entry.kind, (SELECT game FROM entries ORDER BY id DESC LIMIT 1), ?, ?, ?, entry.id, detail, ruling
FROM incidents JOIN entries AS entry USING (id)
WHERE id >= ? AND id < ? AND (incidents.kind = 'fault' AND id > ? OR id = ?)
AND NOT EXISTS (SELECT 1 FROM entries WHERE target = entry.id)
"""


@dataclass(frozen=True)
class Incident:
    id: int
    kind: str  # "pause", "fault", "shutdown", "startup", "restart" (with no shutdown before it), "slip", "undone slip".
    time: datetime
    time_certain: bool
    game: int
    part: str | None  # The device that failed.
    text: str | None  # A fault's message, or the squares of a slip.
    seconds: int | None  # How long a pause or a fault lasted, if it ended before the machine was switched off.
    player: str | None  # Who slipped.
    coins: int | None  # What that purse gained.

    @property
    def is_stop(self) -> bool:
        return not self.kind.endswith("slip")


def latest_stops(database: Database, event: int | None, day: str | None, limit: int) -> list[Incident]:
    """Oldest first."""
    index = "INDEXED BY incidents_by_day" if day else ""
    scope = {"incidents.event": event, "day": day}
    given = {column: value for column, value in scope.items() if value}
    conditions = " AND ".join(["kind NOT LIKE '%slip'", *(f"{column} = ?" for column in given)])
    query = f"{SELECT.format(index=index)} WHERE {conditions} ORDER BY incidents.id DESC LIMIT ?"
    return [_incident(row) for row in reversed(database.execute(query, (*given.values(), limit)).fetchall())]


def following(database: Database, event: int, after: int, limit: int) -> list[Incident]:
    conditions = "incidents.event = ? AND incidents.id > ?"
    query = f"{SELECT.format(index='')} WHERE {conditions} ORDER BY incidents.id LIMIT ?"
    return [_incident(row) for row in database.execute(query, (event, after, limit)).fetchall()]


def continue_in_new_event(database: Database, old: range, boot: int, uptime: float, wall: float) -> None:
    """End the faults and the pause that last as an event closes, and begin them again, so that both reports list them.

    `old` holds the ids of the entries of the event that closes.
    """
    started = scalar(database, "SELECT max(id) FROM incidents WHERE kind IN ('startup', 'restart')") or 0
    paused = scalar(database, "SELECT max(id) FROM incidents WHERE kind = 'pause'")
    database.execute(CONTINUE, (boot, uptime, wall, old.start, old.stop, started, paused))


def _incident(row: sqlite3.Row) -> Incident:
    return Incident(
        id=row["id"],
        kind=row["kind"],
        time=local_time(row),
        time_certain=bool(row["dated"]),
        game=row["game"],
        part=row["part"],
        text=row["text"],
        seconds=row["seconds"],
        player=None if row["player"] is None else shown_name(row["player"], row["name"]),
        coins=row["coins"],
    )
