"""What passes between the table's process and the camera's. Nothing here needs OpenCV."""

from dataclasses import dataclass
from enum import StrEnum

from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.tray.calibration import Calibration, Corners


@dataclass(frozen=True)
class Sighting:
    """What the watcher reported, with its picture."""

    event: Throw | Unsure
    frame: int
    seconds: float
    picture: bytes | None  # A JPEG of the tray and nothing around it.
    epoch: int = 0  # That of the request in force when it was seen.


class Condition(StrEnum):
    WORKING = "working"
    LOST = "lost"  # Missing, busy, frozen or crashed. It is opened again by itself.
    MOVED = "moved"  # Dice are still read, but the calibration no longer fits the view.


@dataclass(frozen=True)
class CameraHealth:
    condition: Condition
    message: str


@dataclass(frozen=True)
class Ended:
    """A video file or the demo has run out."""

    error: str | None = None


@dataclass(frozen=True)
class Heartbeat:
    """The camera's process is alive."""


@dataclass(frozen=True)
class LiveView:
    picture: bytes


@dataclass(frozen=True)
class FindTray:
    """Answered with a SetupView."""

    after_seconds: float = 0.0  # Time for hands to leave.
    afresh: bool = False  # Go by its outline alone, even if the calibrated corners can still be found.


@dataclass(frozen=True)
class Focus:
    """Answered with a SetupView, once the lens is fixed and the light metered."""

    tray: Corners | None


@dataclass(frozen=True)
class AwaitDice:
    """Answered with a SetupView, once dice rest that differ from `last`, or without dice when time or film runs out."""

    tray: Corners | None
    last: Reading
    seconds: float


Task = FindTray | Focus | AwaitDice


@dataclass(frozen=True)
class SetupView:
    """One frame, measured for setup."""

    camera: str
    frame_size: tuple[int, int]
    tray: Corners | None
    cut_off: bool
    landmarks: tuple[bytes, ...]
    focus: float | None
    brightness: float  # Of the brightest things on the tray, from 0 to 255.
    glare: float  # The share of the tray that is burnt out.
    blur_px: float | None  # How far edges are smeared. None: there is no edge to judge by.
    reading: Reading
    picture: bytes


@dataclass(frozen=True)
class Answer:
    task_number: int
    view: SetupView


@dataclass(frozen=True)
class CameraRequest:
    """All that the table wants now. Only the latest matter, so a new process needs no history."""

    calibration: Calibration | None
    paused: bool = False
    borrowed: bool = False  # By setup.
    epoch: int = 0  # The table raises it whenever the dice now on the tray must not count.
    views: int = 0  # Grows whenever someone wants a live view.
    task: Task | None = None
    task_number: int = 0
    dice: int = 2  # In a throw.
    die_px: float | None = None  # Stands in for a calibration's.

    @property
    def watching(self) -> bool:
        return not (self.paused or self.borrowed)


Event = Sighting | CameraHealth | Ended
Report = Event | Heartbeat | LiveView | Answer
