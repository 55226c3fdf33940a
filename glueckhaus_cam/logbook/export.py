"""Rolls as CSV, JSON and a table for the terminal. Each is made line by line, however long the log is."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from glueckhaus_cam.logbook.rolls import Faces, LoggedRoll

BYTE_ORDER_MARK = "\ufeff"  # Tells Excel that this is UTF-8.
CSV_HEADINGS = (
    "id", "time", "time_certain", "event", "game", "rules", "player", "die1", "die2", "total", "action", "coins",
    "status", "source", "confidence", "delay", "doubt", "corrected_from", "review", "true_faces", "note", "say",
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
    for roll in rolls:
        yield _csv_line([_as_text(cell) if isinstance(cell, str) else cell for cell in _cells(roll)])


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
    }


def _cells(roll: LoggedRoll) -> list[object]:
    die1, die2 = roll.faces if len(roll.faces) == 2 else (None, None)
    cells = _record(roll) | {
        "time": f"{roll.time:%Y-%m-%d %H:%M:%S}",
        "time_certain": "yes" if roll.time_certain else "no",
        "die1": die1,
        "die2": die2,
        "total": roll.total if die1 else None,
        "corrected_from": " then ".join(map(_sum, roll.earlier_faces)),
        "true_faces": _sum(roll.true_faces),
    }
    return [cells[heading] for heading in CSV_HEADINGS]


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
