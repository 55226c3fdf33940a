"""What the three games share: a move, and the questions that each game's rules answer."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from glueckhaus_cam.boardgames.board import Board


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
