"""Players' names, kept apart from the entries that name them by id."""

from glueckhaus_cam.logbook.database import Database, next_entry, scalar

ERASED = ""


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


def shown_name(player: int, name: str | None) -> str:
    return name or f"Player {player}"
