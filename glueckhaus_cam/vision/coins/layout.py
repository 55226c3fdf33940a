"""What is known about one wooden board. Nothing here needs OpenCV."""

from collections.abc import Mapping
from dataclasses import dataclass

from glueckhaus_cam.vision.tray.region import Corners

SquareCoins = Mapping[int, int]  # The coins on each square that can be seen. A square that cannot is left out.
SquareMarks = Mapping[int, tuple[Corners, int | None]]  # Where each square lies now, and its coins if they can be seen.


@dataclass(frozen=True)
class BoardLayout:
    """Where the squares lie in the frame, and how they look with no coin on them."""

    squares: Mapping[int, Corners]
    coin_px: float
    bare: bytes = b""  # A JPEG of the board alone. Empty: the first frames show the bare board.
