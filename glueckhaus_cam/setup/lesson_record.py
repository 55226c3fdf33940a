"""`lessons-from-log.json`: which checked rolls have been dealt with, and what staff should know of their lessons."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from glueckhaus_cam.files import write_safely

RECORD_NAME = "lessons-from-log.json"
VERSION = 1
MOST_NOTES = 3


@dataclass(frozen=True)
class LessonRecord:
    """Without it, a lesson that was refused or forgotten would be tried again at every start."""

    rolls: dict[int, tuple[int, ...]] = field(default_factory=dict)  # Each with its faces, as they were then.
    notes: tuple[str, ...] = ()  # The newest first.


def load_record(data: Path) -> LessonRecord:
    """Empty if it is missing or unreadable. The log's lessons are then taken again, which does no harm."""
    try:
        stored = json.loads((data / RECORD_NAME).read_bytes())
        rolls = {int(roll): tuple(map(int, faces)) for roll, faces in stored["rolls"].items()}
        return LessonRecord(rolls, tuple(map(str, stored["notes"]))[:MOST_NOTES])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return LessonRecord()


def save_record(data: Path, record: LessonRecord) -> None:
    rolls = {roll: "".join(map(str, faces)) for roll, faces in record.rolls.items()}
    write_safely(data / RECORD_NAME, json.dumps({"version": VERSION, "rolls": rolls, "notes": record.notes}).encode())
