"""What a player is told: what to do next, why a touch is not allowed, and how the game ended."""

from glueckhaus_cam.boardgames.alquerque import Alquerque
from glueckhaus_cam.boardgames.fox_and_geese import FoxAndGeese, is_fox_turn
from glueckhaus_cam.boardgames.game import BoardGame
from glueckhaus_cam.boardgames.morris import Morris
from glueckhaus_cam.boardgames.position import Ending, Outcome
from glueckhaus_cam.boardgames.touches import Draft

GEESE, FOX = 0, 1
FOX_AND_GEESE_ENDINGS = {
    Outcome(GEESE, Ending.BLOCKED): "The geese win! The fox cannot move.",
    Outcome(FOX, Ending.BLOCKED): "The fox wins! The geese cannot move.",
    Outcome(FOX, Ending.TOO_FEW): "The fox wins! Too few geese are left to trap it.",
}


def result(game: BoardGame, outcome: Outcome) -> str:
    if outcome.ending is Ending.REPETITION:
        return "A draw: the same position has come up three times."
    if outcome.winner is None:
        return f"A draw: {game.quiet_limit} moves each with no capture."
    if isinstance(game, FoxAndGeese):
        return FOX_AND_GEESE_ENDINGS[outcome]
    too_few = "has only two men left" if isinstance(game, Morris) else "has no men left"
    cause = "cannot move" if outcome.ending is Ending.BLOCKED else too_few
    return f"{game.sides[outcome.winner]} wins! {game.sides[1 - outcome.winner]} {cause}."


def prompt(draft: Draft) -> str:
    position = draft.position
    if outcome := position.outcome():
        return result(position.game, outcome)
    return f"{position.game.sides[position.side]}: {_task(draft)}"


def refusal(draft: Draft, name: str) -> str:
    """Why touching this point does nothing."""
    if draft.position.outcome():
        return "The game is over. Undo a move, or start a new game."
    point = draft.position.game.board.points[name]
    mine, theirs = draft.men()
    if draft.removing:
        if point & theirs:
            return "That man is safe in a mill. Take one that is not in a mill."
        return "You closed a mill, so touch one of the other side’s men to take it."
    if draft.position.unplaced(draft.position.side):
        return "That point is taken. Touch an empty one."
    if draft.under_way:
        stop = ", or stop here" if draft.whole_move() else ""
        return f"After a jump, only another jump may follow. Touch a marked point{stop}."
    if point & mine:
        return _why_stuck(draft)
    if point & theirs:
        return _why_not_theirs(draft)
    if draft.held is None:
        return f"First touch {_own_man(draft)}, then the point that it should go to."
    return _why_out_of_reach(draft, draft.position.game.board.points[draft.held], point)


def _task(draft: Draft) -> str:
    position = draft.position
    if draft.removing:
        return "a mill! Take one of the marked men."
    if draft.under_way:
        return "jump again, or stop here." if draft.whole_move() else "jump again."
    if draft.held:
        return "touch a marked point."
    if position.unplaced(position.side):
        return "place a man." if isinstance(position.game, Morris) else "pick a point to start on."
    if draft.huffs():
        return "a jump was missed! Touch a crossed man to huff it, then move."
    return f"you must jump. Touch {_own_man(draft)}." if _must_jump(draft) else f"touch {_own_man(draft)}."


def _own_man(draft: Draft) -> str:
    if not isinstance(draft.position.game, FoxAndGeese):
        return "one of your men"
    return "the fox" if is_fox_turn(draft.position.turn) else "a goose"


def _can_jump(draft: Draft) -> bool:
    game = draft.position.game
    return isinstance(game, Alquerque) or (isinstance(game, FoxAndGeese) and is_fox_turn(draft.position.turn))


def _must_jump(draft: Draft) -> bool:
    game = draft.position.game
    compulsory = isinstance(game, Alquerque) and game.compulsory_captures
    return compulsory and any(move.captured for move in draft.position.moves())


def _why_stuck(draft: Draft) -> str:
    if _must_jump(draft):
        return "Another of your men can jump, and in this game it must."
    return "That one is hemmed in: no point next to it is empty. Choose another."


def _why_not_theirs(draft: Draft) -> str:
    if draft.huffs():
        return "That man missed no jump. Only a crossed man may be huffed."
    if draft.held is None:
        return f"That one belongs to the other side. Touch {_own_man(draft)}."
    return "That point is taken. " + (
        "To jump, touch the empty point behind it." if _can_jump(draft) else "Touch an empty one."
    )


def _why_out_of_reach(draft: Draft, man: int, end: int) -> str:
    board = draft.position.game.board
    if end & board.neighbours[man]:
        return "You can jump, and in this game you must."
    jumped = board.between(man, end)
    if jumped & (draft.position.mine | draft.position.theirs):
        if _can_jump(draft):
            return "You cannot jump over your own men."
        return "Nobody jumps in this game." if isinstance(draft.position.game, Morris) else "Only the fox may jump."
    if jumped and _can_jump(draft):
        return "There is nobody to jump over. Move one step."
    if max(abs(one - other) for one, other in zip(board.places[man], board.places[end], strict=True)) == 1:
        return "No line joins those two points. Move along a line."
    return "That is too far. Move one step along a line."
