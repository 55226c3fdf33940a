"""Games with a roster, as the report lists them: read from the last state that the table stored for each."""

import functools
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Row
from typing import Any

from glueckhaus_cam.logbook import players
from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.derived_tables import EVERY_DAY, EVERY_EVENT
from glueckhaus_cam.logbook.entries import GameJson, local_time

# A game that runs on into the next event has a result in each: the first shows it as that event left it.
PLAYED = """
SELECT value AS game, count AS rolls FROM tallies
WHERE event = :event AND day = :day AND measure = 'game' AND count > 0 AND value > :after
"""
LAST_STATE = """
SELECT state FROM entries INDEXED BY states_by_game WHERE game = :game AND state IS NOT NULL
AND id < coalesce((SELECT min(first_entry) FROM events WHERE id > :event), 1e18) ORDER BY id DESC LIMIT 1
"""
END_ROLL = """
SELECT event, time, utc_offset, dated, (SELECT detail FROM entries WHERE kind = 'start' AND game = rolls.game) AS rules
FROM rolls INDEXED BY rolls_by_game WHERE game = ? AND status = 'stands' AND ? IN (event, 0) ORDER BY id DESC LIMIT 1
"""


@dataclass(frozen=True)
class PlayerResult:
    name: str
    purse: int
    won: bool


@dataclass(frozen=True)
class GameResult:
    id: int
    rules: str | None
    rolls: int
    time: datetime  # Of its last roll.
    time_certain: bool
    players: tuple[PlayerResult, ...]  # Nobody has won a game that was left unfinished.


def latest(database: Database, event: int | None, day: str | None, limit: int) -> list[GameResult]:
    """The latest games in which a roll stands, oldest first."""
    scope = {"event": event or EVERY_EVENT, "day": day or EVERY_DAY, "after": 0, "limit": limit}
    rows = database.execute(f"{PLAYED} ORDER BY value DESC LIMIT :limit", scope).fetchall()
    return list(_results(database, event, rows[::-1]))


def following(database: Database, event: int, after: int, limit: int) -> list[GameResult]:
    scope = {"event": event, "day": EVERY_DAY, "after": after, "limit": limit}
    rows = database.execute(f"{PLAYED} ORDER BY value LIMIT :limit", scope).fetchall()
    return list(_results(database, event, rows))


def players_in(database: Database, event: int) -> Iterator[int]:
    """Whoever threw in an event, or was seated in a game that was played in it."""
    query = "SELECT DISTINCT game, player FROM rolls WHERE event = ? AND player IS NOT NULL"
    rows = database.execute(query, (event,)).fetchall()
    yield from (player for _, player in rows)
    for game in {game for game, _ in rows}:
        yield from roster(_last_state(database, game, event))


def players_waiting(database: Database, event: int) -> list[int]:
    """The roster of the running game, if no roll stands in it yet."""
    game = scalar(database, "SELECT game FROM entries ORDER BY id DESC LIMIT 1")
    played = database.execute(END_ROLL, (game, EVERY_EVENT)).fetchone()
    return [] if played else roster(_last_state(database, game, event))


def players_seated(database: Database, first: int, last: int) -> set[int]:
    """Whoever was on a roster between these entries, though they may never have thrown. No roll adds a player."""
    query = "SELECT state FROM entries WHERE id BETWEEN ? AND ? AND kind IN ('start', 'change') AND state IS NOT NULL"
    return {player for (state,) in database.execute(query, (first, last)) for player in roster(json.loads(state))}


def has_played(database: Database, event: int, player: int) -> bool:
    """Whether the player threw in an event, or sat at the table while another did."""
    if scalar(database, "SELECT 1 FROM rolls WHERE player = ? AND event = ? LIMIT 1", player, event):
        return True
    query = "SELECT state FROM rolls JOIN entries USING (id) WHERE event = ? AND rolls.player IS NOT NULL"
    with closing(database.execute(query, (event,))) as rows:
        return any(player in roster(json.loads(state or "{}")) for (state,) in rows)


def running(database: Database) -> Mapping[str, Any]:
    """The game as the table last stored it. Empty if there is none."""
    state = scalar(database, "SELECT state FROM entries WHERE state IS NOT NULL ORDER BY id DESC LIMIT 1")
    return _game(json.loads(state or "{}"))


def roster(state: GameJson) -> list[int]:
    game = _game(state)
    return [*(seat[0] for seat in game.get("seats", ())), *game.get("next_players", ())]


def _results(database: Database, event: int | None, played: Iterable[Row]) -> Iterator[GameResult]:
    name_in = functools.cache(functools.partial(players.name_in, database))
    for game, rolls in played:
        last = database.execute(END_ROLL, (game, event or EVERY_EVENT)).fetchone()
        stored = _game(_last_state(database, game, last["event"]))
        results = tuple(
            PlayerResult(name_in(last["event"], player), purse, player in stored.get("winners", ()))
            for player, purse, *_ in stored.get("seats", ())
        )
        yield GameResult(game, last["rules"], rolls, local_time(last), bool(last["dated"]), results)


def _last_state(database: Database, game: int, event: int) -> GameJson:
    row = database.execute(LAST_STATE, {"game": game, "event": event}).fetchone()
    state: GameJson = json.loads(row[0]) if row else {}
    return state


def _game(state: GameJson) -> Mapping[str, Any]:
    game: Mapping[str, Any] = state.get("game", state)
    return game
