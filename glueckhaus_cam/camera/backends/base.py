"""What every camera offers."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.vision.dice.reading import Frame

FRAME_SECONDS = 2.0  # A camera that sends nothing for this long has frozen.
FIRST_FRAME_SECONDS = 8.0  # Some webcams take several seconds to wake.


class Shot(NamedTuple):
    """A frame, and when it was taken."""

    frame: Frame
    seconds: float  # By the camera's own clock, which starts anywhere and never runs backwards.


class CameraBusyError(DeviceError):
    """Another program holds the camera."""

    def __init__(self) -> None:
        super().__init__(
            "The camera is in use by another program. Close that program; "
            "if it is the table's service, run: sudo systemctl stop glueckhaus-cam"
        )


class Camera(ABC):
    """An open source of frames. Each backend is one subclass."""

    name: str
    lens_positions: tuple[float, ...] = ()  # The focus settings worth trying; none without a focus motor.
    stops = 0.0  # The exposure compensation in force.
    repeating = False  # The last shot was no new frame of a file, but the one before it, shown for longer.

    @abstractmethod
    def read(self) -> Shot | None:
        """The next frame, or None at the end of a film. A live camera gives its newest, or raises DeviceError."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the camera, so that another program can open it."""

    def skip_to(self, seconds: float) -> int:
        """Pass over the frames before this moment, where that saves decoding them. Returns how many a film had."""
        return 0

    def set_focus(self, position: float | None) -> None:  # noqa: B027 - Most cameras have no motor.
        """Hold the lens at one of `lens_positions`, or with None where it would be without setup."""

    def compensate(self, stops: float) -> None:  # noqa: B027 - Most cameras meter as they please.
        """Make the automatic exposure this much brighter."""
