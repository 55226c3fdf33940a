"""The squares, the dice, and what a roll can ask for."""

import reprlib
from enum import StrEnum

from glueckhaus_cam.errors import BadInputError

PIG = 2
FOUR = 4  # The one total that has no square, unless a house rule gives it one.
WEDDING = 7
KING = 12

SQUARES = (2, 3, 5, 6, 7, 8, 9, 10, 11, 12)
LAYOUT = ((12,), (11, 7, 3), (10,), (6, 9, 5), (8,), (2,))  # Rows, from the top of the board.

Faces = tuple[int, int]


class Action(StrEnum):
    PASS = "pass"
    PAY = "pay"
    TAKE = "take"
    PIG = "pig"
    KING = "king"
    AGAIN = "again"  # These two arise only from a house rule for four.
    HOUSE = "house"
    THROW_OFF = "throw-off"  # Between the tied teams of a class. No coin moves.


def checked_faces(faces: object) -> Faces:
    """Two faces from 1 to 6, out of whatever was sent."""
    if not isinstance(faces, list | tuple) or len(faces) != 2:
        raise BadInputError("A roll needs exactly two faces. Give two numbers from 1 to 6, such as 3 and 4.")
    for face in faces:
        if type(face) is not int or not 1 <= face <= 6:
            raise BadInputError(f"A die has no face {reprlib.repr(face)}. Give two numbers from 1 to 6.")
    return faces[0], faces[1]
