"""A data folder's log as anyone but the table opens it: never upgraded or repaired, whatever state it is in."""

import functools
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import DamagedLogError, Database, StorageError
from glueckhaus_cam.logbook.recovery import repair, upgrade
from glueckhaus_cam.logbook.recovery.backup import backup_chunks, is_data_folder
from glueckhaus_cam.logbook.recovery.restore import is_unfinished, locate


class LogFile:
    """Opens a connection for each use, so any thread may use it."""

    def __init__(self, data: Path) -> None:
        self._data = data

    @property
    def path(self) -> Path:
        return repair.newest(locate(self._data, db.LOG_NAME))

    def exists(self) -> bool:
        try:
            return self.path.exists()
        except OSError as error:
            raise BadInputError(f"Cannot read {self._data}: {error.strerror}. Check its permissions.") from error

    def verify(self) -> None:
        with self._as_stored() as database:
            db.verify(database, self.path)

    def is_ready(self) -> bool:
        """Whether the log can be marked as it is: sound, of today's format, and with nothing left half done."""
        try:
            self.verify()
        except DamagedLogError:
            return False
        with self._as_stored() as database:
            return not db.is_old(database) and self.path == self._data / db.LOG_NAME and not is_unfinished(self._data)

    def backup(self, on_repair: Callable[[int], None]) -> Iterator[bytes]:
        if is_unfinished(self._data):
            raise BadInputError(f"A restore in {self._data} was interrupted. Start the table once to complete it.")
        if not is_data_folder(self._data):
            raise BadInputError(f"{self._data} holds no table's data. Name the table's folder with --data.")
        with self.explained():
            yield from backup_chunks(self._data, self.path, on_repair)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._as_stored() as database:
            yield self._upgraded_copy if db.is_old(database) else database

    @contextmanager
    def writing(self) -> Iterator[Database]:
        with self.explained(), closing(db.open_to_write(self.path)) as database, db.transaction(database):
            yield database

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            with db.plain_errors(self.path):
                yield
        except DamagedLogError:
            repair.suspect(self.path)
            raise
        except OSError as error:
            cause = f"Cannot use {error.filename or self._data}: {error.strerror}."
            raise StorageError(f"{cause} Check the folder's room and permissions.") from error

    @functools.cached_property
    def _upgraded_copy(self) -> Database:
        copy = upgrade.open_as_current(self.path)
        weakref.finalize(self, copy.close)
        return copy

    @contextmanager
    def _as_stored(self) -> Iterator[Database]:
        with self.explained(), closing(db.open_to_read(self.path) if self.exists() else db.blank()) as database:
            yield database
