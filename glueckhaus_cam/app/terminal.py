"""What `play` prints: JSON Lines, a drawn board on a terminal, or plain lines for a file or the journal."""

import io
import itertools
import json
import os
import sys
import textwrap
import threading
from dataclasses import dataclass

import click

from glueckhaus_cam.rules.board import FOUR, KING, LAYOUT, PIG, WEDDING
from glueckhaus_cam.table import events
from glueckhaus_cam.table.events import TableEvent
from glueckhaus_cam.table.state import TableState

SQUARE_WIDTH = 14
BOARD_WIDTH = 3 * SQUARE_WIDTH + 2  # With a QR code beside it, it fits 80 columns.
TEXT_WIDTH = 78
TITLES = {KING: "King", PIG: "Pig"}
CLEAR_SCREEN = "\x1b[H\x1b[J"


@dataclass(frozen=True)
class NoteEvent(TableEvent):
    name = "note"
    text: str


@dataclass(frozen=True)
class PagesEvent(TableEvent):
    name = "pages"
    address: str
    port: int
    pin: str | None


class Terminal:
    """Prints the table's events in the form that suits standard output."""

    def __init__(self, as_json: bool, redraw: bool, nameless: bool = False) -> None:
        """`nameless` is for the journal, where a player's name would outlast its erasure from the log."""
        self._nameless = nameless
        self.gone = False  # Whoever read our output has closed it.
        self._as_json = as_json
        self._draws = not as_json and sys.stdout.isatty()
        self._redraws = self._draws and redraw and os.environ.get("TERM") != "dumb"
        self._notes: list[str] = []
        self._page_lines: list[str] = []
        self._qr_code: list[str] = []
        self._lock = threading.Lock()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")

    def note(self, text: str) -> None:
        self._notes.append(text)
        self._print(NoteEvent(text), text)

    def show_pages(self, address: str, port: int, pin: str | None, qr_code: str) -> None:
        lines = [f"Table display: {address}", f"Staff pages:   {address}staff" + (f"  PIN {pin}" if pin else "")]
        self._notes = [note for note in self._notes if note not in self._page_lines] + lines
        self._page_lines = lines
        self._qr_code = qr_code.splitlines()
        self._print(PagesEvent(address, port, pin), "\n".join(lines if self._nameless else [*lines, qr_code]))

    def report(self, event: TableEvent, state: TableState) -> None:
        if self._as_json:
            self._print(event, "")
        elif self._nameless:
            self._print(event, _without_names(event, state))
        elif self._redraws:
            self._print(event, CLEAR_SCREEN + "\n".join(self._screen(event, state)))
        elif isinstance(event, events.GameEvent) and self._draws:
            self._print(event, "\n".join(["", *drawing(state), "", *_wrapped(sentence(event))]))
        elif not isinstance(event, events.EndEvent):  # The cue has named the winners.
            self._print(
                event,
                "\n".join(
                    [sentence(event), *([f"    {one_line(state)}"] if isinstance(event, events.GameEvent) else [])]
                ),
            )

    def _screen(self, event: TableEvent, state: TableState) -> list[str]:
        columns = itertools.zip_longest(drawing(state), self._qr_code, fillvalue="")
        table = [left + " " * (BOARD_WIDTH - len(click.unstyle(left))) + right for left, right in columns]
        latest = state.say if isinstance(event, events.EndEvent | events.HealthEvent) else sentence(event)
        problems = [click.style(problem, fg="red") for problem in state.health.values() if problem]
        return [*self._notes, "", *table, "", *(click.style(row, bold=True) for row in _wrapped(latest)), *problems]

    def _print(self, event: TableEvent, text: str) -> None:
        try:
            with self._lock:
                click.echo(json.dumps(event.as_json()) if self._as_json else text)
        except OSError:
            self.gone = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the last flush would complain.


def sentence(event: TableEvent) -> str:
    """One event, for a person."""
    match event:
        case events.RollEvent(roll):
            thrower = f"{roll.player} threw" if roll.player else "Thrown:"
            return f"{thrower} {_sum(roll.faces)}. {event.say}"
        case events.IgnoredEvent(_, faces):
            return f"{_sum(faces)} came too soon, and is ignored. Throw again, or count it on the staff page."
        case events.HealthEvent(part, problem):
            return problem or f"Working again: {part}."
        case events.RefusedEvent(say, problem):
            return f"{say} {problem}"
    return str(event.as_json()["say"])


def _without_names(event: TableEvent, state: TableState) -> str:
    if isinstance(event, events.GameEvent) and event.counts.purses is None:  # Walk-up play names nobody.
        return sentence(event)
    if isinstance(event, events.RollEvent):
        return f"{event.name}: {_sum(event.roll.faces)}. {_board_line(state)}"
    if isinstance(event, events.GameEvent | events.EndEvent):
        return f"{event.name}. {_board_line(state)}"
    return sentence(event)


def _board_line(state: TableState) -> str:
    board = ", ".join(f"{coins} on {square}" for square, coins in state.game.board.items())
    return f"Board: {board or 'empty'}."


def one_line(state: TableState) -> str:
    purses = ", ".join(f"{name} {purse}" for name, purse, _ in _purses(state))
    return _board_line(state) + (f" Purses: {purses}." if purses else "")


def drawing(state: TableState) -> list[str]:
    """The board as it is laid out, with the purses below."""
    rows = [(FOUR, *row) if row == (8,) and FOUR in state.game.rules.squares else row for row in LAYOUT]
    board = [" " * (SQUARE_WIDTH * (3 - len(row)) // 2) + "".join(_square(n, state) for n in row) for row in rows]
    purses = [f"  {name[:22]:<22} {purse:>3}  {remark}".rstrip() for name, purse, remark in _purses(state)]
    return [*board, "", *purses] if purses else board


def _square(square: int, state: TableState) -> str:
    coins = state.game.board.get(square, 0)
    content = TITLES.get(square) or ("o" * coins if coins <= 6 else f"o x {coins}")
    left, right = "><" if square in state.glow.squares else "[]"
    text = f"{left}{square:>2} {content:<7}{right}"
    return f" {click.style(text, reverse=square in state.glow.squares, bold=square == WEDDING)} "


def _purses(state: TableState) -> list[tuple[str, int, str]]:
    game = state.game
    remarks = {game.turn: "throws next"} | dict.fromkeys(game.winners, "wins")
    purses = [
        (state.names[seat.player], seat.purse, remarks.get(seat.player, "") if seat.playing else "no coins")
        for seat in game.seats
    ]
    return [*purses, ("the house", game.house, "")] if game.rules.four == "house" else purses


def _sum(faces: tuple[int, ...]) -> str:
    return " + ".join(map(str, faces))


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, TEXT_WIDTH)
