"""A position in any of the games: whose turn it is, what may be played, and how the game has ended."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from glueckhaus_cam.boardgames.board import each
from glueckhaus_cam.boardgames.game import BoardGame, Move
from glueckhaus_cam.errors import BadInputError

REPETITIONS = 3

Layout = tuple[int, int, int, int]  # All that must match for a position to count as repeated.


def layout(mine: int, theirs: int, turn: int, huffable: int) -> Layout:
    return mine, theirs, turn % 2, huffable


class Ending(StrEnum):
    TOO_FEW = "too-few"
    BLOCKED = "blocked"
    REPETITION = "repetition"
    NO_CAPTURES = "no-captures"


@dataclass(frozen=True)
class Outcome:
    winner: int | None  # 0 for the side that moves first, 1 for the other, None for a draw.
    ending: Ending


@dataclass(frozen=True)
class Position:
    game: BoardGame
    mine: int  # The men of the side to move.
    theirs: int
    turn: int  # Turns played so far.
    huffable: int = 0  # Those of their men that should have jumped.
    history: tuple[Layout, ...] = ()  # The positions since the last capture or placing.

    @property
    def side(self) -> int:
        """Who is to move, as an index into `game.sides`."""
        return self.turn % 2

    @property
    def layout(self) -> Layout:
        return layout(self.mine, self.theirs, self.turn, self.huffable)

    def men(self, side: int) -> list[str]:
        """The points on which a side's men stand."""
        return self.game.board.names_of(self.mine if side == self.side else self.theirs)

    def unplaced(self, side: int) -> int:
        return self.game.unplaced(self.turn if side == self.side else self.turn + 1)

    def moves(self) -> list[Move]:
        """Every whole turn; none once the game is over."""
        return [] if self.outcome() else list(self._moves)

    def huffs(self) -> list[Move]:
        """The huffs that the side to move may claim before it moves."""
        if not self.huffable or self.outcome():
            return []
        return [Move(f"x{self.game.board.names[man]}", 0, man) for man in each(self.huffable)]

    def outcome(self) -> Outcome | None:
        if self.game.too_few(self.mine, self.turn):
            return Outcome(1 - self.side, Ending.TOO_FEW)
        if self.game.too_few(self.theirs, self.turn + 1):  # A huff took their last man.
            return Outcome(self.side, Ending.TOO_FEW)
        if not self._moves and not self.huffable:  # A huff may yet make room.
            return Outcome(1 - self.side, Ending.BLOCKED)
        if self.history.count(self.layout) + 1 >= REPETITIONS:
            return Outcome(None, Ending.REPETITION)
        if len(self.history) >= 2 * self.game.quiet_limit:
            return Outcome(None, Ending.NO_CAPTURES)
        return None

    def after(self, move: Move) -> "Position":
        """The position after one of `moves()` or `huffs()`. After a huff, the same side is still to move."""
        if move in self.moves():
            return self._after_turn(move)
        if move in self.huffs():
            return Position(self.game, self.mine, self.theirs ^ move.captured, self.turn)
        raise BadInputError(f"The move {move} is not allowed here. Choose one of moves() or huffs().")

    def move_named(self, name: str) -> Move:
        for move in self.moves() + self.huffs():
            if move.name == name:
                return move
        raise BadInputError(f"The move {name!r} is not allowed in its position. Undo it, or start a new game.")

    def play(self, names: Iterable[str]) -> "Position":
        """The position after moves and huffs given by name."""
        position = self
        for name in names:
            position = position.after(position.move_named(name))
        return position

    @cached_property
    def _moves(self) -> list[Move]:
        return self.game.moves(self.mine, self.theirs, self.turn)

    def _after_turn(self, move: Move) -> "Position":
        huffable = self.game.huffable(self.mine, self.theirs, move)
        history = () if move.captured or self.game.unplaced(self.turn) else (*self.history, self.layout)
        return Position(
            self.game, self.theirs ^ move.captured, self.mine ^ move.moved, self.turn + 1, huffable, history
        )
