"""Measures how well a frame shows the tray: its light, glare and sharpness."""

from collections.abc import Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import resized
from glueckhaus_cam.vision.dice.reading import Die, Frame, most_blur_px
from glueckhaus_cam.vision.tray.outline import tray_mask
from glueckhaus_cam.vision.tray.region import Corners

SAMPLE_STEP_PX = 4  # Light is judged from every fourth pixel.
BURNT_OUT = 250  # Of 255.
FINE_PX = 0.8  # A blur that removes noise and leaves edges.
STEEPEST_SHARE = 0.002  # Of the tray's pixels count as its edges...
STEEPEST_SHARE_OF_DIE = 0.05  # ...and of the square around a die.
LEAST_EDGE_STEP = 30  # Of 255. A fainter edge may be a soft shadow, and says nothing about focus.
COARSE_SHARE = 0.005  # Of the frame's longer side: the blur against which the frame's own is measured.
COARSE_DIE_WIDTHS = 0.05  # The same beside a die, where more would merge the pips.
JUDGED_SIDE_PX = 640  # A larger picture is shrunk before its focus is judged.


def tray_greys(frame: Frame, tray: Corners | None) -> Frame:
    """A sample of the tray's pixels."""
    sample, on_tray = _sample(frame, tray)
    return np.asarray(sample[on_tray] if on_tray.any() else sample)


def brightness(frame: Frame, tray: Corners | None) -> float:
    """Of the brightest things on the tray, so that white dice on black felt count as well lit."""
    return float(np.percentile(tray_greys(frame, tray), 99.9))


def glare(frame: Frame, tray: Corners | None, dice: Sequence[Die]) -> float:
    """The share of the tray that is burnt out. White dice may be."""
    sample, on_tray = _sample(frame, tray)
    for die in dice:
        centre = (round(die.x / SAMPLE_STEP_PX), round(die.y / SAMPLE_STEP_PX))
        cv2.circle(sample, centre, round(die.size / SAMPLE_STEP_PX), (0,), cv2.FILLED)
    return float((sample[on_tray] >= BURNT_OUT).sum() / max(1, on_tray.sum()))


def sharpness(frame: Frame, tray: Corners | None) -> float:
    """A number that peaks when one scene is in focus. It does not compare different scenes."""
    return float(np.square(_slopes(_grey(frame), FINE_PX)[tray_mask(frame, tray)]).mean())


def blur_px(frame: Frame, tray: Corners | None, dice: Sequence[Die]) -> float | None:
    """The width (sigma) of the sharpest edges: those of the dice if there are any, or else of the tray."""
    grey = _grey(frame)
    if not dice:
        coarse = max(2 * FINE_PX, COARSE_SHARE * max(grey.shape))
        return _edge_width(grey, tray_mask(frame, tray), coarse, STEEPEST_SHARE)
    widths = []
    for die in dice:
        side = round(1.5 * die.size)
        patch = cv2.getRectSubPix(grey, (side, side), (float(die.x), float(die.y)))
        coarse = max(2 * FINE_PX, COARSE_DIE_WIDTHS * die.size)
        widths.append(_edge_width(patch, tray_mask(patch, None), coarse, STEEPEST_SHARE_OF_DIE))
    return min((width for width in widths if width is not None), default=None)


def out_of_focus(frame: Frame) -> bool:
    """Whether dice could lie in it unseen. A picture with no edges at all is not."""
    small = resized(frame, min(1, JUDGED_SIDE_PX / max(frame.shape)))
    return (blur_px(small, None, []) or 0) > most_blur_px(max(small.shape))


def _edge_width(grey: Frame, where: Frame, coarse_px: float, share: float) -> float | None:
    """Further blur flattens a sharp edge a lot and a smeared one hardly at all, whatever their contrast."""
    fine, coarse = _slopes(grey, FINE_PX)[where], _slopes(grey, coarse_px)[where]
    steepest = coarse >= np.quantile(coarse, 1 - share)
    if not coarse.any():
        return None
    ratio = max(1.01, float(fine[steepest].mean() / coarse[steepest].mean())) ** 2
    width = np.sqrt(max(0.0, (coarse_px**2 - ratio * FINE_PX**2) / (ratio - 1)))
    step = coarse[steepest].mean() * np.sqrt(2 * np.pi) * np.hypot(width, coarse_px)
    return float(width) if step >= LEAST_EDGE_STEP else None


def _slopes(grey: Frame, blur: float) -> Frame:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur)
    return np.asarray(np.hypot(cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)) / 8)


def _grey(frame: Frame) -> Frame:
    return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)


def _sample(frame: Frame, tray: Corners | None) -> tuple[Frame, Frame]:
    sample = _grey(np.ascontiguousarray(frame[::SAMPLE_STEP_PX, ::SAMPLE_STEP_PX]))
    return sample, tray_mask(sample, tray and tuple((x / SAMPLE_STEP_PX, y / SAMPLE_STEP_PX) for x, y in tray))
