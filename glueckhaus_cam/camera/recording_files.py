"""The files of a recording, and the zip file that holds them. Nothing here needs OpenCV."""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_RECORDING_BYTES

VERSION = 1
STEPS_NAME = "recording.jsonl"
FRAMES_NAME = "frames"


def is_recording(path: Path) -> bool:
    """A problem report, or its folder: some browsers unpack what they download."""
    return path.suffix.lower() == ".zip" or os.path.isfile(path / STEPS_NAME)  # noqa: PTH113 - Path raises on a long name.


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(path) as report:
                if sum(member.file_size for member in report.infolist()) > 2 * MAX_RECORDING_BYTES:
                    raise BadInputError(f"{path} is too large for a problem report. Name another file.")
                report.extractall(folder)
        except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise BadInputError(f"Cannot unpack {path}: {error}. Download it again.") from error
        yield Path(folder)
