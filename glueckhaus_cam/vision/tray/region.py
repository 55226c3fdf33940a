"""A part of the frame, given by its corners: the tray, the board or one square. Nothing here needs OpenCV."""

import math
from collections.abc import Iterable, Iterator

Point = tuple[float, float]
Corners = tuple[Point, ...]  # In order around a convex region, in the frame's pixels. A round one has many.

MOST_CORNERS = 64


def is_region(corners: Corners) -> bool:
    """Whether there are four corners or more, and a walk around them turns one way, once."""
    if not 4 <= len(corners) <= MOST_CORNERS:
        return False
    steps = [complex(*end) - complex(*start) for start, end in _sides(corners)]
    bends = [step * steps[index - 1].conjugate() for index, step in enumerate(steps)]
    one_way = all(bend.imag > 0 for bend in bends) or all(bend.imag < 0 for bend in bends)
    return one_way and abs(sum(math.atan2(bend.imag, bend.real) for bend in bends)) < 3 * math.pi


def around(points: Iterable[Point]) -> Corners:
    """The convex hull: the smallest region that holds all the points."""
    ordered, corners = sorted(set(points)), []
    for sweep in (ordered, ordered[::-1]):
        half: list[complex] = []
        for point in (complex(*point) for point in sweep):
            while len(half) > 1 and ((point - half[-1]) * (half[-1] - half[-2]).conjugate()).imag <= 0:
                half.pop()
            half.append(point)
        corners += half[:-1]
    return tuple((corner.real, corner.imag) for corner in corners)


def side_lengths(corners: Corners) -> list[float]:
    return [math.dist(start, end) for start, end in _sides(corners)]


def depth_in(corners: Corners, point: Point) -> float:
    """How far a point lies inside the nearest side. Negative outside."""
    return min(_from_sides(corners, point))


def least_width(corners: Corners) -> float:
    by_side = zip(*(_from_sides(corners, corner) for corner in corners), strict=True)
    return float(min(map(max, by_side)))


def _sides(corners: Corners) -> Iterator[tuple[Point, Point]]:
    return ((corners[index - 1], corner) for index, corner in enumerate(corners))


def _from_sides(corners: Corners, point: Point) -> list[float]:
    """The distance from each side's line, positive on the inner side."""
    inward = math.copysign(1, sum(ax * by - ay * bx for (ax, ay), (bx, by) in _sides(corners)))
    x, y = point
    return [
        inward * ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / math.hypot(bx - ax, by - ay)
        for (ax, ay), (bx, by) in _sides(corners)
    ]
