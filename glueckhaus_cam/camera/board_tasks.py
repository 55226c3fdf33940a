"""The camera's share of learning the board: the bare board, each lit LED, and a coin on each square."""

import math
import statistics
from collections.abc import Sequence

from glueckhaus_cam.camera.messages import AwaitCoins, BoardFinding, BoardTask, FindLight, OutlineSquares, SeeBoard
from glueckhaus_cam.camera.task_frames import TaskFrames
from glueckhaus_cam.vision.coins.board_tracker import BoardTracker
from glueckhaus_cam.vision.coins.finder import Coin, CoinFinder
from glueckhaus_cam.vision.coins.square_finder import find_light, learn_board
from glueckhaus_cam.vision.dice.reading import Frame

SAME_PLACE_COIN_WIDTHS = 0.2
COINS_REST_SECONDS = 1.5
OTHER_SIZES = (1.7, 0.65)  # Tried when the guess at a coin's size shows few.
SAME_SIZE = 0.15  # As a share. The network finds coins best when it knows their size this well.


class BoardTasks:
    def __init__(self) -> None:
        self._bare: Frame | None = None  # The board as it lay, bare and unlit.

    def perform(self, task: BoardTask, frames: TaskFrames) -> BoardFinding:
        bare = frames.latest() if self._bare is None else self._bare
        match task:
            case SeeBoard(after_seconds, known):
                self._bare = frame = frames.rested(after_seconds).copy()
                return BoardFinding(layout=known if known and BoardTracker(known).finds(frame) else None)
            case FindLight():
                place = find_light(frames.latest(), bare)
                return BoardFinding((place,) if place else ())
            case AwaitCoins():
                return _await_coins(task, frames, bare)
            case OutlineSquares(middles, coin_px):
                return BoardFinding(layout=learn_board(bare, middles, coin_px))


def _await_coins(task: AwaitCoins, frames: TaskFrames, bare: Frame) -> BoardFinding:
    """All the coins must be seen twice, a moment apart: the last may still be on its way to the middle."""
    finder, found = CoinFinder(), task.last
    for frame in frames.resting(task.seconds):
        found = _find_coins(finder, frame, bare, found.coin_px, task.wanted)
        if len(found.places) >= task.wanted:
            first, found = (
                found,
                _find_coins(finder, frames.rested(COINS_REST_SECONDS), bare, found.coin_px, task.wanted),
            )
            moves = [min(math.dist(place, old) for old in first.places) for place in found.places]
            if len(moves) == len(first.places) and max(moves) < SAME_PLACE_COIN_WIDTHS * found.coin_px:
                break
        elif len(found.places) != len(task.last.places):
            break
    return found


def _find_coins(finder: CoinFinder, frame: Frame, bare: Frame, guess_px: float, wanted: int) -> BoardFinding:
    """Coins that are all laid at once give only one look, so their size is found within that look."""
    coin_px, coins = guess_px, finder.count(frame, guess_px, bare).coins
    for share in OTHER_SIZES if 2 * len(coins) <= wanted else ():
        if 2 * len(other := finder.count(frame, share * guess_px, bare).coins) > max(wanted, 2 * len(coins)):
            coin_px, coins = share * guess_px, other
    if 2 * len(coins) > wanted and abs(_size(coins) / coin_px - 1) > SAME_SIZE:
        coins = finder.count(frame, _size(coins), bare).coins
    return BoardFinding(
        tuple((coin.x, coin.y) for coin in coins), _size(coins) if 2 * len(coins) > wanted else guess_px
    )


def _size(coins: Sequence[Coin]) -> float:
    return statistics.median(coin.size for coin in coins)
