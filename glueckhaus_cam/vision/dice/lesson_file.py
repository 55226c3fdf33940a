"""`lessons.npz`: small pictures of a table's own dice, with their faces.

It holds nothing that a model computed, so it stays good when the models change or the log's pictures are erased.
"""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import sync_folder, write_safely
from glueckhaus_cam.vision.dice.reading import Frame

LESSONS_NAME = "lessons.npz"
VERSION = 1
CLUTTER = 0  # In place of a face: a thing on the tray that is no die.
MOST_BYTES = 8_000_000  # Unpacked. A full file has under 3 MB.
CLOSE_PX = 96  # The side of an example's picture.
NOT_A_LESSON_FILE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


class DamagedLessonsError(BadInputError):
    """The file of lessons is not one."""


@dataclass(frozen=True, eq=False)
class Example:
    """One die from one lesson."""

    lesson: int  # Counts up. The dice of one picture share it.
    face: int  # 1 to 6, or CLUTTER.
    size: float  # The die's side in the frame that it came from, in pixels.
    close: Frame  # Three die widths across.
    roll: int = 0  # The logged roll that it came from, so that an undo can take it back.


def load_examples(data: Path) -> list[Example]:
    """The oldest first. Empty if nothing was learnt."""
    path = data / LESSONS_NAME
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError("too large")
        with np.load(path) as stored:
            if int(stored["version"]) > VERSION:
                raise BadInputError(f"{path} is from a newer Glückhaus Cam. Update this one, or delete that file.")
            columns = [stored[name] for name in ("lesson", "face", "size", "close", "roll")]
        return [
            _checked(Example(int(lesson), int(face), float(size), close, int(roll)))
            for lesson, face, size, close, roll in zip(*columns, strict=True)
        ]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except PermissionError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the permissions.") from error
    except (*NOT_A_LESSON_FILE, OSError) as error:
        raise DamagedLessonsError(f"{path} is damaged. Restore a backup, or teach the dice again.") from error


def file_stamp(data: Path) -> tuple[int, ...]:
    """Changes whenever the lessons do."""
    try:
        status = (data / LESSONS_NAME).stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _checked(example: Example) -> Example:
    if example.close.shape != (CLOSE_PX, CLOSE_PX, 3) or example.close.dtype != np.uint8:
        raise ValueError("not a crop")
    if not (CLUTTER <= example.face <= 6 and 1 < example.size < 1e5):
        raise ValueError("not a die")
    return example


def save_examples(data: Path, examples: Sequence[Example]) -> None:
    content = io.BytesIO()
    np.savez_compressed(
        content,
        version=VERSION,
        lesson=[example.lesson for example in examples],
        face=[example.face for example in examples],
        size=[example.size for example in examples],
        close=[example.close for example in examples],
        roll=[example.roll for example in examples],
    )
    try:
        write_safely(data / LESSONS_NAME, content.getvalue())
    except OSError as error:
        raise BadInputError(f"Cannot save the lesson in {data}: {error.strerror}. Make room there.") from error


@dataclass(frozen=True)
class KnownFace:
    """A face that has been taught, for showing to staff."""

    face: int
    lessons: int  # From two on, the reader relies on them.
    picture: Frame  # The newest, 96 pixels square.


def known_faces(data: Path) -> list[KnownFace]:
    examples = load_examples(data)
    groups = {face: [example for example in examples if example.face == face] for face in range(1, 7)}
    return [KnownFace(face, len({e.lesson for e in group}), group[-1].close) for face, group in groups.items() if group]


def forget_lessons(data: Path) -> None:
    (data / LESSONS_NAME).unlink(missing_ok=True)
    sync_folder(data)
