"""Coins that lay on the board while its bare picture was taken.

In that picture alone, such a coin cannot be told from a painted one. It shows itself when it is first taken away.
"""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.finder import SAME_COIN, Coin, CoinFinder
from glueckhaus_cam.vision.coins.network import COIN_PX
from glueckhaus_cam.vision.dice.reading import Frame

# Lengths are in coin widths.
REACH = 0.8  # From a coin's centre to the end of its shadow.
SURROUNDINGS = 1.1  # A finger or a leaf that hides a painted coin shows within this distance.
OTHER_COLOUR = 20  # Grey levels.
LEAST_CHANGED = 0.3  # Of the coin's own pixels. With fewer, the network is not asked.
FEW = 0.12  # A share of pixels that noise and shadows explain.
CERTAIN = 0.9  # The network's confidence.

Box = tuple[slice, slice]


class ForgottenCoins:
    """Knows what looks like a coin in the bare picture, and notices when one of those things has gone."""

    def __init__(self, bare: Frame, finder: CoinFinder) -> None:
        self._finder = finder
        self._suspects = list(finder.count(bare, COIN_PX).coins)

    def taken(self, picture: Frame, bare: Frame, box: Box) -> Frame | None:
        """A mask of the coins that have left this piece of the board, if any have. `bare` is lit like `picture`."""
        now, then = picture[box], bare[box]
        gone = np.zeros(picture.shape[:2], bool)
        for suspect in list(self._suspects):
            place = replace(suspect, x=suspect.x - box[1].start, y=suspect.y - box[0].start)
            if self._has_gone(place, now, then):
                self._suspects.remove(suspect)
                gone[box] |= _distances(place, now) < REACH
        return gone if gone.any() else None

    def _has_gone(self, place: Coin, now: Frame, then: Frame) -> bool:
        if not (COIN_PX <= place.x <= now.shape[1] - COIN_PX and COIN_PX <= place.y <= now.shape[0] - COIN_PX):
            return False
        distances = _distances(place, now)
        inside, around = distances < 0.5, (distances > REACH) & (distances < SURROUNDINGS)
        changed = cv2.blur(cv2.absdiff(now, then), (3, 3)).max(axis=2) > OTHER_COLOUR
        if changed[inside].mean() < LEAST_CHANGED or changed[around].mean() > FEW:
            return False
        if _foreign_share(now[inside], then[distances > REACH]) > FEW:  # A leaf or a die lies on a painted coin.
            return False
        went, _ = self._finder.compare(then, now)
        if _confidence(went, place) < CERTAIN:
            return False
        came, _ = self._finder.compare(now, then)
        # The place that a coin has left can pass for a coin that has come, but not also when it is seen by itself.
        alone = self._finder.count(now, COIN_PX).coins
        return min(_confidence(came, place), _confidence(alone, place)) < CERTAIN


def _foreign_share(colours: Frame, known: Frame) -> float:
    """The share of these pixels whose colour is not among the known ones."""
    gaps = np.abs(colours[::3, None].astype(np.int16) - known[None, ::3]).max(axis=2).min(axis=1)
    return float((gaps > OTHER_COLOUR / 2).mean())


def _distances(place: Coin, picture: Frame) -> Frame:
    rows, columns = np.indices(picture.shape[:2])
    return np.asarray(np.hypot(columns - place.x, rows - place.y) / place.size)


def _confidence(coins: Iterable[Coin], place: Coin) -> float:
    return max((coin.confidence for coin in coins if coin.distance(place) <= SAME_COIN), default=0.0)
