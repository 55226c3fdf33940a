"""Reading and reviewing the log."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import (
    checked_rolls,
    edits,
    erasing,
    event_details,
    events,
    games,
    incidents,
    players,
    reviews,
    rolls,
    timestamps,
)
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.checked_rolls import CheckedRolls
from glueckhaus_cam.logbook.database import LAST_ID, Database
from glueckhaus_cam.logbook.edits import Edit
from glueckhaus_cam.logbook.entries import GameJson
from glueckhaus_cam.logbook.event_details import EventDetails
from glueckhaus_cam.logbook.events import Event
from glueckhaus_cam.logbook.games import GameResult
from glueckhaus_cam.logbook.incidents import Incident
from glueckhaus_cam.logbook.log_file import LogFile
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.reviews import Mark
from glueckhaus_cam.logbook.rolls import Faces, LoggedRoll, Selection
from glueckhaus_cam.logbook.statistics import Statistics, gather, seconds_played
from glueckhaus_cam.logbook.timestamps import Clock, system_clock

BATCH_ROWS = 500  # Read at a time, so that a slow download holds neither memory nor the database.
MAX_CHOICES = 100  # Days, games or players offered in one list.

Listed = TypeVar("Listed", LoggedRoll, Incident, GameResult)


@dataclass(frozen=True)
class Choices:
    """What a selection can be narrowed to."""

    events: list[Event]
    days: list[str]
    games: list[int]
    players: dict[int, str]


@dataclass(frozen=True)
class LogSummary:
    rolls: int
    latest: float | None  # Seconds since 1970.


class Archive:
    """The log as staff read and mark it. Each call opens its own connection, so any thread or process may use it."""

    def __init__(self, data: Path, clock: Clock | None = None) -> None:
        self.data = data
        self.file = LogFile(data)
        self._pictures = PictureStore(data)
        self._clock = clock or system_clock()

    def exists(self) -> bool:
        return self.file.exists()

    def rolls(self, selection: Selection, after: int = 0) -> Iterator[LoggedRoll]:
        """Every selected roll, in order."""
        return self._in_batches(lambda database, after: rolls.find(database, selection, BATCH_ROWS, after), after)

    def incidents(self, event: int) -> Iterator[Incident]:
        return self._in_batches(lambda database, after: incidents.following(database, event, after, BATCH_ROWS))

    def games(self, event: int) -> Iterator[GameResult]:
        return self._in_batches(lambda database, after: games.following(database, event, after, BATCH_ROWS))

    def latest_stops(self, event: int | None, day: str | None, limit: int) -> list[Incident]:
        with self.file.reading() as database:
            return incidents.latest_stops(database, event, day, limit)

    def latest_games(self, event: int | None, day: str | None, limit: int) -> list[GameResult]:
        with self.file.reading() as database:
            return games.latest(database, event, day, limit)

    def running_game(self) -> GameJson:
        with self.file.reading() as database:
            return games.running(database)

    def checked_rolls(self) -> CheckedRolls:
        with self.file.reading() as database:
            return checked_rolls.recent(database)

    def page(
        self, selection: Selection, limit: int, after: int = 0, before: int = LAST_ID, *, newest: bool = False
    ) -> list[LoggedRoll]:
        with self.file.reading() as database:
            return rolls.find(database, selection, limit, after, before, newest=newest)

    def roll(self, roll: int) -> LoggedRoll | None:
        with self.file.reading() as database:
            roll = reviews.current_id(database, roll)
            found = rolls.find(database, Selection(show="everything"), 1, after=roll - 1)
        return found[0] if found and found[0].id == roll else None

    def picture(self, entry: int | None) -> Path | None:
        return self._pictures.find(entry)

    def jpeg(self, entry: int | None) -> bytes | None:
        path = self.picture(entry)
        try:
            return path.read_bytes() if path else None
        except OSError:  # Erased just now.
            return None

    def choices(self, selection: Selection) -> Choices:
        scope = Selection(selection.event, selection.day, show="everything")
        with self.file.reading() as database:
            if selection.event:
                events.find(database, selection.event)
            ends = [roll.game for newest in (True, False) for roll in rolls.find(database, scope, 1, newest=newest)]
            return Choices(
                events.newest_first(database),
                events.days(database, selection.event, MAX_CHOICES),
                list(range(max(ends), min(ends) - 1, -1)[:MAX_CHOICES]) if ends else [],
                players.throwers(database, selection.event, selection.player, MAX_CHOICES),
            )

    def next_to_review(self, event: Event, after: int | None = None) -> LoggedRoll | None:
        """The next standing roll that has a picture and no verdict. `after` skips that roll and all before it."""
        with self.file.reading() as database:
            oldest = self._pictures.oldest(event.first_entry, event.last_entry)
            while oldest and (roll := rolls.least_sure(database, event.id, oldest, after)):
                if self.picture(roll.picture):
                    return roll
                after = roll.id
        return None

    def review(
        self, roll: int, verdict: str | None, true_faces: Faces = (), note: str = "", seen: str | None = None
    ) -> None:
        """`seen` is the digest of the mark that the sender saw, so that nobody replaces another's unawares."""
        with self.file.writing() as database:
            reviews.mark(database, roll, Mark(verdict, true_faces, note), self._time(database), seen)

    def statistics(self, event: int | None = None, day: str | None = None) -> Statistics:
        with self.file.reading() as database:
            return gather(database, event, day)

    def seconds_played(self, event: int | None, day: str | None) -> int:
        with self.file.reading() as database:
            return seconds_played(database, event, day)

    def totals_today(self) -> dict[int, int]:
        with self.file.reading() as database:
            return gather(database, None, timestamps.today(database, self._clock)).totals

    def today(self) -> str:
        with self.file.reading() as database:
            return timestamps.today(database, self._clock)

    def set_time(self, epoch_seconds: float, utc_offset_minutes: int) -> None:
        """Take a phone's time, for the rolls to come and for those that have no confirmed time."""
        with self.file.writing() as database:
            timestamps.set_time(database, self._clock, epoch_seconds, utc_offset_minutes)

    def now(self) -> datetime:
        with self.file.reading() as database:
            return timestamps.now(database, self._clock)

    def disputed_events(self, among: list[Event]) -> list[Event]:
        """Those with rolls of this boot that the latest phone would date otherwise."""
        with self.file.reading() as database:
            spans = ((event, event.first_entry, event.last_entry) for event in among if event.first_day)
            return [event for event, first, last in spans if timestamps.is_disputed(database, self._clock, first, last)]

    def redate_event(self, event_id: int) -> None:
        """Date the event's rolls of this boot by the latest phone."""
        with self.file.writing() as database:
            event = events.find(database, event_id)
            timestamps.redate(database, self._clock, event.first_entry, event.last_entry)

    def time_is_set(self) -> bool:
        with self.file.reading() as database:
            return timestamps.is_set(database, self._clock)

    def events(self) -> list[Event]:
        """Newest first."""
        with self.file.reading() as database:
            return events.newest_first(database)

    def event(self, event: int) -> Event:
        with self.file.reading() as database:
            return events.find(database, event)

    def current_event(self) -> Event:
        return self.events()[0]

    def event_and_day(self) -> tuple[Event, str]:
        """The open event, and today."""
        with self.file.reading() as database:
            return events.newest_first(database)[0], timestamps.today(database, self._clock)

    def is_new_day(self) -> bool:
        event, today = self.event_and_day()
        return event.began_on_another_day(today)

    def rename_event(self, event: int, name: str) -> None:
        with self.file.writing() as database:
            events.rename(database, event, name)
            edits.record(database, Edit.NAME, event, self._time(database))

    def set_zone(self, event: int, utc_offset_minutes: int) -> None:
        with self.file.writing() as database:
            timestamps.set_zone(database, events.find(database, event).id, utc_offset_minutes)
            edits.record(database, Edit.ZONE, event, self._time(database))

    def details(self, event: int) -> EventDetails:
        with self.file.reading() as database:
            return event_details.read(database, event)

    def change_details(self, event: int, changes: Mapping[str, str]) -> None:
        with self.file.writing() as database:
            stored = event_details.read(database, events.find(database, event).id)
            event_details.write(database, event, replace(stored, **changes))
            edits.record(database, Edit.DETAILS, event, self._time(database))

    def start_event(self, name: str, after: int | None = None) -> int:
        """`after` is the event that the sender saw as open, so that a second tap or phone begins no further one."""
        with self.file.writing() as database:
            current = events.newest_first(database)[0]
            if after in (None, current.id):
                event = events.start(database, name, self._clock)
                edits.record(database, Edit.NAME, event, self._time(database))
                return event
            if not current.name.startswith(" ".join(name.split())):
                raise BadInputError(f"{current.title} was begun meanwhile, so nothing was changed. Look again.")
            return current.id

    def remove_event(self, event: int) -> None:
        with self.file.writing() as database:
            events.remove(database, event)

    def erase_event(self, event: int, damaged_copies: Iterable[str] = ()) -> None:
        """Delete an event's names and pictures for good, and those of the damaged copies that are named."""
        with self.file.explained():
            for name in damaged_copies:
                erasing.delete_damaged_copy(self.data, name)
            erasing.erase_everywhere(self.file.path, self.event(event), self.now().timestamp())

    def damaged_copies(self) -> list[str]:
        """Logs that were set aside and cannot be opened. They may hold names, and only a person deletes them."""
        return erasing.damaged_copies(self.data)

    def backup(self, on_repair: Callable[[int], None] = lambda rolls: None) -> Iterator[bytes]:
        """A zip file of the whole data folder, piece by piece. A damaged log is repaired on its way in."""
        return self.file.backup(on_repair)

    def check(self) -> LogSummary:
        """Read the whole log."""
        self.file.verify()
        with self.file.reading() as database:
            latest = db.scalar(database, "SELECT time FROM rolls ORDER BY id DESC LIMIT 1")
            return LogSummary(gather(database, None, None).rolls, latest)

    def _time(self, database: Database) -> float:
        return timestamps.now(database, self._clock).timestamp()

    def _in_batches(self, following: Callable[[Database, int], list[Listed]], after: int = 0) -> Iterator[Listed]:
        while True:
            with self.file.reading() as database:
                batch = following(database, after)
            if not batch:
                return
            yield from batch
            after = batch[-1].id


def open_archive(data: Path) -> Archive:
    """The log of a data folder that is there already. A mistyped folder must not pass for an empty log."""
    archive = Archive(data)
    if not archive.exists() and not data.is_dir():
        raise BadInputError(f"There is no data folder at {data}. Play a game first, or name the folder with --data.")
    return archive


def check_log(data: Path) -> LogSummary | None:
    """Read a data folder's whole log, if it has one. Raises if it is damaged, or from a newer version."""
    archive = Archive(data)
    return archive.check() if archive.exists() else None
