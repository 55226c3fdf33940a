"""What passes between "Try your dice" and the process that reads its files. Nothing here needs OpenCV."""

from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.vision.dice.reading import Reading


@dataclass(frozen=True)
class TrialFile:
    """A photo or a video to be read."""

    path: Path
    name: str  # As its owner knows it.
    data: Path  # The folder with the lessons.


@dataclass(frozen=True)
class TrialPicture:
    """One photo, or one throw in a video, at the size at which it was read."""

    jpeg: bytes
    size: tuple[int, int]
    reading: Reading
    brightness: float  # Of the brightest things in it, from 0 to 255.
    blur_px: float | None  # How far edges are smeared. None: there is no edge to judge by.
    glare: float  # The share that is burnt out, of the worst die or the floor around it.


# The process sends the seconds of a video that it has seen, a picture, or the cause and cure of a refusal.
TrialReport = float | TrialPicture | str
