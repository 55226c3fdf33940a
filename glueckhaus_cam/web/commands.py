"""Turns requests into the table's commands. Types are checked here; what makes sense is for the table to say."""

from collections.abc import Callable

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import KING, PIG, Faces, checked_faces
from glueckhaus_cam.table import commands
from glueckhaus_cam.web.bodies import Body

LARGEST_ID = 2**53  # JavaScript counts no further.
WORD_CHARACTERS = 100  # A command's id, or the name of a rule set or a mode.
SQUARES = {str(square): square for square in range(PIG, KING + 1)}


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


def _start_game(body: Body) -> commands.StartGame:
    drawn_at = _row(body, "form_revision") if body.has("form_revision") else None
    return commands.StartGame(players(body), rule_set(body), changes(body), drawn_at)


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
    "start-game": _start_game,
    "change-rules": lambda body: commands.ChangeRules(rule_set(body), changes(body)),
    "play-again": lambda _: commands.NewGame(),
    "end-game": lambda _: commands.EndGame(),
    "join": lambda body: commands.Join(_name(body)),
    "leave": lambda body: commands.Leave(_name(body)),
    "reseat": lambda body: commands.Reseat(players(body, "names")),
    "give-turn": lambda body: commands.GiveTurn(_name(body)),
    "lend": _lend,
    "set-coins": _set_coins,
    "undo": lambda body: commands.Undo(_row(body, "roll")),
    "undo-slip": lambda body: commands.UndoSlip(_row(body, "slip")),
    "undo-game": lambda _: commands.UndoGame(),
    "correct": lambda body: commands.Correct(_row(body, "roll"), faces(body)),
    "confirm": lambda body: commands.Confirm(_row(body, "question"), faces(body) if body.has("faces") else None),
    "dismiss": lambda body: commands.Dismiss(_row(body, "question")),
    "pause": lambda body: commands.Pause(body.flag("paused")),
    "say-again": lambda _: commands.SayAgain(),
    "introduce": lambda _: commands.Introduce(),
    "voice": _set_voice,
    "shut-down": lambda _: commands.ShutDown(),
}
