"""Small files that survive a power cut, and text as people save it."""

import codecs
import itertools
import os
from pathlib import Path

from glueckhaus_cam.errors import BadInputError


def write_safely(path: Path, content: bytes) -> None:
    """Replace a file so that a power cut leaves either the old content or the new."""
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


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
    encoding = _encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.decode("cp1252" if encoding == "utf-8-sig" else encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if content[:2].count(0) == 1:  # UTF-16 without a mark: every other byte of plain letters is zero.
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    return "utf-8-sig"
