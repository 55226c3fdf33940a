"""Writing the log."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import derived_tables, games, players, reviews, timestamps
from glueckhaus_cam.logbook.connection import WriteConnection
from glueckhaus_cam.logbook.database import LAST_ID, Database, StorageError, scalar
from glueckhaus_cam.logbook.entries import Announcement, GameJson, GivenDice, LastRoll, from_digits, to_digits
from glueckhaus_cam.logbook.timestamps import Clock, system_clock

SITTING_GAP_SECONDS = 180  # A visitor stays about two minutes, so a longer silence means new visitors.

TABLE_KINDS = ("startup", "shutdown", "fault", "mended")  # They may come before the first game.

Columns = dict[str, Any]


class Logbook:
    """The table's writer. Each `record_` call stores one row safely on disk, or stores nothing and raises."""

    def __init__(self, data: Path, clock: Clock | None = None) -> None:
        self._clock = clock or system_clock()
        self._connection = WriteConnection(data)
        self._faults: dict[str, int] = {}  # The entry of each part that is failing now.
        self._names: dict[int, str] = {}  # As they were last given to the table.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._connection.close(failed=error is not None)

    def close(self) -> None:
        self._connection.close()

    def warnings(self) -> list[str]:
        """What staff should know about the disk and the log, in whole sentences."""
        return self._connection.warnings()

    def player_id(self, name: str) -> int:
        return self._connection.write(lambda database: players.player_id(database, name))

    def names(self, ids: Iterable[int]) -> dict[int, str]:
        wanted = list(ids)
        self._names = self._connection.read(lambda database: _latest_names(database, wanted))
        return dict(self._names)

    def state(self) -> dict[str, Any] | None:
        """The game as it was last stored."""
        return self._connection.read(lambda database: _state_before(database, LAST_ID))

    def event_id(self) -> int:
        """The open event. Nothing that was stored under an earlier one can be undone or corrected."""
        return self._connection.read(_open_event)[0]

    def last_roll(self) -> LastRoll | None:
        """Of the open event."""
        return self._connection.read(_last_roll)

    def has_command(self, command: str) -> bool:
        query = "SELECT 1 FROM entries WHERE command = ?"
        return self._connection.read(lambda database: bool(scalar(database, query, command)))

    def record_start(self, state: GameJson, rules: str, *, command: str | None = None) -> int:
        return self._append("start", command, {"detail": rules, "state": _json(state)})

    def record_change(self, what: str, state: GameJson, *, command: str | None = None) -> int:
        """The log itself knows four changes: "pause", "resume", "undo-start" and "slip-undone"."""
        kind = "undo" if what == "slip-undone" else "change"
        return self._append(kind, command, {"detail": what, "state": _json(state)})

    def record_slip(
        self,
        state: GameJson,
        squares: Mapping[int, tuple[int, int]],
        player: int | None,
        coins: int,
        command: str | None = None,
    ) -> int:
        """The board overruled the count. `squares` holds the coins counted and seen; the purse gained `coins`."""
        text = ", ".join(f"{square} held {seen}, not {had}" for square, (had, seen) in sorted(squares.items()))
        columns = {"player": player, "ruling": _json({"text": text, "coins": coins}), "state": _json(state)}
        return self._append("slip", command, columns)

    def record_startup(self) -> None:
        """Like a shutdown or a fault, it is only for the report, and is dropped if the disk does not take it."""
        with suppress(StorageError):
            self._append("startup", None, {})

    def record_shutdown(self) -> None:
        with suppress(StorageError):
            self._append("shutdown", None, {})

    def record_fault(self, part: str, problem: str | None) -> None:
        """A part fails, or with no problem, works again."""
        with suppress(StorageError):
            if problem and part not in self._faults:
                self._faults[part] = self._append("fault", None, {"detail": part, "ruling": _json({"text": problem})})
            elif not problem and part in self._faults:
                self._append("mended", None, {"target": self._faults.pop(part)})

    def record_roll(
        self,
        dice: GivenDice,
        announcement: Announcement,
        state: GameJson,
        *,
        answers: int | None = None,
        command: str | None = None,
    ) -> int:
        """`answers` is the unsure or ignored entry that this roll settles."""
        columns = _given(dice) | _ruled(announcement, state) | {"target": answers}
        return self._append("roll", command, columns, announcement.say, dice.picture)

    def record_unsure(self, dice: GivenDice, reason: str, *, command: str | None = None) -> int:
        return self._append("unsure", command, _given(dice) | {"detail": str(reason)}, picture=dice.picture)

    def record_ignored(self, dice: GivenDice, *, command: str | None = None) -> int:
        return self._append("ignored", command, _given(dice), picture=dice.picture)

    def record_undo(self, roll_id: int, state: GameJson, *, command: str | None = None) -> int:
        return self._append("undo", command, {"target": roll_id, "state": _json(state)})

    def record_correction(
        self,
        roll_id: int,
        faces: Sequence[int],
        announcement: Announcement,
        state: GameJson,
        *,
        command: str | None = None,
    ) -> int:
        columns = _ruled(announcement, state) | {"target": roll_id, "faces": to_digits(faces), "source": "typed"}
        return self._append("correction", command, columns, announcement.say)

    def _append(
        self, kind: str, command: str | None, columns: Columns, say: str | None = None, picture: bytes | None = None
    ) -> int:
        row = {"kind": kind, "command": command, "uptime": self._clock.uptime(), "wall": self._clock.wall()} | columns
        entry = self._connection.write(lambda database: self._insert(database, dict(row), say))
        self._connection.after_entry(entry, picture)
        return entry

    def _insert(self, database: Database, row: Columns, say: str | None) -> int:
        row["boot"] = timestamps.boot_id(database, self._clock)
        event, first_open = _open_event(database)
        row["target"] = _target(database, row, first_open)
        row["game"] = _game_of(database, row)
        if row["kind"] == "startup" and _last_entry(database, "kind") not in (None, "shutdown"):
            row["detail"] = "restart"
        if row["kind"] == "roll":
            row["opens"] = _opens(database, row)
        if row["kind"] in ("roll", "slip"):
            players.carry_into(database, event, {row["player"], *games.roster(json.loads(row["state"]))} - {None})
        insert = f"INSERT INTO entries ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING id"
        entry = int(scalar(database, insert, *row.values()))
        if say is not None and _latest_names(database, self._names) == self._names:  # Or one was erased just now.
            database.execute("INSERT OR REPLACE INTO words VALUES (?, ?)", (entry, say))
        if row["kind"] == "roll" and row["target"]:
            reviews.follow_answer(database, row["target"], entry, row["faces"])
        if row["kind"] == "correction":
            reviews.follow_correction(database, row["target"], row["faces"])
        for changed in (row["target"], entry):
            if changed is not None:
                derived_tables.refresh(database, changed, changed)
        return entry


