"""Reading and reviewing the log."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook import events, players, rolls, timestamps
from glueckhaus_cam.logbook.database import LAST_ID, DamagedLogError, Database, StorageError
from glueckhaus_cam.logbook.events import Event
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import repair
from glueckhaus_cam.logbook.recovery.backup import backup_chunks
from glueckhaus_cam.logbook.recovery.restore import is_unfinished, locate
from glueckhaus_cam.logbook.rolls import Faces, LoggedRoll, Selection
from glueckhaus_cam.logbook.statistics import Statistics, gather
from glueckhaus_cam.logbook.timestamps import Clock, system_clock

BATCH_ROLLS = 500  # Read at a time, so that a slow download holds neither memory nor the database.
MAX_CHOICES = 100  # Days, games or players offered in one list.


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
        self._data = data
        self._pictures = PictureStore(data)
        self._clock = clock or system_clock()

    def exists(self) -> bool:
        try:
            return self._path.exists()
        except OSError as error:
            raise BadInputError(f"Cannot read {self._data}: {error.strerror}. Check its permissions.") from error

    def rolls(self, selection: Selection) -> Iterator[LoggedRoll]:
        """Every selected roll, in order."""
        after = 0
        while batch := self.page(selection, BATCH_ROLLS, after=after):
            yield from batch
            after = batch[-1].id

    def page(
        self, selection: Selection, limit: int, after: int = 0, before: int = LAST_ID, *, newest: bool = False
    ) -> list[LoggedRoll]:
        with self._reading() as database:
            return rolls.find(database, selection, limit, after, before, newest=newest)

    def roll(self, roll: int) -> LoggedRoll | None:
        found = self.page(Selection(show="everything"), 1, after=roll - 1)
        return found[0] if found and found[0].id == roll else None

    def picture(self, entry: int | None) -> Path | None:
        return self._pictures.find(entry)

    def jpeg(self, entry: int | None) -> bytes | None:
        path = self.picture(entry)
        try:
            return path.read_bytes() if path else None
        except OSError:  # Deleted just now, to free space.
            return None

    def choices(self, selection: Selection) -> Choices:
        scope = Selection(selection.event, selection.day, show="everything")
        with self._reading() as database:
            event = events.find(database, selection.event) if selection.event else None
            games = [roll.game for newest in (True, False) for roll in rolls.find(database, scope, 1, newest=newest)]
            return Choices(
                events.newest_first(database),
                events.days(database, selection.event, MAX_CHOICES),
                list(range(max(games), min(games) - 1, -1)[:MAX_CHOICES]) if games else [],
                players.of_event(database, event, MAX_CHOICES),
            )

    def next_to_review(self, event: Event, after: int | None = None) -> LoggedRoll | None:
        """The least sure reading that has a picture and no verdict. `after` skips that roll and all before it."""
        with self._reading() as database:
            oldest = self._pictures.oldest(event.first_entry, event.last_entry)
            while oldest and (roll := rolls.least_sure(database, event.id, oldest, after)):
                if self.picture(roll.picture):
                    return roll
                after = roll.id
        return None

    def review(self, roll: int, verdict: str | None, true_faces: Faces = (), note: str = "") -> None:
        with self._writing() as database:
            rolls.review(database, roll, verdict, true_faces, note)

    def statistics(self, event: int | None = None, day: str | None = None) -> Statistics:
        with self._reading() as database:
            return gather(database, event, day)

    def totals_today(self) -> dict[int, int]:
        with self._reading() as database:
            return gather(database, None, timestamps.today(database, self._clock)).totals

    def today(self) -> str:
        with self._reading() as database:
            return timestamps.today(database, self._clock)

    def set_time(self, epoch_seconds: float, utc_offset_minutes: int) -> None:
        """Take a phone's time, and date this boot's rolls by it."""
        with self._writing() as database:
            timestamps.set_time(database, self._clock, epoch_seconds, utc_offset_minutes)

    def time_is_set(self) -> bool:
        with self._reading() as database:
            return timestamps.is_set(database, self._clock)

    def events(self) -> list[Event]:
        """Newest first."""
        with self._reading() as database:
            return events.newest_first(database)

    def event(self, event: int) -> Event:
        with self._reading() as database:
            return events.find(database, event)

    def current_event(self) -> Event:
        return self.events()[0]

    def rename_event(self, event: int, name: str) -> None:
        with self._writing() as database:
            events.rename(database, event, name)

    def start_event(self, name: str) -> int:
        with self._writing() as database:
            return events.start(database, name, timestamps.today(database, self._clock))

    def erase_event(self, event_id: int) -> None:
        """Delete an event's names and pictures for good. Its rolls stay."""
        event = self.event(event_id)
        with self._explained(), closing(db.open_to_write(self._path)) as database:
            self._pictures.erase(event.first_entry, event.last_entry)  # First: it makes room on a full disk.
            with db.transaction(database):
                players.erase_names(database, event)
            # The write-ahead file still holds the names. Emptying it blocks the table, so readers get only a moment.
            database.execute("PRAGMA busy_timeout = 500")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def copies_set_aside(self) -> list[str]:
        """Damaged logs and data from before a restore. They may hold names, and only a person deletes them."""
        return sorted(
            path.name
            for pattern in (f"{db.LOG_NAME}.damaged-*", "before-restore-*")
            for path in self._data.glob(pattern)
        )

    def backup(self) -> Iterator[bytes]:
        """A zip file of the whole data folder, piece by piece."""
        if is_unfinished(self._data):
            raise BadInputError(f"A restore in {self._data} was interrupted. Start the table once to complete it.")
        with self._reading() as database:
            yield from backup_chunks(self._data, database)

    def check(self) -> LogSummary:
        """Read the whole log."""
        with self._reading() as database:
            db.verify(database, self._path)
            latest = db.scalar(database, "SELECT time FROM rolls ORDER BY id DESC LIMIT 1")
            return LogSummary(gather(database, None, None).rolls, latest)

    @property
    def _path(self) -> Path:
        return locate(self._data, db.LOG_NAME)

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with self._explained(), closing(db.open_to_read(self._path) if self.exists() else db.blank()) as database:
            yield database

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with self._explained(), closing(db.open_to_write(self._path)) as database, db.transaction(database):
            yield database

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with db.plain_errors(self._path):
                yield
        except DamagedLogError:
            repair.suspect(self._path)
            raise
        except OSError as error:
            cause = f"Cannot use {error.filename or self._data}: {error.strerror}."
            raise StorageError(f"{cause} Check the folder's room and permissions.") from error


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
