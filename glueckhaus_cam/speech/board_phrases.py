"""What the table says about the coins that the camera sees."""

from glueckhaus_cam.speech.phrase import Lines


class BoardLine(Lines):
    FOLLOWED = "I will go by the coins on the board."
    COINS_GONE = "The board has lost coins, and no purse has them."
    COINS_COME = "The board has extra coins, and no purse paid them."
    RIGHT = "The board is right."
    HIDDEN = "I cannot see the board, so I will keep count myself."
    IN_SIGHT = "I can see the board again."
    STILL_NEEDS = "{square} still needs a coin."
