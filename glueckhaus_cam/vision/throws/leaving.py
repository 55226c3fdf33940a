"""Whether a die that is no longer seen is gone, rather than covered, blurred or in the dark."""

from collections.abc import Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.motion import Thumbnail

OWN_REACH = 1.6  # Die widths from a die's middle, to the end of its shadow.
HAND_REACH = 4.0  # Die widths. A hand that covers a die shows its edges within this distance.
FINGER_AREA, ARM_AREA = 2.0, 12.0  # Die faces. Each changes more of the picture than this.
MOST = 0.8  # Of a die's place, or of its surroundings.


def has_left(die: Die, then: Thumbnail, now: Thumbnail, others: Sequence[Die]) -> bool:
    """A hand can have the floor's colour, so the more has changed elsewhere, the plainer the floor must show."""
    if now.picture.shape != then.picture.shape:
        return False
    after = now.picture.astype(np.float32)
    gain = np.median((after[::3, ::3] + 1) / (then.picture[::3, ::3] + 1.0))
    distance = now.distances(die)
    ring, middle = (distance > 1) & (distance < 2.2), distance < 0.5
    if not (0.5 < gain < 2 and ring.any() and middle.any()):
        return False
    before = then.picture * np.float32(gain)
    floor = np.median(before[ring], axis=0)
    tolerance = 6 + 0.12 * floor.max()
    mottle = np.percentile(np.abs(before[ring] - floor).max(-1), 60)
    shows_floor = (np.abs(after[middle] - floor).max(-1) < tolerance + 2 * mottle).mean() > MOST

    change = np.maximum.reduce(cv2.split(np.abs(cv2.blur(after - before, (3, 3)))))
    elsewhere = np.min([distance, *map(now.distances, others)], axis=0) > OWN_REACH
    changed_area = (change[elsewhere] > tolerance).sum() / (die.size * now.scale) ** 2
    around = change[elsewhere & (distance < HAND_REACH)]
    if changed_area < FINGER_AREA or (around < tolerance / 2).sum() > MOST * len(around):
        return bool(shows_floor or (changed_area < ARM_AREA and change[middle].min() > 2 * tolerance))
    return bool(shows_floor and changed_area < ARM_AREA)
