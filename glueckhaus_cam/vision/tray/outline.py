"""Finds the outline of a four-sided, six-sided or round tray in a frame."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.region import Corners, Point, depth_in, is_region

Points = npt.NDArray[Any]  # Rows of x, y.
Side = tuple[Points, Points]

WORKING_PX = 400  # The longer side of the picture that is searched.
LEAST_SHARE = 0.1  # Of the frame. Anything smaller is a coin box or a card...
LEAST_SHARE_WITH_DICE = 0.05  # ...unless the dice lie in it.
LEVELS = 10  # Brightnesses, and strengths of colour, at which the picture is cut into shapes.
EDGE_STEP = 8  # The least change, of 255, across the edge of a tray.
EDGE_REACH_PX = 6  # How far from the side of a shape the true edge may lie.
LEAST_EDGE_SHARE = 0.85  # Of each side must show as an edge; dice and fingers hide the rest.
BORDER_PX = 2  # A point this near the frame's border lies on it.
STRAIGHT_PX = 2.5  # A side that bows less than this is straight; a wide lens bends it a little.
CROSSWISE = 0.5  # The cosine of 60 degrees. Gaps between planks run side by side, and make no corner.
ROUNDING = 0.02  # Of a shape's perimeter: rounded corners and dents up to this deep are passed over.
ROUND_CORNERS = 12  # A round tray is given as a polygon around it.
ROUNDNESS = 0.03  # Of its radius: how far a round tray's rim may stray from an ellipse.
LEAST_SIDE_SHARE = 0.2  # Of the frame's shorter side, for one side of a tray that is partly out of view.


@dataclass(frozen=True)
class Outline:
    corners: Corners | None  # None: no whole tray is in view.
    cut_off: bool = False  # Sides of a tray were seen, but it runs out of the frame.


def find_tray(frame: Frame, dice: Sequence[Point] = ()) -> Outline:
    """A tray's outer rim, or the border of a mat: the largest such shape, of those that hold the most of these dice."""
    scale = WORKING_PX / max(frame.shape[:2])
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    small = cv2.resize(frame, size, interpolation=cv2.INTER_AREA)
    picture = cv2.cvtColor(cv2.medianBlur(small, 3), cv2.COLOR_BGR2LAB)
    slopes = _slopes(picture)
    trays, cut_off = [], False
    for shape in _shapes(picture):
        if _on_border(shape, picture).any():
            cut_off = cut_off or (_is_large(shape, picture) and _is_cut_off_tray(shape, slopes))
        elif (points := _tray_corners(shape, slopes)) is not None:
            corners = tuple((round(float(x), 1), round(float(y), 1)) for x, y in _clockwise((points + 0.5) / scale))
            held = sum(on_tray(x, y, corners) for x, y in dice)
            if held or _is_large(shape, picture):
                trays.append((held, cv2.contourArea(points), corners))
    return Outline(max(trays)[2]) if trays else Outline(None, cut_off)


def tray_mask(frame: Frame, corners: Corners | None) -> npt.NDArray[np.bool_]:
    """True on the tray; with no corners, everywhere."""
    if corners is None:
        return np.ones(frame.shape[:2], bool)
    mask = np.zeros(frame.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.round(corners).astype(np.int32), (1,))
    return mask.astype(bool)


def on_tray(x: float, y: float, corners: Corners | None) -> bool:
    return corners is None or depth_in(corners, (x, y)) >= 0


def _shapes(picture: Frame) -> Iterator[Points]:
    """The convex outlines of all large patches of like brightness or colour."""
    least_area = LEAST_SHARE_WITH_DICE * picture.shape[0] * picture.shape[1]
    for mask in _masks(picture):
        # Opening cuts the threads, such as gaps between planks, that join a tray to its surroundings.
        opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(opened, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) >= 4 and cv2.contourArea(hull := cv2.convexHull(contour)) >= least_area:
                yield hull[:, 0].astype(np.float32)


def _masks(picture: Frame) -> Iterator[Frame]:
    edges = np.zeros(picture.shape[:2], np.uint8)
    for channel in cv2.split(picture):
        edges |= cv2.Canny(channel, 3 * EDGE_STEP, 6 * EDGE_STEP).astype(np.uint8)
        low, high = np.percentile(channel, (1, 99))
        if high - low >= EDGE_STEP:
            for level in np.linspace(low, high, LEVELS + 2)[1:-1]:
                yield (channel > level).astype(np.uint8)
                yield (channel <= level).astype(np.uint8)
    yield (cv2.dilate(edges, np.ones((3, 3), np.uint8)) == 0).astype(np.uint8)


def _on_border(points: Points, picture: Frame) -> npt.NDArray[np.bool_]:
    far = np.array(picture.shape[1::-1]) - 1 - BORDER_PX
    return np.asarray(((points < BORDER_PX) | (points > far)).any(axis=1))


def _is_large(shape: Points, picture: Frame) -> bool:
    return bool(cv2.contourArea(shape) >= LEAST_SHARE * picture.shape[0] * picture.shape[1])


def _tray_corners(shape: Points, slopes: Frame) -> Points | None:
    corners = _straight_corners(shape, slopes, 4)
    if corners is None:
        corners = _round_corners(shape, slopes)
    return _straight_corners(shape, slopes, 6) if corners is None else corners


