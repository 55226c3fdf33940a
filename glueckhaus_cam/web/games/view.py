"""A game as the page draws it. The page knows no rules: it sends touches, and shows what comes back."""

from collections.abc import Sequence
from typing import Any

from glueckhaus_cam.boardgames import wording
from glueckhaus_cam.boardgames.board import Board
from glueckhaus_cam.boardgames.game import Move
from glueckhaus_cam.boardgames.guides import rules_in_words
from glueckhaus_cam.boardgames.position import Position
from glueckhaus_cam.boardgames.touches import Draft
from glueckhaus_cam.errors import BadInputError

GameView = dict[str, Any]


def view_after(opening: Position, moves: Sequence[str], touched: Sequence[str]) -> GameView:
    """The game after these moves and touches. A touch that ends a move, or is refused, is the last one heeded."""
    before = opening.play(moves[:-1])
    position = before.play(moves[-1:])
    last = before.move_named(moves[-1]) if moves else None
    draft = Draft(position)
    for point in touched:
        if point not in position.game.board.points:
            raise BadInputError(f"This board has no point {point!r}. Reload the page.")
        result = draft.touch(point)
        if result is None:
            return _view(draft, last) | {"refusal": wording.refusal(draft, point)}
        if isinstance(result, Move):
            return _view(Draft(position.after(result)), result) | {"played": result.name}
        draft = result
    return _view(draft, last)


def _view(draft: Draft, last: Move | None) -> GameView:
    position, board = draft.position, draft.position.game.board
    mine, theirs = draft.men()
    men = {position.side: mine, 1 - position.side: theirs}
    placed = int(draft.under_way and position.unplaced(position.side) > 0)
    return {
        "board": _geometry(board),
        "rules": rules_in_words(position.game),
        "sides": [
            {
                "name": name,
                "men": board.names_of(men[side]),
                "unplaced": position.unplaced(side) - (placed if side == position.side else 0),
            }
            for side, name in enumerate(position.game.sides)
        ],
        "side": position.side,
        "over": position.outcome() is not None,
        "prompt": wording.prompt(draft),
        "touched": draft.points,
        "under_way": draft.under_way,
        "may_stop": draft.whole_move() is not None,
        "next": sorted(draft.next_points()),
        "takeable": sorted(draft.next_points() if draft.removing else draft.huffs()),
        "last": last and {"path": last.path, "captured": board.names_of(last.captured)},
        "played": None,
        "refusal": None,
    }


def _geometry(board: Board) -> dict[str, object]:
    return {
        "span": board.span,
        "lines": board.lines,
        "points": {board.names[point]: place for point, place in board.places.items()},
    }
