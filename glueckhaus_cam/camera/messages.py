"""What passes between the table's process and the camera's. Nothing here needs OpenCV."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from glueckhaus_cam.vision.coins.layout import BoardLayout, SquareCoins
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.region import Corners, Point


@dataclass(frozen=True)
class Sighting:
    """What the watcher reported, with its picture."""

    event: Throw | Unsure
    frame: int
    seconds: float
    picture: bytes | None  # A JPEG of the tray and nothing around it.
    epoch: int = 0  # That of the request in force when it was seen.


@dataclass(frozen=True)
class BoardSighting:
    """The coins on the wooden board. It comes before any throw that was seen in the same frame."""

    squares: tuple[int, ...]  # All that are watched.
    coins: SquareCoins
    seconds: float


@dataclass(frozen=True)
class Completed:
    """A calibration from a file of squares, with what the first frames added. A restarted process must be given it."""

    calibration: Calibration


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


@dataclass(frozen=True)
class AwaitLesson:
    """Answered with a SetupView, once both dice have been laid anew and learnt or refused, or time runs out."""

    tray: Corners | None
    face: int
    die_px: float | None
    seconds: float
    afresh: bool  # Otherwise it repeats the last request, and dice that moved since that one count.


@dataclass(frozen=True)
class LoggedLesson:
    """A checked roll, for the process that learns during play."""

    data: Path
    roll: int
    faces: tuple[int, ...]
    jpeg: bytes
    die_px: float | None
    tray_px: float  # The tray's longer side in a frame, or 0 if that is not known.


@dataclass(frozen=True)
class LessonOutcome:
    """What became of a lesson, in words for staff."""

    refused: str | None = None
    notes: tuple[str, ...] = ()  # What became of earlier lessons.


@dataclass(frozen=True)
class SeeBoard:
    """Keep the view as it is once it rests, to compare others with. Answered with `known`, if that is still in view."""

    after_seconds: float = 0.0
    known: BoardLayout | None = None


@dataclass(frozen=True)
class FindLight:
    """Answered with the place that is brighter than in the view that was kept, if there is one."""


@dataclass(frozen=True)
class AwaitCoins:
    """Answered with the coins laid since the view was kept, once another number of them rests or time is up."""

    wanted: int
    last: "BoardFinding"  # Its size of a coin may be only a guess.
    seconds: float


@dataclass(frozen=True)
class OutlineSquares:
    """Answered with the board in the view that was kept."""

    middles: Mapping[int, Point]
    coin_px: float


BoardTask = SeeBoard | FindLight | AwaitCoins | OutlineSquares
Task = FindTray | Focus | AwaitDice | AwaitLesson | BoardTask


@dataclass(frozen=True)
class BoardFinding:
    """What a task on the board found."""

    places: tuple[Point, ...] = ()
    coin_px: float = 0.0
    layout: BoardLayout | None = None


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
    board: BoardFinding = BoardFinding()
    lesson: LessonOutcome | None = None
    unread: bool = False  # Time ran out, and the tray did not show dice that were read surely.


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
    cup: bool = False  # They may be slammed down under a cup.
    die_px: float | None = None  # Stands in for a calibration's.
    data: Path | None = None  # The folder with the lessons. It is read when the process starts.
    record_to: Path | None = None  # The folder in which the tray is recorded, for a problem report.

    @property
    def watching(self) -> bool:
        return not (self.paused or self.borrowed)


Event = Sighting | BoardSighting | CameraHealth | Ended
Report = Event | Completed | Heartbeat | LiveView | Answer