def _latest_names(database: Database, ids: Iterable[int]) -> dict[int, str]:
    return {player: players.latest_name(database, player) for player in ids}


def _given(dice: GivenDice) -> Columns:
    return {
        "faces": to_digits(dice.faces),
        "source": str(dice.source),
        "confidence": None if dice.confidence is None else float(dice.confidence),
        "delay": None if dice.delay is None else float(dice.delay),
        "pictured": bool(dice.picture),
    }


def _ruled(announcement: Announcement, state: GameJson) -> Columns:
    ruling = {"action": announcement.action, "coins": announcement.coins, "lit": list(announcement.lit)}
    return {"player": announcement.player, "ruling": _json(ruling), "state": _json(state)}


def _json(value: GameJson) -> str:
    return json.dumps(dict(value), separators=(",", ":"))


def _open_event(database: Database) -> tuple[int, int]:
    """Its id, and its first entry."""
    event, first_entry = database.execute("SELECT id, first_entry FROM events ORDER BY id DESC LIMIT 1").fetchone()
    return event, first_entry


def _last_entry(database: Database, column: str) -> Any:
    return scalar(database, f"SELECT {column} FROM entries ORDER BY id DESC LIMIT 1")


def _target(database: Database, row: Columns, first_open: int) -> int | None:
    """The entry that a row changes or ends. It is never one of a closed event, which only staff may change."""
    target: int | None = row.get("target")
    newest = "SELECT id FROM incidents WHERE kind = ? ORDER BY id DESC LIMIT 1"
    if row["kind"] == "undo" and target is None:
        target = scalar(database, newest, "slip")
    elif row["kind"] == "mended":  # Each new event has continued the fault in an entry of its own.
        while continued := scalar(database, "SELECT id FROM entries WHERE target = ?", target):
            target = continued
    elif row["kind"] == "start" or row.get("detail") == "resume":
        pause = scalar(database, newest, "pause")
        target = None if scalar(database, "SELECT 1 FROM entries WHERE target = ?", pause) else pause
    if target is not None and target >= first_open:
        return target
    if row["kind"] in ("undo", "correction"):
        raise BadInputError("That belongs to an earlier event, so nothing was changed. Mark it in the log instead.")
    return None


def _game_of(database: Database, row: Columns) -> int:
    current = int(_last_entry(database, "game") or 0)
    if row.get("detail") == "undo-start":
        before = "SELECT game FROM entries WHERE id < (SELECT id FROM entries WHERE kind = 'start' AND game = ?)"
        current = scalar(database, f"{before} ORDER BY id DESC LIMIT 1", current) or current
    if row["kind"] == "start":
        return max(current, int(scalar(database, "SELECT max(game) FROM entries WHERE kind = 'start'") or 0)) + 1
    if row["kind"] in ("undo", "correction"):  # Taking back a game's last roll reopens that game.
        current = scalar(database, "SELECT game FROM entries WHERE id = ?", row["target"]) or current
    return current if row["kind"] in TABLE_KINDS else max(current, 1)


def _newest_standing(database: Database) -> Any:
    query = """
        SELECT rolls.*, boot, uptime FROM rolls JOIN entries USING (id)
        WHERE status = 'stands' AND event = (SELECT max(id) FROM events) ORDER BY rolls.id DESC LIMIT 1
    """
    return database.execute(query).fetchone()


def _opens(database: Database, row: Columns) -> bool:
    """Whether a roll is the first of its game, or in walk-up play, the first after a silence."""
    previous = _newest_standing(database)
    if previous is None or previous["game"] != row["game"]:
        return True
    idle = previous["boot"] != row["boot"] or row["uptime"] - previous["uptime"] > SITTING_GAP_SECONDS
    return bool(row["player"] is None and idle)


def _state_before(database: Database, entry: int) -> dict[str, Any] | None:
    query = "SELECT state FROM entries WHERE id < ? AND state IS NOT NULL ORDER BY id DESC LIMIT 1"
    state: dict[str, Any] | None = json.loads(scalar(database, query, entry) or "null")
    return state


def _last_roll(database: Database) -> LastRoll | None:
    roll = _newest_standing(database)
    if roll is None:
        return None
    ruling = json.loads(scalar(database, "SELECT ruling FROM entries WHERE id = ?", roll["ruled_by"]) or "{}")
    say = scalar(database, "SELECT say FROM words WHERE entry = ?", roll["ruled_by"]) or ""
    return LastRoll(
        roll["id"],
        from_digits(roll["faces"]),
        Announcement(roll["player"], roll["action"], roll["coins"], tuple(ruling.get("lit", ())), say),
        _state_before(database, roll["id"]),
    )
