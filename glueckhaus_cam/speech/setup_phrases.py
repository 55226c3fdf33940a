"""Everything that setup says aloud. Each phrase has a clip."""

from enum import StrEnum


class Phrase(StrEnum):
    BEGIN = "Setting up. Put both dice in the tray, and take your hands away."
    CHECK_TRAY = "Check the corners of the tray."
    THROW = "Throw both dice."
    THROW_AGAIN = "Good. Throw them again."
    CHECK_READING = "Did I read the dice right?"
    WHICH_SQUARE = "Which square is lit?"
    PRESS_BUTTONS = "Press each button once."
    CAN_YOU_HEAR = "Can you hear me?"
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
    NO_CAMERA = "The camera is not working. Check its cable."


PHRASES = tuple(phrase.value for phrase in Phrase)
