"""A board of points and lines.

A set of points is an int with one bit a point, and a single point is an int with one bit set.
Points are named as in chess: a1 is at the bottom left.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

Place = tuple[int, int]  # Column and row, from the bottom left.

TABLE_BITS = 11  # Three tables of this width cover the largest board, of 33 points.
TABLE_MASK = (1 << TABLE_BITS) - 1


def each(points: int) -> Iterator[int]:
    """The single points of a set."""
    while points:
        point = points & -points
        yield point
        points ^= point


class Board:
    def __init__(self, lines: Iterable[tuple[Place, Place]]) -> None:
        """`lines` are the strokes between neighbouring points."""
        self.lines = tuple(lines)
        places = sorted({place for line in self.lines for place in line})
        point_at = {place: 1 << index for index, place in enumerate(places)}

        self.places = {point: place for place, point in point_at.items()}
        self.names = {point: f"{'abcdefg'[column]}{row + 1}" for point, (column, row) in self.places.items()}
        self.points = {name: point for point, name in self.names.items()}
        self.everywhere = sum(self.places)
        self.span = max(max(place) for place in places)  # Boards are as wide as they are high.
        self.neighbours = dict.fromkeys(self.places, 0)
        for one, other in self.lines:
            self.neighbours[point_at[one]] |= point_at[other]
            self.neighbours[point_at[other]] |= point_at[one]
        # Three points in a row along a line are a mill in Morris, and a jump in the other games.
        self.threes = {point: tuple(self._threes_from(point)) for point in self.places}

    @classmethod
    def grid(cls, places: Iterable[Place], diagonals: bool = True) -> "Board":
        """Rows and columns, with diagonals through the points whose row and column add to an even number."""
        known = set(places)
        lines = []
        for column, row in sorted(known):
            ends = [(column + 1, row), (column, row + 1)]
            if diagonals and (column + row) % 2 == 0:
                ends += [(column + 1, row + 1), (column + 1, row - 1)]
            lines += [((column, row), end) for end in ends if end in known]
        return cls(lines)

    def named(self, names: str) -> int:
        """The set of points in a text such as "a1 b2"."""
        return sum(self.points[name] for name in set(names.split()))

    def names_of(self, points: int) -> list[str]:
        return [self.names[point] for point in each(points)]

    def between(self, one: int, other: int) -> int:
        """The point that a jump from one point to the other passes over, or 0."""
        return next((middle for middle, end in self.threes[one] if end == other), 0)

    def around(self, points: int) -> int:
        """Every neighbour of any of these points."""
        low, middle, high = self._neighbour_tables
        return low[points & TABLE_MASK] | middle[points >> TABLE_BITS & TABLE_MASK] | high[points >> 2 * TABLE_BITS]

    @cached_property
    def _neighbour_tables(self) -> tuple[list[int], ...]:
        tables = ([0], [0], [0])
        for index, neighbours in enumerate(self.neighbours.values()):
            table = tables[index // TABLE_BITS]
            table += [others | neighbours for others in table]
        return tables

    def _threes_from(self, point: int) -> Iterator[tuple[int, int]]:
        column, row = self.places[point]
        for middle in each(self.neighbours[point]):
            middle_column, middle_row = self.places[middle]
            for end in each(self.neighbours[middle]):
                if self.places[end] == (2 * middle_column - column, 2 * middle_row - row):
                    yield middle, end
