"""What `play` prints: JSON Lines, a drawn board on a terminal, or plain lines for a file or the journal."""

import io
import itertools
import json
import os
import sys
import textwrap
import threading

import click

from glueckhaus_cam.rules.board import FOUR, KING, LAYOUT, PIG, WEDDING
from glueckhaus_cam.table.state import Json, TableState

SQUARE_WIDTH = 14
BOARD_WIDTH = 3 * SQUARE_WIDTH + 2  # With a QR code beside it, it fits 80 columns.
TEXT_WIDTH = 78
TITLES = {KING: "King", PIG: "Pig"}
CLEAR_SCREEN = "\x1b[H\x1b[J"


class Terminal:
    def __init__(self, as_json: bool, redraw: bool) -> None:
        self.gone = False  # Whoever read our output has closed it.
        self._as_json = as_json
        self._draws = not as_json and sys.stdout.isatty()
        self._redraws = self._draws and redraw and os.environ.get("TERM") != "dumb"
        self._notes: list[str] = []
        self._qr_code: list[str] = []
        self._lock = threading.Lock()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")

    def note(self, text: str) -> None:
        self._notes.append(text)
        self._print({"event": "note", "text": text}, text)

    def show_pages(self, address: str, port: int, pin: str | None, qr_code: str) -> None:
        lines = [f"Table display: {address}", f"Staff pages:   {address}staff" + (f"  PIN {pin}" if pin else "")]
        self._notes += lines
        self._qr_code = qr_code.splitlines()
        self._print({"event": "pages", "address": address, "port": port, "pin": pin}, "\n".join([*lines, qr_code]))

    def report(self, line: Json, state: TableState) -> None:
        if self._as_json:
            self._print(line, "")
        elif self._redraws:
            self._print(line, CLEAR_SCREEN + "\n".join(self._screen(line, state)))
        elif "board" in line and self._draws:
            self._print(line, "\n".join(["", *drawing(state), "", *_wrapped(sentence(line))]))
        elif line["event"] != "end":  # The cue has named the winners.
            self._print(line, "\n".join([sentence(line), *([f"    {one_line(state)}"] if "board" in line else [])]))

    def _screen(self, line: Json, state: TableState) -> list[str]:
        columns = itertools.zip_longest(drawing(state), self._qr_code, fillvalue="")
        table = [left + " " * (BOARD_WIDTH - len(click.unstyle(left))) + right for left, right in columns]
        latest = sentence(line) if line["event"] not in ("end", "health") else state.cue.text if state.cue else ""
        problems = [click.style(problem, fg="red") for problem in state.health.values() if problem]
        return [*self._notes, "", *table, "", *(click.style(row, bold=True) for row in _wrapped(latest)), *problems]

    def _print(self, line: Json, text: str) -> None:
        try:
            with self._lock:
                click.echo(json.dumps(line) if self._as_json else text)
        except OSError:
            self.gone = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the last flush would complain.


def sentence(line: Json) -> str:
    """One reported line, for a person."""
    match line["event"]:
        case "roll" | "correction":
            thrower = f"{line['player']} threw" if line["player"] else "Thrown:"
            return f"{thrower} {_sum(line['faces'])}. {line['say']}"
        case "ignored":
            return f"{_sum(line['faces'])} came too soon after the last throw, and is ignored. Again counts it."
        case "health":
            return str(line["problem"] or f"Working again: {line['part']}.")
        case "refused":
            return f"{line['say']} {line['problem']}"
    return str(line["say"])


def one_line(state: TableState) -> str:
    board = ", ".join(f"{coins} on {square}" for square, coins in state.game.board.items()) or "empty"
    purses = ", ".join(f"{name} {purse}" for name, purse, _ in _purses(state))
    return f"Board: {board}." + (f" Purses: {purses}." if purses else "")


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


def _sum(faces: list[int]) -> str:
    return " + ".join(map(str, faces))


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, TEXT_WIDTH)
