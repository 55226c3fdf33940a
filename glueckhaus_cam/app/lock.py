"""One writer for each data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import lock

LOCK_NAME = ".lock"
STOP_IT = "Stop that one first (as a service: sudo systemctl stop glueckhaus-cam), or give another folder with --data."


class FolderInUseError(BadInputError):
    """Another command holds the data folder."""


@contextmanager
def data_lock(data: Path, cure: str = STOP_IT) -> Iterator[None]:
    """Make the folder and hold it. The system lets go when the process dies, so a power cut leaves no stale lock."""
    try:
        data.mkdir(0o700, parents=True, exist_ok=True)  # It will hold names and the PIN.
        file = (data / LOCK_NAME).open("ab")
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BadInputError(
            f"Cannot write to the data folder {data}: {cause}. Make it a writable folder, or give another with --data."
        ) from error
    with file:
        try:
            lock(file.fileno())
        except (BlockingIOError, PermissionError) as error:
            raise FolderInUseError(f"Another glueckhaus-cam is already using {data}. {cure}") from error
        yield
