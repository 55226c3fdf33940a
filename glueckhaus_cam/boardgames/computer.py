"""The computer as a player, at three levels."""

from collections.abc import Callable
from enum import StrEnum
from random import Random

from glueckhaus_cam.boardgames.game import Move
from glueckhaus_cam.boardgames.position import Position
from glueckhaus_cam.boardgames.search import Budget, BudgetSpentError, Search
from glueckhaus_cam.errors import BadInputError

THINKING_SECONDS = 1.0
UNGUARDED_SHARE = 0.15  # Of the easy level's moves, these are pure chance, so that it captures now and then.


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


# In moves by either side. The hard level runs out of time long before it runs out of depth.
DEPTHS = {Level.EASY: 2, Level.MEDIUM: 2, Level.HARD: 40}


def thinking_time(clock: Callable[[], float]) -> Budget:
    """The budget in play: about a second from now, however fast the machine is."""
    deadline = clock() + THINKING_SECONDS
    return lambda positions: clock() < deadline


def choose(position: Position, level: Level, budget: Budget, chance: Random, begun: tuple[str, ...] = ()) -> Move:
    """A move or a huff, in a game that is not over. After a huff, ask again. `begun` are the move's first points."""
    moves = [move for move in position.moves() if move.points[: len(begun)] == begun]
    moves += [] if begun else position.huffs()
    if not moves:
        raise BadInputError("No move begins with those points. Undo, and try again.")
    if len(moves) == 1:
        return moves[0]
    chance.shuffle(moves)  # So that no two games are alike.
    search = Search(position, budget)
    if level is Level.EASY:
        return _kind_move(search, moves, chance)
    return search.best(moves, DEPTHS[level])


def _kind_move(search: Search, moves: list[Move], chance: Random) -> Move:
    """Mostly the weakest move, and no repeat: chance alone would often rob a child of the win."""
    position = search.position
    moves = [move for move in moves if position.after(move).layout not in position.history] or moves
    if chance.random() < UNGUARDED_SHARE:
        return moves[0]
    try:
        return min(moves, key=lambda move: search.score(move, DEPTHS[Level.EASY]))
    except BudgetSpentError:
        return moves[0]
