"""Nine Men's Morris."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

from glueckhaus_cam.boardgames.board import Board, Place, each
from glueckhaus_cam.boardgames.game import BoardGame, Move, Steps

MEN = 9
FEWEST_MEN = 3  # With fewer, no mill can be made.
CENTRE = 3


def _lines() -> Iterator[tuple[Place, Place]]:
    compass = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
    squares = [[(CENTRE + reach * x, CENTRE + reach * y) for x, y in compass] for reach in (1, 2, 3)]
    for square in squares:
        yield from pairwise([*square, square[0]])
    for inner, outer in pairwise(squares):
        yield from zip(inner[1::2], outer[1::2], strict=True)


BOARD = Board(_lines())
STEPS = Steps(BOARD)
MILLS = sorted({point | middle | end for point, threes in BOARD.threes.items() for middle, end in threes})


@lru_cache(maxsize=4096)
def mill_points(men: int) -> int:
    """The points on which a man makes a mill with two of these men. Men that stand on one are in a mill."""
    points = 0
    for mill in MILLS:
        lacking = mill & ~men
        if lacking.bit_count() <= 1:
            points |= lacking or mill
    return points


@dataclass(frozen=True)
class Morris(BoardGame):
    name: ClassVar[str] = "morris"
    title: ClassVar[str] = "Nine Men’s Morris"
    options: ClassVar[dict[str, str]] = {"flying": "A side with three men left may fly to any empty point"}

    flying: bool = False

    @property
    def board(self) -> Board:
        return BOARD

    def opening(self) -> tuple[int, int, int]:
        return 0, 0, 0

    def unplaced(self, turn: int) -> int:
        return MEN - turn // 2 if turn < 2 * MEN else 0

    def too_few(self, mine: int, turn: int) -> bool:
        return mine.bit_count() + self.unplaced(turn) < FEWEST_MEN

    def moves(self, mine: int, theirs: int, turn: int) -> list[Move]:
        plain = self._plain_moves(mine, theirs, turn)
        gaps = mill_points(mine) & ~(mine | theirs)
        if not gaps:
            return plain
        removable = theirs & ~mill_points(theirs) or theirs
        moves = []
        for move in plain:
            end = move.moved & gaps
            # The man that moves cannot be one of the two that it joins.
            if end and removable and end & mill_points(mine & ~move.moved):
                moves += [Move(f"{move.name}x{BOARD.names[man]}", move.moved, man) for man in each(removable)]
            else:
                moves.append(move)
        return moves

    def _plain_moves(self, mine: int, theirs: int, turn: int) -> list[Move]:
        taken = mine | theirs
        if self.unplaced(turn):
            return STEPS.placings(taken)
        if self.flying and mine.bit_count() == FEWEST_MEN:
            return [STEPS.between(man, end) for man in each(mine) for end in each(BOARD.everywhere ^ taken)]
        return STEPS.slides(mine, taken)