def _round_corners(shape: Points, slopes: Frame) -> Points | None:
    """A polygon around the shape, if that is an ellipse with an edge all round."""
    if len(shape) < ROUND_CORNERS:
        return None
    (x, y), (width, height), degrees = cv2.fitEllipse(shape)
    centre, turn = complex(x, y), np.exp(1j * np.radians(degrees))

    def rim(count: int, reach: float) -> Points:
        angles = np.arange(count) * 2 * np.pi / count
        points = centre + turn * reach * (width * np.cos(angles) + 1j * height * np.sin(angles)) / 2
        return np.column_stack([points.real, points.imag]).astype(np.float32)

    corners = rim(ROUND_CORNERS, 1 / np.cos(np.pi / ROUND_CORNERS))
    if not is_region(tuple(map(tuple, corners))) or _on_border(corners, slopes).any():
        return None
    places = np.round([rim(90, reach) for reach in np.linspace(1 - ROUNDNESS, 1 + ROUNDNESS, 7)]).astype(int)
    steps = slopes[places[..., 1].clip(0, len(slopes) - 1), places[..., 0].clip(0, slopes.shape[1] - 1)].max(axis=0)
    strays = [abs(cv2.pointPolygonTest(shape, point.tolist(), True)) for point in rim(36, 1)]
    is_ellipse = max(strays) <= ROUNDNESS * max(width, height) / 2
    return corners if is_ellipse and (steps >= EDGE_STEP).mean() >= LEAST_EDGE_SHARE else None


def _straight_corners(shape: Points, slopes: Frame, count: int) -> Points | None:
    """Where so many of the longest sides would meet, had the tray no rounded corners. None unless all are edges."""
    sides = _sides(cv2.approxPolyDP(shape, STRAIGHT_PX, True)[:, 0])
    longest = sorted(np.argsort([-np.linalg.norm(end - start) for start, end in sides])[:count])
    corners = _meetings([sides[index] for index in longest], slopes, count)
    if corners is None:
        return None
    edges = [_edge_near(start, end, slopes) for start, end in _sides(corners)]
    return _meetings([edge for edge in edges if edge], slopes, count)


def _meetings(sides: list[Side], picture: Frame, count: int) -> Points | None:
    """The corners of the sides, if there are so many and they make a tray that lies wholly in the picture."""
    if len(sides) != count:
        return None
    lines = np.array([np.cross([*start, 1.0], [*end, 1.0]) for start, end in sides])
    meetings = np.cross(lines, np.roll(lines, 1, axis=0))
    if not meetings[:, 2].all():
        return None
    corners = np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)
    return corners if is_region(tuple(map(tuple, corners))) and not _on_border(corners, picture).any() else None


def _sides(polygon: Points) -> list[Side]:
    return list(zip(polygon, np.roll(polygon, -1, axis=0), strict=True))


def _is_cut_off_tray(shape: Points, slopes: Frame) -> bool:
    """Whether a shape in the middle of the picture has a corner of its own: two long edges across each other."""
    height, width = slopes.shape
    if cv2.pointPolygonTest(shape, (width / 2, height / 2), False) < 0:
        return False
    directions = [
        (end - start) / np.linalg.norm(end - start)
        for start, end in _sides(cv2.approxPolyDP(shape, ROUNDING * cv2.arcLength(shape, True), True)[:, 0])
        if np.linalg.norm(end - start) >= LEAST_SIDE_SHARE * min(height, width)
        and not _on_border(np.array([(start + end) / 2]), slopes).any()
        and _edge_near(start, end, slopes)
    ]
    return any(abs(one @ other) < CROSSWISE for one, other in itertools.combinations(directions, 2))


def _slopes(picture: Frame) -> Frame:
    """How much the brightness or the colour changes across each pixel."""
    across, down = (cv2.Sobel(picture, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    return np.asarray(np.hypot(across, down).max(axis=2) / 4)


def _edge_near(start: Points, end: Points, slopes: Frame, tries: int = 2) -> Side | None:
    """The strongest straight edge along a line, if there is one."""
    along = end - start
    across = np.array([-along[1], along[0]]) / np.linalg.norm(along)
    shifts = np.array(list(itertools.product(range(-EDGE_REACH_PX, EDGE_REACH_PX + 1), repeat=2)))
    starts, ends = start + shifts[:, :1] * across, end + shifts[:, 1:] * across
    points = starts[:, None] + np.linspace(0.1, 0.9, 40)[:, None] * (ends - starts)[:, None]
    places = np.clip(np.round(points), 0, np.array(slopes.shape[::-1]) - 1).astype(int)
    steps = slopes[places[..., 1], places[..., 0]]
    best = int(np.sqrt(steps).sum(axis=1).argmax())  # The root favours a whole edge over a strong piece of one.
    if np.abs(shifts[best]).max() == EDGE_REACH_PX:  # The edge lies further off still.
        return _edge_near(starts[best], ends[best], slopes, tries - 1) if tries > 1 else None
    return (starts[best], ends[best]) if (steps[best] >= EDGE_STEP).mean() >= LEAST_EDGE_SHARE else None


def _clockwise(corners: Points) -> Points:
    """From the top left."""
    offsets = corners - corners.mean(axis=0)
    return corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
