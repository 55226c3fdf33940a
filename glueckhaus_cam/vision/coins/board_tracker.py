"""Cuts the board out of each frame so that it lies exactly on its bare picture, even after a bump."""

import math
from collections.abc import Mapping, Sequence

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
AGREEMENT_PX = 1.0
LEAST_MOVE_PX = 0.5  # The network is taught to overlook less.
MOST_SCALE_CHANGE = 0.15  # With more, the coins are no longer the size that setup learned.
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
        fine = math.ceil(1 / self.scale / MOST_SHRINK)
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
        move = self._move_in(picture)
        if move is None and seconds >= self._search_due:
            self._search_due = seconds + SEARCH_SECONDS
            if (place := self._search(frame)) is not None:
                self.to_frame = place
                move = self._move_in(picture := self.cut(frame))
        if move is None or not self._is_right_size(self.to_frame @ move):
            self.to_frame = before
            return None
        if np.abs(cv2.transform(self._features, move[:2]) - self._features).max() < LEAST_MOVE_PX:
            return picture
        self.to_frame = self.to_frame @ move
        return self.cut(frame)

    def finds(self, frame: Frame) -> bool:
        return self.follow(frame, self.cut(frame), 0.0) is not None

    def _move_in(self, picture: Frame) -> Array | None:
        """From the bare picture to this one, if the board has moved no more than a coin or so."""
        places, found, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, _detail(picture), self._features, self._features.copy(), winSize=(15, 15), maxLevel=2
        )
        kept = found[:, 0] > 0
        return _agreed(self._features[kept], places[kept], AGREEMENT_PX, LEAST_AGREEING * len(self._features))

    def _search(self, frame: Frame) -> Array | None:
        """From the bare picture to the frame, wherever the board lies and however it is turned."""
        orb = cv2.ORB.create(1500, nlevels=2, edgeThreshold=16)
        known, looks = orb.detectAndCompute(self._detail, self._inner)
        whole = _detail(resized(frame, self.scale))
        seen, seen_looks = orb.detectAndCompute(whole, np.ones_like(whole))
        if not known or not seen:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(looks, seen_looks)
        here = np.array([known[pair.queryIdx].pt for pair in pairs])
        return _agreed(here, np.array([seen[pair.trainIdx].pt for pair in pairs]) / self.scale, 3 / self.scale, 0)

    def _is_right_size(self, to_frame: Array) -> bool:
        stretches = np.linalg.svd(to_frame[:2, :2], compute_uv=False) * self.scale
        return bool(np.abs(stretches - 1).max() <= MOST_SCALE_CHANGE)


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
