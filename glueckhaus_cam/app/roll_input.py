"""Enters the rolls of `--rolls`, from a file, a pipe or a person at the terminal."""

import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from glueckhaus_cam.app.terminal import Terminal
from glueckhaus_cam.app.typed_rolls import lines_in_stream, parse_faces, rolls_in, rolls_in_file
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.rules.board import Faces
from glueckhaus_cam.table.commands import EnterRoll, Stop, Undo
from glueckhaus_cam.table.table import Table

STANDARD_INPUT = 0
PAUSE_POLL_SECONDS = 0.2
HINT = "Type each roll as two numbers, such as 3 4. Type undo to take the last one back, and quit to stop."


class RollInput:
    """It reads on a thread of its own, since a person may take for ever and the table must go on."""

    def __init__(self, name: str, terminal: Terminal) -> None:
        self._error: Exception | None = None
        self._keyboard: BinaryIO | None = None
        self._rolls: Iterator[Faces]
        if name != "-" and not _is_pipe(Path(name)):
            self._rolls = rolls_in_file(Path(name), terminal.note)
            return
        stream = _open_stream(name)
        self._keyboard = stream if stream.isatty() else None
        self._rolls = rolls_in(lines_in_stream(stream), "the rolls" if name == "-" else name, terminal.note)

    def start(self, table: Table) -> None:
        threading.Thread(target=self._run, args=(table,), name="roll input", daemon=True).start()

    def check(self) -> None:
        if self._error is not None:
            raise self._error

    def _run(self, table: Table) -> None:
        try:
            if self._keyboard is not None:
                self._converse(table, self._keyboard)
                return
            for faces in self._rolls:
                while table.state.paused:
                    time.sleep(PAUSE_POLL_SECONDS)
                table.submit(EnterRoll(faces)).result()
        except Exception as error:  # Raised again on the main thread, which owns the exit status.
            self._error = error
        finally:
            table.submit(Stop())

    def _converse(self, table: Table, keyboard: BinaryIO) -> None:
        click.echo(HINT, err=True)
        for line in _prompted(lines_in_stream(keyboard)):
            if line in ("quit", "exit", "q"):
                return
            try:
                table.submit(Undo() if line == "undo" else EnterRoll(parse_faces(line))).result()
            except GlueckhausError as error:
                click.echo(str(error), err=True)


def _prompted(lines: Iterator[str]) -> Iterator[str]:
    while True:
        click.echo("Roll: ", nl=False, err=True)
        if (line := next(lines, None)) is None:
            return
        if line.strip():
            yield line.strip().lower()


def _is_pipe(path: Path) -> bool:
    try:
        return path.is_fifo()
    except OSError:
        return False


def _open_stream(name: str) -> BinaryIO:
    """Unbuffered: a thread that waits inside a buffer would hold its lock while Python exits."""
    try:
        return open(STANDARD_INPUT if name == "-" else name, "rb", buffering=0, closefd=name != "-")
    except OSError as error:
        raise BadInputError(f"Cannot read the rolls from {name}: {error.strerror}. Give a file or a pipe.") from error
