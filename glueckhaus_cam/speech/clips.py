"""The shipped recordings of the table's phrases, one file a phrase."""

import functools
import re
import zlib
from pathlib import Path

from glueckhaus_cam.speech.wav import RATE, Samples, read_mu_law

FOLDER = Path(__file__).with_name("recordings")
NAME_CHARACTERS = 40  # Enough to know a clip by its name; the checksum tells the rest apart.
SECONDS_A_CHARACTER = 0.09  # A slow speaker's pace, for a phrase that has no clip.


def clip_name(phrase: str) -> str:
    """A file name that is safe on every system, and changes with the wording and its punctuation."""
    text = phrase.strip().casefold()
    words = "-".join(re.findall(r"[a-z0-9]+", text))[:NAME_CHARACTERS].rstrip("-")
    return f"{words}-{zlib.crc32(text.encode(errors='replace')):08x}.wav"


def read_clip(phrase: str, folder: Path = FOLDER) -> Samples | None:
    """The recording of a phrase, or None if it has none or the file is damaged."""
    try:
        return read_mu_law((folder / clip_name(phrase)).read_bytes())
    except (OSError, ValueError):
        return None


@functools.lru_cache(maxsize=512)
def phrase_seconds(phrase: str) -> float:
    clip = read_clip(phrase)
    return SECONDS_A_CHARACTER * len(phrase) if clip is None else len(clip) / RATE


def damaged_clips(folder: Path = FOLDER) -> list[Path]:
    return [path for path in sorted(folder.glob("*.wav")) if not _is_whole(path)]


def _is_whole(path: Path) -> bool:
    try:
        return len(read_mu_law(path.read_bytes())) > 0
    except (OSError, ValueError):
        return False
