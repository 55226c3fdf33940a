"""Keeping the log writable on a bad card."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import set_aside
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import DamagedLogError, Database, StorageError
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import copies, repair, upgrade
from glueckhaus_cam.logbook.recovery.restore import finish_restore

LOW_DISK_BYTES = 50_000_000  # Kept free for rows: about 50,000 rolls.
CACHE_KB = 256  # A roll touches only the ends of the tables. SQLite's own 2 MB would go on filling for half a day.

NO_ROOM_FOR_PICTURES = (
    "The disk is nearly full, so new rolls are stored without pictures. "
    "To make room, download a backup, then delete an old event's pictures under Log, Events."
)
PICTURE_FAILED = "A picture could not be stored. Rolls are still stored. If it goes on, change the card."
PUT_BACK = "The log was moved or deleted during play, so the table wrote it again, whole. To copy it, make a backup."

Result = TypeVar("Result")


class WriteConnection:
    """The connection that writes the log. It upgrades an old file, repairs a damaged one, and keeps room for rolls."""

    def __init__(self, data: Path) -> None:
        self._path = data / db.LOG_NAME
        self._pictures = PictureStore(data)
        self._database: Database | None = None
        self._files: list[int | None] = []  # Which files the connection holds.
        self._repair_warning: str | None = None
        self._disk_warning: str | None = None
        self._upgrade_on_trial = False  # Until the first entry, a failure puts the old log back.
        try:
            data.mkdir(0o700, parents=True, exist_ok=True)
            finish_restore(data)
            copies.drop_drafts(data)
            self.write(lambda database: db.skip_ids(database, "entries", 0))  # Proves that the log takes a write.
        except OSError as error:
            raise BadInputError(
                f"Cannot write in {data}: {error.strerror}. Check its permissions, or choose another with --data."
            ) from error
        self._has_room()

    def close(self, failed: bool = False) -> None:
        if self._database is not None:
            with suppress(StorageError):
                self._plainly(self._open)  # The last chance to put back a log that was moved away.
        self._disconnect()
        if self._upgrade_on_trial:
            self._upgrade_on_trial = False
            self._plainly(lambda: (upgrade.undo if failed else upgrade.drop_old)(self._path))

    def warnings(self) -> list[str]:
        return [warning for warning in (self._repair_warning, self._disk_warning) if warning]

    def read(self, work: Callable[[Database], Result]) -> Result:
        """Do some work on the database, and do it again after repairing the file."""
        try:
            return self._plainly(lambda: work(self._open()))
        except DamagedLogError:
            self._disconnect()
            self._plainly(self._repair)
            return self._plainly(lambda: work(self._open()))

    def write(self, work: Callable[[Database], Result]) -> Result:
        def in_transaction(database: Database) -> Result:
            with db.transaction(database):
                return work(database)

        result = self.read(in_transaction)
        with suppress(StorageError):  # If the log was moved away just now. A failure shows at the next call.
            self._plainly(self._open)
        return result

    def after_entry(self, entry: int, jpeg: bytes | None) -> None:
        """Store the entry's picture, if it has one, and watch the disk in either case."""
        self._upgrade_on_trial = False
        with suppress(OSError):
            upgrade.drop_old(self._path)
        if self._has_room() and jpeg:
            try:
                self._pictures.save(entry, jpeg)
            except OSError:
                self._disk_warning = PICTURE_FAILED
            else:
                self._disk_warning = None if self._disk_warning == PICTURE_FAILED else self._disk_warning

    def _has_room(self) -> bool:
        """Whether a picture would still leave room for rolls."""
        try:
            has_room = shutil.disk_usage(self._path.parent).free >= LOW_DISK_BYTES
        except OSError:
            return False
        if not has_room or self._disk_warning == NO_ROOM_FOR_PICTURES:
            self._disk_warning = None if has_room else NO_ROOM_FOR_PICTURES
        return has_room

    def _plainly(self, work: Callable[[], Result]) -> Result:
        try:
            with db.plain_errors(self._path):
                return work()
        except OSError as error:
            raise StorageError(
                f"Cannot write in {self._path.parent}: {error.strerror}. "
                "Check its room and permissions, or choose another folder with --data."
            ) from error

    def _open(self) -> Database:
        if self._database is not None and self._files != self._files_in_place():
            self._put_back(self._database)
        if self._database is None:
            repair.finish_repair(self._path)
            is_new = not self._path.exists()
            if is_new:
                db.create(self._path)
            self._upgrade_on_trial |= upgrade.upgrade(self._path, keep_old=True)
            self._database = db.open_to_write(self._path)
            self._database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            db.next_id(self._database)  # SQLite makes its write-ahead file at the first read.
            self._files = self._files_in_place()
            if is_new:  # Pictures that outlived their log must not appear beside new rolls.
                with db.transaction(self._database):
                    db.skip_ids(self._database, "entries", self._pictures.newest())
            elif repair.needs_check(self._path):
                db.verify(self._database, self._path)
                repair.clear_suspicion(self._path)
        return self._database

    def _files_in_place(self) -> list[int | None]:
        return [_inode(db.companion(self._path, suffix)) for suffix in ("", "-wal", "-shm")]

    def _put_back(self, database: Database) -> None:
        """SQLite writes on into a file that has lost its name. The open connection can still read all of it."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with repair.replacing(self._path) as copy:
            database.backup(copy)
            if _inode(self._path) not in (None, self._files[0]):
                set_aside(self._path)
            self._disconnect()
        self._repair_warning = PUT_BACK

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _repair(self) -> None:
        done = repair.repair(self._path)
        self._repair_warning = (
            f"The log was damaged, and has been repaired. Rolls saved: {done.rolls:,}. "
            f"Check the coins against the wooden board. The damaged file is kept as {done.aside.name}."
        )


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
