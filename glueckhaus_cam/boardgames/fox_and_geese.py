"""Fox and Geese."""

from dataclasses import dataclass
from typing import ClassVar

from glueckhaus_cam.boardgames.board import Board
from glueckhaus_cam.boardgames.game import BoardGame, Move, Steps

CROSS = [(column, row) for column in range(7) for row in range(7) if 2 <= column <= 4 or 2 <= row <= 4]
STEPS = {diagonals: Steps(Board.grid(CROSS, diagonals)) for diagonals in (True, False)}
GEESE = "c1 d1 e1  c2 d2 e2  a3 b3 c3 d3 e3 f3 g3"
CENTRE = "d4"
FEWEST_GEESE = 5
FOX_PICKS = -1  # The turn before the geese's first, on which the fox picks its start.


def is_fox_turn(turn: int) -> bool:
    return turn % 2 == 1


@dataclass(frozen=True)
class FoxAndGeese(BoardGame):
    name: ClassVar[str] = "fox-and-geese"
    title: ClassVar[str] = "Fox and Geese"
    sides: ClassVar[tuple[str, str]] = ("Geese", "Fox")
    options: ClassVar[dict[str, str]] = {
        "free_start": "The fox picks where it starts",
        "diagonals": "The board has diagonal lines",
    }
    quiet_limit: ClassVar[int] = 100  # The geese never capture, and need time to close in.

    free_start: bool = False
    diagonals: bool = True

    @property
    def board(self) -> Board:
        return STEPS[self.diagonals].board

    def opening(self) -> tuple[int, int, int]:
        geese = self.board.named(GEESE)
        return (0, geese, FOX_PICKS) if self.free_start else (geese, self.board.named(CENTRE), 0)

    def unplaced(self, turn: int) -> int:
        return int(turn == FOX_PICKS)

    def too_few(self, mine: int, turn: int) -> bool:
        return not is_fox_turn(turn) and mine.bit_count() < FEWEST_GEESE

    def moves(self, mine: int, theirs: int, turn: int) -> list[Move]:
        steps = STEPS[self.diagonals]
        if turn == FOX_PICKS:
            return steps.placings(theirs)
        slides = steps.slides(mine, mine | theirs)
        return steps.jumps(mine, theirs) + slides if is_fox_turn(turn) else slides
