"""The log of every roll: `Logbook` writes it for the table, and `Archive` opens it to staff."""

from glueckhaus_cam.logbook.archive import Archive, LogSummary, check_log, open_archive
from glueckhaus_cam.logbook.connection import LOW_DISK_BYTES
from glueckhaus_cam.logbook.database import DamagedLogError, StorageError
from glueckhaus_cam.logbook.entries import Announcement, GivenDice, LastRoll
from glueckhaus_cam.logbook.events import Event
from glueckhaus_cam.logbook.games import GameResult
from glueckhaus_cam.logbook.incidents import Incident
from glueckhaus_cam.logbook.rolls import LoggedRoll, Selection
from glueckhaus_cam.logbook.timestamps import Clock, system_clock
from glueckhaus_cam.logbook.writer import Logbook

__all__ = [
    "LOW_DISK_BYTES",
    "Announcement",
    "Archive",
    "Clock",
    "DamagedLogError",
    "Event",
    "GameResult",
    "GivenDice",
    "Incident",
    "LastRoll",
    "LogSummary",
    "Logbook",
    "LoggedRoll",
    "Selection",
    "StorageError",
    "check_log",
    "open_archive",
    "system_clock",
]
