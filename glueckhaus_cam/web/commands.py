"""Turns requests into the table's commands. Types are checked here; what makes sense is for the table to say."""

from collections.abc import Callable
from typing import NoReturn

from flask import abort, jsonify, make_response

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import KING, PIG, Faces, checked_faces
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.table import CommandResult, Table
from glueckhaus_cam.web.bodies import Body

ANSWER_SECONDS = 6.0  # A worn card can take seconds over one write; a page gives up after eight.
LARGEST_ID = 2**53  # JavaScript counts no further.
WORD_CHARACTERS = 100  # A command's id, or the name of a rule set or a mode.
SQUARES = {str(square): square for square in range(PIG, KING + 1)}


def submit(table: Table, command: commands.Command, body: Body) -> CommandResult:
    """A retry repeats its `id`. All that depends on the game must give the revision `seen`, but a program's roll."""
    command_id = body.text("id", WORD_CHARACTERS) if body.has("id") else None
    needs_seen = not isinstance(command, commands.AnyTimeCommand | commands.EnterRoll)
    future = table.submit(command, command_id, _row(body, "seen") if needs_seen or body.has("seen") else None)
    try:
        return future.result(ANSWER_SECONDS)
    except commands.StaleCommandError as error:
        _refuse(409, str(error), done=isinstance(error, commands.AlreadyDoneError))
    except TimeoutError:
        if future.cancel():
            abort(503, "The table did not answer in time, so nothing was changed. Try again.")
        _refuse(503, "The table is still doing this. Look at the last roll before you try again.", pending=True)


def _refuse(status: int, problem: str, **outcome: bool) -> NoReturn:
    abort(make_response(jsonify(error=problem, **outcome), status))


def faces(body: Body) -> Faces:
    return checked_faces(body.fields.get("faces"))


def players(body: Body, key: str = "players") -> tuple[str, ...]:
    return body.texts(key, limits.MAX_NAME_CHARACTERS)


def rule_set(body: Body) -> str:
    return body.text("rules", WORD_CHARACTERS)


def changes(body: Body) -> dict[str, object]:
    return body.part("changes").fields


def _name(body: Body, key: str = "name") -> str:
    return body.text(key, limits.MAX_NAME_CHARACTERS)


def _row(body: Body, key: str) -> int:
    return body.whole(key, 0, LARGEST_ID)


def _coins(body: Body, key: str) -> int:
    return body.whole(key, 0, limits.MAX_COINS)


def _lend(body: Body) -> commands.Lend:
    gift = body.has("gift") and body.flag("gift")
    return commands.Lend(_name(body, "lender"), _name(body, "borrower"), _coins(body, "coins"), gift)


def _set_coins(body: Body) -> commands.SetCoins:
    board, purses = body.part("board"), body.part("purses")
    if not board.fields.keys() <= SQUARES.keys():
        raise BadInputError('"board" names a square that does not exist. Use the numbers on the board.')
    return commands.SetCoins(
        {SQUARES[square]: _coins(board, square) for square in board.fields},
        {name: _coins(purses, name) for name in purses.fields},
        _coins(body, "house") if body.has("house") else None,
    )


def _set_voice(body: Body) -> commands.SetVoice:
    return commands.SetVoice(
        body.text("mode", WORD_CHARACTERS) if body.has("mode") else None,
        body.whole("volume", 0, 100) if body.has("volume") else None,
        body.flag("teaching") if body.has("teaching") else None,
    )


COMMANDS: dict[str, Callable[[Body], commands.Command]] = {
    "start-game": lambda body: commands.StartGame(players(body), rule_set(body), changes(body)),
    "change-rules": lambda body: commands.ChangeRules(rule_set(body), changes(body)),
    "play-again": lambda _: commands.NewGame(),
    "end-game": lambda _: commands.EndGame(),
    "join": lambda body: commands.Join(_name(body)),
    "leave": lambda body: commands.Leave(_name(body)),
    "reseat": lambda body: commands.Reseat(players(body, "names")),
    "give-turn": lambda body: commands.GiveTurn(_name(body)),
    "lend": _lend,
    "set-coins": _set_coins,
    "undo": lambda _: commands.Undo(),
    "undo-slip": lambda _: commands.UndoSlip(),
    "correct": lambda body: commands.Correct(faces(body), _name(body, "thrower") if body.has("thrower") else None),
    "confirm": lambda body: commands.Confirm(_row(body, "question"), faces(body) if body.has("faces") else None),
    "dismiss": lambda body: commands.Dismiss(_row(body, "question")),
    "pause": lambda body: commands.Pause(body.flag("paused")),
    "lock-buttons": lambda body: commands.LockButtons(body.flag("locked")),
    "chart": lambda body: commands.ShowChart(body.flag("shown")),
    "say-again": lambda _: commands.SayAgain(),
    "introduce": lambda _: commands.Introduce(),
    "voice": _set_voice,
    "shut-down": lambda _: commands.ShutDown(),
}
