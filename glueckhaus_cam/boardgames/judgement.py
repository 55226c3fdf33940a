"""How good a position looks to the side to move, without looking ahead. A man is worth 100."""

from collections.abc import Callable
from functools import partial

from glueckhaus_cam.boardgames import alquerque, morris
from glueckhaus_cam.boardgames.board import Board
from glueckhaus_cam.boardgames.fox_and_geese import is_fox_turn
from glueckhaus_cam.boardgames.game import BoardGame

Judge = Callable[[int, int, int], int]  # Takes `mine`, `theirs` and `turn`.

MAN = 100
FREE_POINT = 6  # A Morris side without room is soon blocked.
OPEN_MILL = 12
CONTACT = 2  # Draws the leader in Alquerque towards the enemy, where a capture can come into sight.
EVEN_GEESE = 9  # With more, the geese would rather play on than draw.
FOX_ROOM = 5  # For each point that the fox can walk to.
FOX_EXIT = 4
GOOSE_STEP = 1  # For each step between a goose and the fox, so that stragglers catch up.


def judge_for(game: BoardGame) -> Judge:
    if isinstance(game, morris.Morris):
        return partial(_morris, game)
    if isinstance(game, alquerque.Alquerque):
        return _alquerque
    return partial(_fox_and_geese, game.board, {point: _circles(game.board, point) for point in game.board.places})


def _morris(game: BoardGame, mine: int, theirs: int, turn: int) -> int:
    empty = ~(mine | theirs)
    men = mine.bit_count() + game.unplaced(turn) - theirs.bit_count() - game.unplaced(turn + 1)
    room = (morris.BOARD.around(mine) & empty).bit_count() - (morris.BOARD.around(theirs) & empty).bit_count()
    mills = (morris.mill_points(mine) & empty).bit_count() - (morris.mill_points(theirs) & empty).bit_count()
    return MAN * men + FREE_POINT * room + OPEN_MILL * mills


def _alquerque(mine: int, theirs: int, turn: int) -> int:
    lead = mine.bit_count() - theirs.bit_count()
    if not lead:
        return 0
    leader, other = (mine, theirs) if lead > 0 else (theirs, mine)
    near = alquerque.BOARD.around(alquerque.BOARD.around(other))
    # The same lead is worth more among fewer men, so the leader trades.
    score = MAN * abs(lead) + MAN // other.bit_count() + CONTACT * (leader & near).bit_count()
    return score if lead > 0 else -score


def _fox_and_geese(board: Board, circles: dict[int, list[int]], mine: int, theirs: int, turn: int) -> int:
    fox, geese = (mine, theirs) if is_fox_turn(turn) else (theirs, mine)
    room, wider = 0, fox
    while wider != room:
        room, wider = wider, wider | board.around(wider) & ~geese
    steps = sum((geese & ~circle).bit_count() for circle in circles[fox])
    exits = (board.neighbours[fox] & ~geese).bit_count()
    score = MAN * (EVEN_GEESE - geese.bit_count()) + FOX_ROOM * room.bit_count() + FOX_EXIT * exits + GOOSE_STEP * steps
    return score if is_fox_turn(turn) else -score


def _circles(board: Board, centre: int) -> list[int]:
    """The points within one step of the centre, within two steps, and so on."""
    circles = [centre | board.neighbours[centre]]
    while (wider := circles[-1] | board.around(circles[-1])) != board.everywhere:
        circles.append(wider)
    return circles
