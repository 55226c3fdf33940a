"""Folders in which a backup is reviewed. Each is a copy, so it may be upgraded, and may take marks from the others."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.files import lock
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.recovery import copies, upgrade
from glueckhaus_cam.logbook.recovery.carry_over import carry_over

WINDOWS_LOCK = ".review.lock"  # Other systems lock the folder itself, so that reviewing adds no file to it.


def take_marks(folder: Path, others: Iterable[Path]) -> int:
    """Carry over what staff did in other folders with the same table's log. Returns the marks that it gained."""
    marks, log = 0, folder / db.LOG_NAME
    for other in sorted({other.resolve() for other in others} - {folder.resolve()}):
        with ExitStack() as stack:
            try:
                with db.plain_errors(other):
                    source = stack.enter_context(closing(upgrade.open_as_current(other / db.LOG_NAME)))
                    db.verify(source, other)
            except (GlueckhausError, OSError):  # Not a log that this program can read, so not one of ours.
                continue
            with db.plain_errors(log), closing(db.open_to_write(log)) as target, db.transaction(target):
                marks += carry_over(source, target)
    return marks


def continues(later: Path, earlier: Path) -> bool:
    """Whether one folder's log holds all the entries of the other's."""
    with (
        db.plain_errors(earlier / db.LOG_NAME),
        closing(db.open_to_read(later / db.LOG_NAME)) as longer,
        closing(db.open_to_read(earlier / db.LOG_NAME)) as shorter,
    ):
        return copies.share_entry(longer, shorter, db.scalar(shorter, "SELECT max(id) FROM entries"))


@contextmanager
def under_review(folder: Path) -> Iterator[None]:
    """Keep restores out of a folder. A table may play in it meanwhile, and a second review may open it."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(_held(folder, shared=True))
        yield


@contextmanager
def not_under_review(folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(_held(folder, shared=False))
        except (BlockingIOError, PermissionError) as error:
            raise BadInputError(
                f"{folder} is open for review, so nothing was changed. Stop that review, and restore again."
            ) from error
        yield


@contextmanager
def _held(folder: Path, shared: bool) -> Iterator[None]:
    if sys.platform == "win32":
        descriptor = os.open(folder / WINDOWS_LOCK, os.O_RDWR | os.O_CREAT)
    else:
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        lock(descriptor, shared)
        yield
    finally:
        os.close(descriptor)
