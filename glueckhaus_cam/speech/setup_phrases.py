"""Everything that setup says aloud."""

from glueckhaus_cam.speech.phrase import Lines


class SetupLine(Lines):
    BEGIN = "Setting up. Put both dice in the tray, and take your hands away."
    CHECK_TRAY = "Check the corners of the tray."
    THROW = "Throw both dice."
    THROW_AGAIN = "Good. Throw them again."
    CHECK_READING = "Did I read the dice right?"
    READ_WELL = "I read these dice well. They need no lessons."
    TEACH_ME = "Please teach me these dice. Take your hands away each time."
    LAY_ONE = "Lay both dice with one up."
    LAY_TWO = "Lay both dice with two up."
    LAY_THREE = "Lay both dice with three up."
    LAY_FOUR = "Lay both dice with four up."
    LAY_FIVE = "Lay both dice with five up."
    LAY_SIX = "Lay both dice with six up."
    MOVE_DICE = "Move both to new places."
    NOT_LEARNT = "I could not learn that."
    LESSONS_DONE = "I know these dice now."
    LESSONS_SHORT = "I have not learned every face. I will ask when I am not sure."
    LESSONS_OVER = "The lessons are over."
    WHICH_SQUARE = "Which square is lit?"
    PRESS_BUTTONS = "Press each button once."
    CAN_YOU_HEAR = "Can you hear me?"
    CLEAR_BOARD = "Clear the board, and take your hands away."
    LAY_COINS = "Put one coin in the middle of every square."
    TAP_SQUARES = "Tap each square on the picture."
    COIN_MISSING = "I cannot see a coin on every square."
    CHECK_SQUARES = "Check the numbers on the picture."
    BOARD_LEARNED = "I know the board now. Take the coins off."
    DONE = "Setup is done. The table is ready."
    FAILED = "Setup did not work. Nothing has changed."
    STOPPED = "Setup has stopped. Nothing has changed."

    DARK = "It is too dark. Add some light."
    GLARE = "There is glare on the tray. Give it some shade."
    BLURRED = "The picture is blurred. Clean the lens, and check the focus."
    SMALL = "The dice look too small. Lower the camera."
    SLANTED = "The camera is too slanted. Point it straight down."
    CUT_OFF = "Part of the tray is out of view. Move it under the camera."
    NO_OUTLINE = "I cannot see the edge of the tray, so I will use the whole picture."
    NO_DICE = "I cannot see any dice."
    MISREAD = "These dice are hard to read. Try other dice, or more light."
    BOARD_CUT_OFF = "I cannot see every square. Raise the camera, or move the board."
    SMALL_COINS = "The coins look too small. Lower the camera."
    NO_BOARD = "I could not learn the board, so I will not watch the coins."
    BOARD_KEPT = "I will keep the board that I know."
    NO_CAMERA = "The camera is not working. Check its cable."


LAY_FACE = {
    1: SetupLine.LAY_ONE,
    2: SetupLine.LAY_TWO,
    3: SetupLine.LAY_THREE,
    4: SetupLine.LAY_FOUR,
    5: SetupLine.LAY_FIVE,
    6: SetupLine.LAY_SIX,
}
