"""Cuts the board out of each frame so that it lies exactly on its bare picture, even after the camera has moved."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.coins.network import BLACK, COIN_PX
from glueckhaus_cam.vision.dice.networks import Array, resized
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.region import Corners

# Lengths are in the pixels of the board's picture, where a coin is COIN_PX wide.
MARGIN_PX = COIN_PX  # Kept around the squares, for coins that lie across a line.
MOST_SHRINK = 1.8  # Shrinking more in one step would skip pixels.
JPEG_QUALITY = 92
BLANK = 96  # The grey that replaces whatever lies around the board.
FEATURES = 80  # Corners in the paint by which the board is followed.
LEAST_AGREEING = 0.3  # The share of them that must agree on its place. Arms and coins hide the rest.
LEAST_AGREEING_ANEW = 0.55  # The same after a search, which can hit on another board with the same grid.
AGREEMENT_PX = 1.0
LEAST_MOVE_PX = 0.5  # The network is taught to overlook less.
ZOOMS = (1.0, 0.8, 1.25, 0.65, 1.5)  # Sizes at which a lost board is looked for: the stand may be higher or lower.
MOST_SKEW = 1.25  # Of the board's longest stretch to its shortest. With more, its coins are no longer round.
LEAST_COIN_PX = 12  # In the frame. Smaller coins would be missed.
SEARCH_SECONDS = 2.0  # Between searches of the whole frame for a board that is lost.


class BoardCutter:
    """The box around the squares, at the network's scale."""

    def __init__(self, squares: Mapping[int, Corners], coin_px: float) -> None:
        self.scale = COIN_PX / coin_px
        corners = np.concatenate([np.array(each) for each in squares.values()]) * self.scale
        origin = corners.min(axis=0) - MARGIN_PX
        self.size: list[int] = np.ceil(corners.max(axis=0) + MARGIN_PX - origin).astype(int).tolist()
        self.squares = {square: _corners(np.array(each) * self.scale - origin) for square, each in squares.items()}
        self.to_frame = np.vstack([np.column_stack([np.eye(2), origin]) / self.scale, (0, 0, 1)])
        hull = cv2.convexHull((corners - origin).round().astype(np.int32))
        self.mask = cv2.fillConvexPoly(np.zeros(self.size[::-1], np.uint8), hull, (255,))
        cv2.polylines(self.mask, [hull], True, (255,), 2 * MARGIN_PX)
        self._outside = cv2.merge([(self.mask == 0).astype(np.uint8) * BLANK] * 3)

    def cut(self, frame: Frame) -> Frame:
        fine = math.ceil(math.hypot(*self.to_frame[:2, 0]) / MOST_SHRINK)
        half = (1 / fine - 1) / 2
        matrix = self.to_frame @ np.array([[1 / fine, 0, half], [0, 1 / fine, half], [0, 0, 1]])
        size = [side * fine for side in self.size]
        picture = cv2.warpAffine(frame, matrix[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        picture = cv2.resize(picture, self.size, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.copyTo(picture, self.mask, self._outside.copy()))

    def in_frame(self, corners: Corners) -> Corners:
        return _corners(cv2.transform(np.array([corners]), self.to_frame[:2])[0])


def bare_jpeg(pictures: Sequence[Frame]) -> bytes:
    """From cuts of the bare board. Their median has less noise, and no passing hand."""
    picture = np.median(pictures, axis=0).astype(np.uint8)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


class BoardTracker(BoardCutter):
    """Moves the box along with the board."""

    def __init__(self, layout: BoardLayout) -> None:
        super().__init__(layout.squares, layout.coin_px)
        bare = cv2.imdecode(np.frombuffer(layout.bare, np.uint8), cv2.IMREAD_COLOR)
        # Against a blank picture the board is never found, and staff are told to run setup.
        self.bare = np.zeros_like(self._outside) if bare is None or bare.shape != self._outside.shape else bare
        self._detail = _detail(self.bare)
        self._inner = cv2.erode(self.mask, np.ones((MARGIN_PX + 1,) * 2, np.uint8), borderValue=(0,))
        self._features = cv2.goodFeaturesToTrack(self._detail, FEATURES, 0.03, COIN_PX * 0.8, mask=self._inner)
        self._search_due = -math.inf

    def follow(self, frame: Frame, picture: Frame, seconds: float) -> Frame | None:
        """`picture`, which is the frame's cut, or a new cut if the board has moved. None if it cannot be found."""
        if self._features is None:
            return None
        before = self.to_frame
        move = self._move_in(picture, LEAST_AGREEING)
        if move is None and seconds >= self._search_due:
            self._search_due = seconds + SEARCH_SECONDS
            for place in self._search(frame):
                self.to_frame = place
                if (move := self._move_in(picture := self.cut(frame), LEAST_AGREEING_ANEW)) is not None:
                    break
        if move is None or not _is_plausible(self.to_frame @ move):
            self.to_frame = before
            return None
        if np.abs(cv2.transform(self._features, move[:2]) - self._features).max() < LEAST_MOVE_PX:
            return picture
        self.to_frame = self.to_frame @ move
        return self.cut(frame)

    def finds(self, frame: Frame) -> bool:
        return self.follow(frame, self.cut(frame), 0.0) is not None

    def _move_in(self, picture: Frame, least_share: float) -> Array | None:
        """From the bare picture to this one, if the board has moved no more than a coin or so."""
        places, found, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, _detail(picture), self._features, self._features.copy(), winSize=(15, 15), maxLevel=2
        )
        kept = found[:, 0] > 0
        return _agreed(self._features[kept], places[kept], AGREEMENT_PX, least_share * len(self._features))

    def _search(self, frame: Frame) -> Iterator[Array]:
        """Guesses at the way from the bare picture to the frame, wherever the board lies and however it is turned."""
        whole = _detail(resized(frame, self.scale))
        seen, seen_looks = _keypoints(whole, np.ones_like(whole))
        for known, looks in self._known_at_each_zoom:
            if len(known) and len(seen):
                pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(looks, seen_looks)
                here, there = known[[pair.queryIdx for pair in pairs]], seen[[pair.trainIdx for pair in pairs]]
                place = _agreed(here, there / self.scale, 3 / self.scale, 0)
                if place is not None and _is_plausible(place):
                    yield place

    @functools.cached_property
    def _known_at_each_zoom(self) -> list[tuple[Array, Array]]:
        found = (_keypoints(_detail(resized(self.bare, zoom)), resized(self._inner, zoom)) for zoom in ZOOMS)
        return [(places / zoom, looks) for zoom, (places, looks) in zip(ZOOMS, found, strict=True)]


def _keypoints(detail: Frame, mask: Frame) -> tuple[Array, Array]:
    """The places and the looks of corners in the paint."""
    points, looks = cv2.ORB.create(1500, nlevels=2, edgeThreshold=16).detectAndCompute(detail, mask)
    return np.array([point.pt for point in points]), np.asarray(looks)


def _is_plausible(to_frame: Array) -> bool:
    longest, shortest = np.linalg.svd(to_frame[:2, :2], compute_uv=False).tolist()
    return bool(shortest * COIN_PX >= LEAST_COIN_PX and longest <= MOST_SKEW * shortest)


def _agreed(here: Array, there: Array, tolerance: float, least: float) -> Array | None:
    """The move on which at least so many pairs of points agree. Any three agree, so it takes more."""
    least = max(least, 8)
    if len(here) < least:
        return None
    move, agreeing = cv2.estimateAffine2D(here, there, ransacReprojThreshold=tolerance)
    return None if move is None or agreeing.sum() < least else np.vstack([move, (0, 0, 1)])


def _detail(picture: Frame) -> Frame:
    """The paint without the light that falls on it."""
    grey = cv2.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + np.float32(BLACK))
    detail = cv2.GaussianBlur(grey, (3, 3), 0) - cv2.blur(grey, (COIN_PX + 1,) * 2)
    return np.asarray((128 + 160 * detail).clip(0, 255), np.uint8)


def _corners(points: Array) -> Corners:
    return tuple((x, y) for x, y in points.tolist())
