"""Clips of a synthetic voice. A clip is named after its words, so other words never find it."""

import re
import zlib
from pathlib import Path

from glueckhaus_cam.speech.wav import Samples, read_mu_law

SHIPPED = Path(__file__).with_name("recordings")  # One folder a language.
NAME_CHARACTERS = 40  # Enough to know a clip by its name; the checksum tells the rest apart.


def clip_name(words: str, suffix: str = ".wav") -> str:
    """A file name that is safe on every system, and changes with the wording and its punctuation."""
    text = words.strip().casefold()
    start = "-".join(re.findall(r"[a-z0-9]+", text))[:NAME_CHARACTERS].rstrip("-")
    return f"{start}-{zlib.crc32(text.encode(errors='replace')):08x}{suffix}"


def read_clip(path: Path) -> Samples | None:
    """None if there is no such file, or it is damaged."""
    try:
        clip = read_mu_law(path.read_bytes())
    except (OSError, ValueError):
        return None
    return clip if len(clip) else None


def damaged_clips(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.wav")) if read_clip(path) is None]
