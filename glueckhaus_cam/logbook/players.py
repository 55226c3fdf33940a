"""Players' names, kept apart from the entries that name them by id."""

from glueckhaus_cam.logbook.database import LAST_ID, Database, next_entry, scalar
from glueckhaus_cam.logbook.events import Event

TOOK_PART = """(
    first_entry BETWEEN :first AND :last
    OR EXISTS (SELECT 1 FROM rolls WHERE player = players.id AND id BETWEEN :first AND :last)
)"""


def player_id(database: Database, name: str) -> int:
    """One id a name and event, so that a player's rolls can be followed from game to game."""
    known = scalar(
        database,
        "SELECT id FROM players WHERE name = ? AND first_entry >= (SELECT max(first_entry) FROM events)",
        name,
    )
    insert = "INSERT INTO players (name, first_entry) VALUES (?, ?) RETURNING id"
    return int(known or scalar(database, insert, name, next_entry(database)))


def name_of(database: Database, player: int) -> str:
    return shown_name(player, scalar(database, "SELECT name FROM players WHERE id = ?", player))


def of_event(database: Database, event: Event | None, limit: int) -> dict[int, str]:
    """The latest players to join or throw in an event, by name."""
    first, last = (event.first_entry, event.last_entry) if event else (0, LAST_ID)
    query = f"SELECT id, name FROM players WHERE {TOOK_PART} ORDER BY id DESC LIMIT :limit"
    rows = database.execute(query, {"first": first, "last": last, "limit": limit}).fetchall()
    return dict(sorted(((player, shown_name(player, name)) for player, name in rows), key=lambda pair: pair[1].lower()))


def erase_names(database: Database, event: Event) -> None:
    """Spoken words and notes go too, since they may hold names. The rolls stay."""
    span = {"first": event.first_entry, "last": event.last_entry}
    database.execute(f"UPDATE players SET name = '' WHERE {TOOK_PART}", span)
    database.execute("DELETE FROM words WHERE entry BETWEEN :first AND :last", span)
    database.execute("UPDATE reviews SET note = '' WHERE roll BETWEEN :first AND :last", span)


def shown_name(player: int, name: str | None) -> str:
    return name or f"Player {player}"
