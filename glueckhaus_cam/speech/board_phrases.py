"""What the table says about the coins that the camera sees. Each phrase has a clip."""

from enum import StrEnum

from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.speech.phrases import NUMBERS, PLAIN_SQUARES


class BoardLine(StrEnum):
    FOLLOWED = "I will go by the coins on the board."
    COINS_GONE = "The board has lost coins, and no purse has them."
    COINS_COME = "The board has extra coins, and no purse paid them."
    RIGHT = "The board is right."
    HIDDEN = "I cannot see the board, so I will keep count myself."
    IN_SIGHT = "I can see the board again."


def still_needs(square: int) -> str:
    return f"{NUMBERS[square].capitalize()} still needs a coin."


PHRASES: tuple[str, ...] = (*map(str, BoardLine), *map(still_needs, (*PLAIN_SQUARES, WEDDING)))
