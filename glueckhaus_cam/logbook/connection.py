"""Keeping the log writable on a bad card."""

import errno
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import set_aside
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.database import DamagedLogError, Database, DiskFullError, OldFormatError, StorageError
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.logbook.recovery import repair
from glueckhaus_cam.logbook.recovery.backup import drop_snapshots
from glueckhaus_cam.logbook.recovery.restore import finish_restore

LOW_DISK_BYTES = 50_000_000  # Kept free for rows: about 50,000 rolls.
GIVE_UP_BYTES = 2_000_000  # Pictures deleted at a time: few enough not to delay a roll.

PICTURES_GIVEN_UP = "The disk is nearly full, so the oldest pictures are being deleted. Rolls are still stored."
NO_ROOM_FOR_PICTURES = "The disk is nearly full, so no pictures are stored. Free some room soon, or change the card."
PICTURE_FAILED = "A picture could not be stored. Rolls are still stored. Check the card with: glueckhaus-cam doctor"
PUT_BACK = "The log was moved or deleted during play, so the table wrote it again, whole. To copy it, make a backup."

Result = TypeVar("Result")


class WriteConnection:
    """The connection that writes the log. It frees space when the disk is full, and repairs a damaged file."""

    def __init__(self, data: Path) -> None:
        self._path = data / db.LOG_NAME
        self._pictures = PictureStore(data)
        self._database: Database | None = None
        self._files: list[int | None] = []  # Which files the connection holds.
        self._repair_warning: str | None = None
        self._disk_warning: str | None = None
        try:
            data.mkdir(parents=True, exist_ok=True)
            finish_restore(data)
            drop_snapshots(data)
            self.write(lambda database: db.skip_ids(database, "entries", 0))  # Proves that the log takes a write.
        except OSError as error:
            raise BadInputError(
                f"Cannot write in {data}: {error.strerror}. Check its permissions, or choose another with --data."
            ) from error
        self._keep_room()

    def close(self) -> None:
        if self._database is not None:
            with suppress(StorageError):
                self._plainly(self._open)  # The last chance to put back a log that was moved away.
        self._disconnect()

    def warnings(self) -> list[str]:
        return [warning for warning in (self._repair_warning, self._disk_warning) if warning]

    def read(self, work: Callable[[Database], Result]) -> Result:
        """Do some work on the database, and do it again after freeing space or repairing the file."""
        try:
            return self._with_room(lambda: work(self._open()))
        except DamagedLogError:
            self._disconnect()
            self._with_room(self._repair)
            return self._with_room(lambda: work(self._open()))

    def write(self, work: Callable[[Database], Result]) -> Result:
        def in_transaction(database: Database) -> Result:
            with db.transaction(database):
                return work(database)

        result = self.read(in_transaction)
        with suppress(StorageError):  # If the log was moved away just now. A failure shows at the next call.
            self._plainly(self._open)
        return result

    def add_picture(self, entry: int, jpeg: bytes | None) -> None:
        """Follows every entry, with or without a picture, so that the disk is watched in either case."""
        if self._keep_room() and jpeg:
            try:
                self._pictures.save(entry, jpeg)
            except OSError:
                self._disk_warning = PICTURE_FAILED
            else:
                self._disk_warning = None if self._disk_warning == PICTURE_FAILED else self._disk_warning

    def _keep_room(self) -> bool:
        """Returns whether there is room for a picture."""
        try:
            free = shutil.disk_usage(self._path.parent).free
        except OSError:
            return False
        if free >= LOW_DISK_BYTES:
            # The margin keeps the warning up between two deletions.
            if free > LOW_DISK_BYTES + 2 * GIVE_UP_BYTES and self._disk_warning != PICTURE_FAILED:
                self._disk_warning = None
            return True
        free += self._pictures.give_up(GIVE_UP_BYTES)
        self._disk_warning = PICTURES_GIVEN_UP if free >= LOW_DISK_BYTES else NO_ROOM_FOR_PICTURES
        return free >= LOW_DISK_BYTES

    def _with_room(self, work: Callable[[], Result]) -> Result:
        wanted = GIVE_UP_BYTES
        while True:
            try:
                return self._plainly(work)
            except DiskFullError:
                # With room to spare, the card is failing, and deleting pictures would not help.
                needed = LOW_DISK_BYTES + 2 * (self._path.stat().st_size if self._path.exists() else 0)
                if shutil.disk_usage(self._path.parent).free > needed or not self._pictures.give_up(wanted):
                    raise
                self._disk_warning = PICTURES_GIVEN_UP
                wanted *= 2

    def _plainly(self, work: Callable[[], Result]) -> Result:
        try:
            with db.plain_errors(self._path):
                return work()
        except OSError as error:
            kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT) else StorageError
            raise kind(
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
            try:
                self._database = db.open_to_write(self._path)
            except OldFormatError:
                repair.upgrade(self._path)
                self._database = db.open_to_write(self._path)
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
