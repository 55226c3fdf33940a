"""What a data folder or an unpacked backup holds, in the terms that its owner knows."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam import settings
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive, Event, Selection
from glueckhaus_cam.logbook.recovery.review_folders import continues
from glueckhaus_cam.speech import own_words
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME

PARTS = {
    settings.FILE_NAME: "the settings",
    "calibration.json": "the camera's setup of the tray and the board",
    LESSONS_NAME: "the lessons about your dice",
    own_words.FOLDER: "the group's words and recordings",
}


@dataclass(frozen=True)
class Contents:
    events: list[Event] | None  # Those with rolls, newest first. None if the log cannot be read.
    parts: list[str]

    @property
    def rolls(self) -> int:
        return sum(event.rolls for event in self.events or ())


def contents_of(folder: Path) -> Contents:
    events = None
    with suppress(GlueckhausError):  # A damaged log is a good reason to restore a backup.
        events = [event for event in Archive(folder).events() if event.first_day]
    return Contents(events, [words for name, words in PARTS.items() if (folder / name).exists()])


def rolls_not_in(backup: Path, data: Path) -> int:
    """How many of a folder's rolls a backup lacks. If their logs have parted ways, all count."""
    with suppress(GlueckhausError):
        if continues(backup, data):
            return 0
        if continues(data, backup):
            last = Archive(backup).page(Selection(show="everything"), 1, newest=True)
            return sum(1 for _ in Archive(data).rolls(Selection(), after=last[0].id if last else 0))
    return contents_of(data).rolls
