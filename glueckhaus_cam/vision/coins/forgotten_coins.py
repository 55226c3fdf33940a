"""Coins that lay on the board while its bare picture was taken.

In that picture alone, such a coin cannot be told from a painted one. It shows itself when it is first taken away.
"""

from collections.abc import Iterable, Sequence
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
LEAST_CHANGED = 0.2  # Square coin widths. If less of a coin has changed, the network is not asked.
FEW = 0.12  # A share of pixels that noise and shadows explain.
CERTAIN = 0.9  # The network's confidence.

Box = tuple[slice, slice]


class ForgottenCoins:
    """Knows what looks like a coin in the bare picture, and notices when one of those things has gone."""

    def __init__(self, bare: Frame, finder: CoinFinder) -> None:
        self._finder = finder
        self._suspects = finder.count(bare, COIN_PX).coins

    def missing(self, picture: Frame, bare: Frame, box: Box) -> list[Coin]:
        """The coins that this piece of the bare picture has, and `picture` lacks. Both must be lit alike."""
        now, then = picture[box], bare[box]
        changed = _changed(now, then)
        suspects = (replace(coin, x=coin.x - box[1].start, y=coin.y - box[0].start) for coin in self._suspects)
        if not any(changed[_near([coin], 0.5, now)].sum() > LEAST_CHANGED * COIN_PX**2 for coin in suspects):
            return []
        went = [coin for coin in self._finder.compare(then, now)[0] if coin.confidence >= CERTAIN]
        if not went:
            return []
        # The place that a coin has left can pass for a coin that has come, and the other way round, but less surely.
        came, _ = self._finder.compare(now, then)
        return [coin for coin in went if coin.confidence > _confidence(came, coin)]

    def uncovered(self, coins: Sequence[Coin], now: Frame, then: Frame) -> Frame:
        """A mask of where these missing coins have left plain board, and not a leaf or a coin on a painted one."""
        places, changed, alone = _near(coins, REACH, now), _changed(now, then), self._finder.count(now, COIN_PX).coins

        def is_plain(coin: Coin) -> bool:
            around = changed[_near([coin], SURROUNDINGS, now) & ~places]
            foreign = _foreign_share(now[_near([coin], 0.5, now)], then[~places])
            return bool(around.sum() <= FEW * around.size) and foreign <= FEW and _confidence(alone, coin) < CERTAIN

        return _near(list(filter(is_plain, coins)), REACH, now)


def _changed(now: Frame, then: Frame) -> Frame:
    return np.asarray(cv2.blur(cv2.absdiff(now, then), (3, 3)).max(axis=2) > OTHER_COLOUR)


def _foreign_share(colours: Frame, known: Frame) -> float:
    """The share of these pixels whose colour is not among the known ones."""
    gaps = np.abs(colours[::3, None].astype(np.int16) - known[None, ::3]).max(axis=2).min(axis=1)
    return float((gaps > OTHER_COLOUR / 2).mean())


def _near(coins: Sequence[Coin], coin_widths: float, picture: Frame) -> Frame:
    mask = np.zeros(picture.shape[:2], np.uint8)
    for coin in coins:
        cv2.circle(mask, (round(coin.x), round(coin.y)), round(coin_widths * coin.size), (1,), cv2.FILLED)
    return mask > 0


def _confidence(coins: Iterable[Coin], place: Coin) -> float:
    return max((coin.confidence for coin in coins if coin.distance(place) <= SAME_COIN), default=0.0)
