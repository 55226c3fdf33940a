"""The values that the table hands to the logbook, and gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from sqlite3 import Row
from typing import Any

GameJson = Mapping[str, Any]  # The game as JSON. It names players by id only, so that names can be erased.


@dataclass(frozen=True)
class GivenDice:
    """Dice as the camera or a person gave them."""

    faces: tuple[int, ...]
    source: str = "typed"  # Or "camera", or "confirmed" for a reading that a person accepted.
    confidence: float | None = None
    delay: float | None = None  # Seconds from rest to the reader's decision.
    picture: bytes | None = None  # A JPEG of the tray alone.


@dataclass(frozen=True)
class Announcement:
    """A ruling as it was announced."""

    player: int | None
    action: str
    coins: int
    lit: tuple[int, ...]
    say: str


@dataclass(frozen=True)
class LastRoll:
    """The newest roll that stands, with what is needed to undo it."""

    id: int
    faces: tuple[int, ...]
    announcement: Announcement
    before: dict[str, Any] | None


def local_time(row: Row) -> datetime:
    return datetime.fromtimestamp(int(row["time"]), timezone(timedelta(minutes=row["utc_offset"])))


def to_digits(faces: Sequence[int]) -> str:
    return "".join(map(str, faces))


def from_digits(digits: str | None) -> tuple[int, ...]:
    return tuple(map(int, digits or ""))
