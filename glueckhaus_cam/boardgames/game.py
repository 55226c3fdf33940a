"""What the three games share: a move, the ways in which men move, and the questions that each game's rules answer."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from glueckhaus_cam.boardgames.board import Board, each


class Move(NamedTuple):
    """A whole turn, or a huff.

    `d2` places a man, `d2-d3` moves one, `a1-c3-e3` jumps twice, `d2-d3xg7` closes a mill and removes the man
    on g7, and `xb2` huffs the man on b2.
    """

    name: str
    moved: int  # The points that the mover's man leaves or reaches; none if a chain of jumps ends where it began.
    captured: int = 0

    def __str__(self) -> str:
        return self.name

    @property
    def is_huff(self) -> bool:
        return self.name.startswith("x")

    @property
    def points(self) -> tuple[str, ...]:
        """The points that a player touches to make this move, in order."""
        return tuple(re.findall(r"[a-g]\d", self.name))

    @property
    def path(self) -> tuple[str, ...]:
        """The points on which the mover's man stands in turn."""
        return self.points[:-1] if "x" in self.name else self.points


class Steps:
    """Lists moves on one board. Plain moves are made once, since a search asks for millions."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._placings = [Move(name, point) for point, name in board.names.items()]
        self._slides = {
            point: [(end, self.between(point, end)) for end in each(neighbours)]
            for point, neighbours in board.neighbours.items()
        }

    def between(self, origin: int, end: int) -> Move:
        return Move(f"{self.board.names[origin]}-{self.board.names[end]}", origin | end)

    def placings(self, taken: int) -> list[Move]:
        return [move for move in self._placings if not move.moved & taken]

    def slides(self, men: int, taken: int) -> list[Move]:
        return [move for man in each(men) for end, move in self._slides[man] if not end & taken]

    def jumpers(self, mine: int, theirs: int) -> int:
        """Those of my men that can jump."""
        taken = mine | theirs
        found = 0
        for man in each(mine & self.board.around(theirs)):
            for middle, end in self.board.threes[man]:
                if middle & theirs and not end & taken:
                    found |= man
        return found

    def jumps(self, mine: int, theirs: int, may_stop: bool = True) -> list[Move]:
        """Every chain of jumps: to each landing if the man `may_stop`, and otherwise to the last."""
        names, threes = self.board.names, self.board.threes
        moves = []
        # A chain is its name so far, the man's origin, where it now stands, and the enemies that are left.
        chains = [(names[man], man, man, theirs) for man in each(mine & self.board.around(theirs))]
        while chains:
            name, origin, point, enemies = chains.pop()
            taken = mine ^ origin | enemies
            goes_on = False
            for middle, end in threes[point]:
                if middle & enemies and not end & taken:
                    chains.append((f"{name}-{names[end]}", origin, end, enemies ^ middle))
                    goes_on = True
            if enemies != theirs and (may_stop or not goes_on):
                moves.append(Move(name, origin ^ point, theirs ^ enemies))
        return moves


class BoardGame(ABC):
    """One game's rules, with its options as fields.

    The rules see a position as `mine` (the men of the side to move), `theirs`, and `turn`, the number of turns
    played. The first side moves when `turn` is even.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    sides: ClassVar[tuple[str, str]] = ("White", "Black")
    options: ClassVar[dict[str, str]]  # Each field, and what it means when true.
    quiet_limit: ClassVar[int] = 50  # Moves by each side without a capture that draw the game.

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @abstractmethod
    def opening(self) -> tuple[int, int, int]:
        """`mine`, `theirs` and `turn` at the start."""

    @abstractmethod
    def moves(self, mine: int, theirs: int, turn: int) -> list[Move]:
        """Every whole turn, for a side that still has enough men."""

    @abstractmethod
    def too_few(self, mine: int, turn: int) -> bool:
        """Whether the side to move has lost for lack of men."""

    def unplaced(self, turn: int) -> int:
        """How many men the side to move has yet to place."""
        return 0

    def huffable(self, mine: int, theirs: int, move: Move) -> int:
        """The mover's men that may be huffed, as they stand after this move."""
        return 0
