"""Rolls as CSV, JSON and a table for the terminal. Each is made line by line, however long the log is."""

import csv
import heapq
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from glueckhaus_cam.logbook.games import GameResult
from glueckhaus_cam.logbook.incidents import Incident
from glueckhaus_cam.logbook.rolls import Faces, LoggedRoll

BYTE_ORDER_MARK = "\ufeff"  # Tells Excel that this is UTF-8.
CSV_HEADINGS = (
    "id", "time", "time_certain", "event", "game", "rules", "player", "die1", "die2", "total", "action", "coins",
    "status", "source", "confidence", "delay", "doubt", "corrected_from", "review", "true_faces", "note", "say",
    "counted_die1", "counted_die2", "counted_total", "new_sitting", "purse", "won", "what", "part", "seconds", "detail",
)  # fmt: skip
FORMULA_STARTS = ("=", "+", "-", "@")
TABLE_LINE = "{:>7}  {:<20}  {:>4}  {}  {:<5}  {:>5}  {:<6}  {:>5}  {:<9}  {}"
PLAYER_COLUMNS = 14


def json_lines(rolls: Iterable[LoggedRoll]) -> Iterator[str]:
    return (json.dumps(_record(roll)) + "\n" for roll in rolls)


def json_array(rolls: Iterable[LoggedRoll]) -> Iterator[str]:
    yield "["
    for index, roll in enumerate(rolls):
        yield (",\n" if index else "\n") + json.dumps(_record(roll))
    yield "\n]\n"


def csv_lines(rolls: Iterable[LoggedRoll]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + _csv_line(CSV_HEADINGS)
    yield from (_csv_row(_roll_cells(roll)) for roll in rolls)


def event_csv_lines(
    event: str, rolls: Iterable[LoggedRoll], incidents: Iterable[Incident], games: Iterable[GameResult]
) -> Iterator[str]:
    """All that an event's report counts: throws, stops and slips in their order, then each game's result."""
    yield BYTE_ORDER_MARK + _csv_line(CSV_HEADINGS)
    rows = heapq.merge(map(_roll_cells, rolls), map(_incident_cells, incidents), key=lambda cells: cells["id"])
    yield from (_csv_row(cells | {"event": event}) for cells in rows)
    for game in games:
        cells = _time_cells(game) | {"event": event, "game": game.id, "rules": game.rules, "status": "result"}
        for player in game.players:
            yield _csv_row(cells | {"player": player.name, "purse": player.purse, "won": _yes(player.won)})


def table_lines(rolls: Iterable[LoggedRoll]) -> Iterator[str]:
    headings = ("Roll", "Time", "Game", "Player".ljust(PLAYER_COLUMNS), "Dice", "Total", "Action", "Coins", "Source")
    any_rolls = any_uncertain = False
    for roll in rolls:
        if not any_rolls:
            yield TABLE_LINE.format(*headings, "Remarks") + "\n"
        any_rolls, any_uncertain = True, any_uncertain or not roll.time_certain
        yield _table_line(roll)
    if any_uncertain:
        yield "? marks a time from the machine's own clock, which no staff sign-in has confirmed.\n"
    if not any_rolls:
        yield "No rolls yet.\n"


def _record(roll: LoggedRoll) -> dict[str, Any]:
    return {
        "id": roll.id,
        "time": roll.time.isoformat(),
        "time_certain": roll.time_certain,
        "event": roll.event,
        "game": roll.game,
        "rules": roll.rules,
        "player": roll.player,
        "faces": roll.faces,
        "total": roll.total,
        "action": roll.action,
        "coins": roll.coins,
        "status": roll.status,
        "source": roll.source,
        "confidence": _rounded(roll.confidence),
        "delay": _rounded(roll.delay),
        "doubt": roll.doubt,
        "corrected_from": roll.earlier_faces,
        "review": roll.verdict,
        "true_faces": roll.true_faces or None,
        "note": roll.note or None,
        "say": roll.say,
        "counted_faces": roll.counted_faces or None,
        "counted_total": sum(roll.counted_faces) or None,
        "new_sitting": roll.opens_sitting,
    }


def _roll_cells(roll: LoggedRoll) -> dict[str, Any]:
    die1, die2 = roll.faces if len(roll.faces) == 2 else (None, None)
    counted_die1, counted_die2 = roll.counted_faces or (None, None)
    return {
        **_record(roll),
        **_time_cells(roll),
        "die1": die1,
        "die2": die2,
        "total": roll.total if die1 else None,
        "corrected_from": " then ".join(map(_sum, roll.earlier_faces)),
        "true_faces": _sum(roll.true_faces),
        "counted_die1": counted_die1,
        "counted_die2": counted_die2,
        "new_sitting": _yes(roll.opens_sitting),
    }


def _incident_cells(incident: Incident) -> dict[str, Any]:
    return _time_cells(incident) | {
        "id": incident.id,
        "game": incident.game or None,
        "status": "stop" if incident.is_stop else "slip",
        "what": incident.kind,
        "player": incident.player,
        "purse": incident.coins,
        "part": incident.part,
        "seconds": incident.seconds,
        "detail": incident.text,
    }


def _time_cells(row: LoggedRoll | Incident | GameResult) -> dict[str, Any]:
    return {"time": f"{row.time:%Y-%m-%d %H:%M:%S}", "time_certain": _yes(row.time_certain)}


def _yes(true: bool) -> str:
    return "yes" if true else "no"


def _csv_row(cells: dict[str, Any]) -> str:
    return _csv_line([_as_text(cell) if isinstance(cell, str) else cell for cell in map(cells.get, CSV_HEADINGS)])


def _csv_line(cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name or a note as a formula."""
    cell = _one_line(cell)
    # Where Excel splits at semicolons, what follows one starts a cell too.
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part for part in cell.split(";"))


def _table_line(roll: LoggedRoll) -> str:
    player = _one_line(roll.player or "-")
    remarks = [
        "" if roll.status == "stands" else roll.status,
        f"corrected from {_sum(roll.first_faces)}" if roll.earlier_faces else "",
        "misread" if roll.verdict == "misread" else "",
        f"really {_sum(roll.true_faces)}" if roll.true_faces else "",
    ]
    line = TABLE_LINE.format(
        roll.id,
        f"{roll.time:%Y-%m-%d %H:%M:%S}{'' if roll.time_certain else '?'}",
        roll.game,
        player + " " * (PLAYER_COLUMNS - _columns(player)),
        _sum(roll.faces),
        roll.total,
        roll.action or "-",
        "-" if roll.coins is None else roll.coins,
        roll.source,
        ", ".join(filter(None, remarks)),
    )
    return line.rstrip() + "\n"


def _one_line(text: str) -> str:
    return text if text.isprintable() else "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)


def _columns(text: str) -> int:
    """The width of text in a terminal."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _sum(faces: Faces) -> str:
    return "+".join(map(str, faces))


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)
