"""Small files that survive a power cut, and text as people save it."""

import itertools
import math
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import charset_normalizer

from glueckhaus_cam.errors import BadInputError

PIN_FILE = "staff-pin.txt"  # In the data folder. Backups, cards and the pages all know it.
# Latin-1 takes the five bytes that Windows-1252 lacks, so that any file gives some text.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# UTF-16 with no byte order mark can come back with a NUL beside each letter. A run of NULs is damage, and is kept.
LONE_NUL = re.compile(r"(?<!\0)\0(?!\0)")
NOT_ASCII = re.compile(r"[^\t\r\n -~]+")


def write_safely(path: Path, content: bytes | Iterable[bytes], private: bool = False) -> None:
    """Replace a file so that a power cut leaves the old content or the new. Only its owner may read a private one."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def lock(descriptor: int, shared: bool = False) -> None:
    """Hold an open file until it is closed. Raises BlockingIOError or PermissionError if another process holds it."""
    if sys.platform == "win32":  # It has no shared locks.
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)


def sync_folder(folder: Path) -> None:
    """Make a rename in this folder survive a power cut."""
    if os.name == "nt":  # Windows cannot open a folder, and journals renames itself.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def set_aside(path: Path) -> Path:
    """Give a damaged file a free name beside it, and return that name."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    free = next(name for name in names if not name.exists())
    path.rename(free)
    sync_folder(path.parent)
    return free


def read_text(path: Path, limit: int) -> str:
    """Read a file of at most `limit` bytes in whichever encoding it was saved."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the name and the permissions.") from error
    if len(content) > limit:
        raise BadInputError(f"{path} is larger than {limit:,} bytes. Check that it is the right file, or split it.")
    return decode(content)


def decode(content: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    readings = (str(reading) for match in matches for reading in (match, *match.submatch))
    # Our files are mostly ASCII. The library's own favourite for a short line with curly quotes is Chinese.
    text = max(readings, key=lambda text: len(NOT_ASCII.sub("", text)) / (len(text) or 1))
    return LONE_NUL.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
