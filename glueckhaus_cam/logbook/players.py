"""Players' names. Entries name a player by id, and each event has its own copy of the name, to be erased alone."""

from collections.abc import Iterable

from glueckhaus_cam.logbook.database import Database, next_id, scalar

CURRENT_EVENT = "(SELECT max(id) FROM events)"
HAS_ROLLS = """EXISTS (
    SELECT 1 FROM rolls INDEXED BY rolls_by_player WHERE rolls.player = names.player AND rolls.event = names.event
    AND rolls.id >= (SELECT first_entry FROM events WHERE id = names.event)
)"""


def player_id(database: Database, name: str) -> int:
    """One id a name and event, so that a player's rolls can be followed from game to game."""
    known = scalar(database, f"SELECT player FROM names WHERE name = ? AND event = {CURRENT_EVENT}", name)
    insert = f"INSERT INTO names VALUES (?, {CURRENT_EVENT}, ?, ?) RETURNING player"
    return int(known or scalar(database, insert, new := next_id(database, "names"), new, name))


def latest_name(database: Database, player: int) -> str:
    return shown_name(player, scalar(database, "SELECT name FROM names WHERE player = ? ORDER BY event DESC", player))


def name_in(database: Database, event: int, player: int) -> str:
    return shown_name(player, scalar(database, "SELECT name FROM names WHERE player = ? AND event = ?", player, event))


def selected_name(database: Database, player: int, event: int | None) -> str:
    """The name by which a player's rolls are selected. Empty if it was erased."""
    query = "SELECT name FROM names WHERE player = ? ORDER BY event IS ? DESC, name != '' DESC, event DESC"
    return str(scalar(database, query, player, event) or "")


def shown_name(player: int, name: str | None) -> str:
    return name or f"Player {player}"


def carry_into(database: Database, event: int, players: Iterable[int]) -> None:
    """Give an event its own copy of the names of players who came from an earlier one."""
    copy = """
        INSERT INTO names (event, player, name)
        SELECT :event, player, name FROM (SELECT * FROM names WHERE player = :player ORDER BY event DESC LIMIT 1)
        WHERE event < :event
    """
    database.executemany(copy, [{"event": event, "player": player} for player in players])


def throwers(database: Database, event: int | None, chosen: int | None, limit: int) -> dict[int, str]:
    """The latest players who threw in an event, or in any. Each name is listed once, with the chosen or newest id."""
    scope = "event = :event" if event else "1"
    query = f"SELECT player, name FROM names WHERE {scope} AND {HAS_ROLLS} ORDER BY event DESC, id DESC LIMIT :limit"
    rows = database.execute(query, {"event": event, "limit": limit}).fetchall()
    by_name = {shown_name(player, name): player for player, name in reversed(rows)}
    if chosen is not None:
        by_name[shown_name(chosen, selected_name(database, chosen, event))] = chosen
    return {by_name[name]: name for name in sorted(by_name, key=str.lower)}
