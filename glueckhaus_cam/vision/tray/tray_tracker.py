"""Finds the tray again after the camera or the tray is knocked, by how its corners looked at setup."""

import itertools
import math

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.calibration import LANDMARK_PX, LANDMARKS, Calibration
from glueckhaus_cam.vision.tray.outline import Points
from glueckhaus_cam.vision.tray.region import Corners

WORKING_PX = 240  # The longer side of the picture of edges. The lengths below are in its pixels.
REACH_PX = 30  # An eighth of the view. A corner that went further has had a large bump.
AGREEMENT_PX = 2.5  # Corners that moved as one rigid tray agree to within this.
LEAST_MOVE_PX = 1.5  # A smaller move is only the stand wobbling.
MOST_SCALE_CHANGE = 0.1  # With more, the dice are no longer the size that setup learned.
LEAST_LIKENESS = 0.5  # Correlation between a corner now and at setup.
LEAST_CONTRAST = 6.0  # Standard deviation, of 255, of a landmark that shows more than noise.
CANDIDATES = 3  # Places tried for each corner: a rim's inner and outer corners look alike.
LOST_SECONDS = 8.0  # An arm that rests on the tray is usually gone by then.


class TrayTracker:
    """Keeps `tray` on the tray's corners as frames come, and gives the tray up when it stays out of sight."""

    def __init__(self, calibration: Calibration, frame: Frame) -> None:
        self._calibration = calibration
        self._missing_since = math.inf
        self.tray = calibration.tray  # None while the tray is lost.
        self._move_to(locate(calibration, frame), frame)

    def see(self, frame: Frame, seconds: float) -> None:
        if not self._calibration.landmarks:
            return
        found = locate(self._calibration, frame)
        self._move_to(found, frame)
        seen = found or self.in_place(frame)
        self._missing_since = math.inf if seen else min(self._missing_since, seconds)
        if seconds - self._missing_since >= LOST_SECONDS:
            self.tray = None

    def in_place(self, frame: Frame) -> bool:
        """Whether two corners are still where the tray is thought to be. Arms may hide the others."""
        if self.tray is None or not self._calibration.landmarks:
            return self.tray is not None
        edges, scale = _edges(frame)
        likenesses = [
            _likeness(edges, landmark, np.array(self.tray[corner]) * scale, round(AGREEMENT_PX))[0].max()
            for landmark, corner in zip(self._calibration.landmarks, _marked(self.tray), strict=True)
        ]
        return bool(sorted(likenesses)[-2] >= LEAST_LIKENESS)

    def _move_to(self, found: Corners | None, frame: Frame) -> None:
        least = LEAST_MOVE_PX * max(frame.shape[:2]) / WORKING_PX
        if found and (self.tray is None or np.abs(np.subtract(found, self.tray)).max() >= least):
            self.tray = found


def landmarks(frame: Frame, tray: Corners | None) -> tuple[bytes, ...]:
    """The edges around four corners; nothing if they are too plain to be found again."""
    if tray is None:
        return ()
    edges, scale = _edges(frame)
    patches = [_around(edges, np.array(tray[corner]) * scale, 0)[0] for corner in _marked(tray)]
    if sum(patch.std() >= LEAST_CONTRAST for patch in patches) < 3:
        return ()
    return tuple(patch.tobytes() for patch in patches)


def locate(calibration: Calibration, frame: Frame) -> Corners | None:
    """Where the tray lies now, if at least three corners are found near their old places and agree."""
    if not calibration.tray or not calibration.landmarks:
        return None
    edges, scale = _edges(frame)
    before = np.array(calibration.tray) * scale
    marked = zip(_marked(calibration.tray), calibration.landmarks, strict=True)
    places = {corner: _places(edges, landmark, before[corner]) for corner, landmark in marked}
    best, best_likeness = None, 0.0
    for three in itertools.combinations(places, 3):
        for chosen in itertools.product(*(places[corner] for corner in three)):
            likeness = sum(likeness for likeness, _ in chosen)
            if likeness > best_likeness:
                moved = _move_rigidly(before, list(three), np.array([place for _, place in chosen]))
                if moved is not None:
                    best, best_likeness = moved, likeness
    return None if best is None else tuple((float(x), float(y)) for x, y in best / scale)


def _marked(tray: Corners) -> list[int]:
    """Which corners have a landmark."""
    return [index * len(tray) // LANDMARKS for index in range(LANDMARKS)]


def _edges(frame: Frame) -> tuple[Frame, float]:
    """A small picture of edges, which changes little with the light, and its scale."""
    scale = WORKING_PX / max(frame.shape[:2])
    step = max(1, int(0.5 / scale))  # Averaging every pixel of a large frame would cost more than all the rest.
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    small = cv2.resize(frame[::step, ::step], size, interpolation=cv2.INTER_AREA)
    # In logarithms an edge is as strong in shade as in sun.
    smooth = np.log(cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1.0) + 16)
    slope = np.hypot(cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1))
    return (255 * np.tanh(slope.max(axis=2))).astype(np.uint8), scale


def _around(edges: Frame, centre: Points, reach: int) -> tuple[Frame, Points]:
    """The square that holds a landmark anywhere within reach of a centre, and the first such centre."""
    side = LANDMARK_PX + 2 * reach
    return cv2.getRectSubPix(edges, (side, side), (float(centre[0]), float(centre[1]))), centre - reach


def _likeness(edges: Frame, landmark: bytes, centre: Points, reach: int) -> tuple[Frame, Points]:
    area, origin = _around(edges, centre, reach)
    patch = np.frombuffer(landmark, np.uint8).reshape(LANDMARK_PX, LANDMARK_PX)
    likeness = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
    return likeness * (patch.std() >= LEAST_CONTRAST), origin


def _places(edges: Frame, landmark: bytes, centre: Points) -> list[tuple[float, Points]]:
    """The few places near a centre that look most like a landmark."""
    likeness, origin = _likeness(edges, landmark, centre, REACH_PX)
    peaks = (likeness >= LEAST_LIKENESS) & (likeness == cv2.dilate(likeness, np.ones((5, 5), np.uint8)))
    places = [(float(likeness[y, x]), origin + np.array([x, y])) for y, x in np.argwhere(peaks)]
    return sorted(places, key=lambda place: -place[0])[:CANDIDATES]


def _move_rigidly(corners: Points, known: list[int], places: Points) -> Points | None:
    """All corners, after the turn and shift that takes the known ones to their places. None if there is none."""
    before, after = corners @ (1, 1j), places @ (1, 1j)  # As complex numbers, a turn is a product.
    centred = before - before[known].mean()
    turn = np.vdot(centred[known], after - after.mean()) / np.vdot(centred[known], centred[known])
    moved = centred * turn + after.mean()
    if abs(abs(turn) - 1) > MOST_SCALE_CHANGE or np.abs(moved[known] - after).max() > AGREEMENT_PX:
        return None
    return np.column_stack([moved.real, moved.imag])
