"""Alquerque."""

from dataclasses import dataclass
from itertools import product
from typing import ClassVar

from glueckhaus_cam.boardgames.board import Board
from glueckhaus_cam.boardgames.game import BoardGame, Move, Steps

BOARD = Board.grid(product(range(5), range(5)))
STEPS = Steps(BOARD)
WHITE = BOARD.named("a1 b1 c1 d1 e1  a2 b2 c2 d2 e2  d3 e3")
BLACK = BOARD.named("a5 b5 c5 d5 e5  a4 b4 c4 d4 e4  a3 b3")


@dataclass(frozen=True)
class Alquerque(BoardGame):
    name: ClassVar[str] = "alquerque"
    title: ClassVar[str] = "Alquerque"
    options: ClassVar[dict[str, str]] = {"compulsory_captures": "Jumps must be made and finished, so nobody is huffed"}

    compulsory_captures: bool = False

    @property
    def board(self) -> Board:
        return BOARD

    def opening(self) -> tuple[int, int, int]:
        return WHITE, BLACK, 0

    def too_few(self, mine: int, turn: int) -> bool:
        return not mine

    def moves(self, mine: int, theirs: int, turn: int) -> list[Move]:
        jumps = STEPS.jumps(mine, theirs, may_stop=not self.compulsory_captures)
        if jumps and self.compulsory_captures:
            return jumps
        return jumps + STEPS.slides(mine, mine | theirs)

    def huffable(self, mine: int, theirs: int, move: Move) -> int:
        if move.captured:  # Any capture will do, but it must be finished.
            landing = BOARD.points[move.name[-2:]]
            return landing & STEPS.jumpers(mine ^ move.moved, theirs ^ move.captured)
        idlers = STEPS.jumpers(mine, theirs)
        return idlers ^ move.moved if idlers & move.moved else idlers
