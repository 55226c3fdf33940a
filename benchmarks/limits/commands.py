"""The limits that the command line meets."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.limits.cap import Ending, finish, start
from glueckhaus_cam import limits

PLAY = ("play", "--data", ".", "--simulate", "--no-web", "--rolls")
TYPED = (*PLAY, "-")
SIDE = math.isqrt(limits.MAX_PICTURE_PIXELS)
WIDE = "\N{GAME DIE}"  # One such character makes Python keep four bytes for each of a text's others.


class Trial(NamedTuple):
    arguments: tuple[object, ...]
    refusal: str | None = None  # Words of the one line that refuses it. None if it must succeed.
    prepare: Callable[[Path], object] = lambda folder: None

    def run(self, folder: Path) -> tuple[bool, Ending]:
        self.prepare(folder)
        ending = finish(start(folder, *self.arguments))
        if self.refusal is None:
            return (ending.status, ending.complaint) == (0, ""), ending
        return ending.status == 2 and ending.complaint.count("\n") == 1 and self.refusal in ending.complaint, ending


def players(count: int, characters: int) -> tuple[str, ...]:
    return "--players", ",".join(str(number).rjust(characters, "ü") for number in range(count))


def filled(name: str, size: int, unit: str, head: str = "", tail: str = "") -> Callable[[Path], object]:
    units = (size - len((head + tail).encode())) // len(unit)
    return lambda folder: (folder / name).write_bytes((head + unit * units + tail).encode())


def huge(name: str, size: int) -> Callable[[Path], object]:
    def prepare(folder: Path) -> None:
        (folder / name).touch()
        os.truncate(folder / name, size)

    return prepare


def picture(mode: str, width: int, height: int) -> Callable[[Path], object]:
    return lambda folder: Image.new(mode, (width, height), 90).save(folder / "a.png", compress_level=1)


SETTINGS, ROLLS = limits.MAX_SETTINGS_BYTES, limits.MAX_ROLLS_FILE_BYTES
WIDEST_ROW = "3 4 # ".ljust(ROLLS // limits.MAX_ROLLS_FILE_LINES - 1, "x") + "\n"  # Meets both limits at once.
LARGEST_GAME = (*players(limits.MAX_PLAYERS, limits.MAX_NAME_CHARACTERS), "--coins", limits.MAX_COINS)

QUICK = {
    "The most players, longest names and most coins": Trial(
        (*PLAY, "rolls", *LARGEST_GAME), None, filled("rolls", 100, "3 4\n")
    ),
    "One player too many": Trial((*TYPED, *players(limits.MAX_PLAYERS + 1, 2)), str(limits.MAX_PLAYERS)),
    "A name too long": Trial((*TYPED, *players(2, limits.MAX_NAME_CHARACTERS + 1)), str(limits.MAX_NAME_CHARACTERS)),
    "One coin too many": Trial((*TYPED, *players(2, 2), "--coins", limits.MAX_COINS + 1), str(limits.MAX_COINS)),
    "Settings of ten gigabytes": Trial(TYPED, "larger than", huge("settings.toml", 10**10)),
    "A calibration of ten gigabytes": Trial(TYPED, None, huge("calibration.json", 10**10)),
    "A rolls file too large": Trial((*PLAY, "rolls"), "larger than", huge("rolls", ROLLS + 1)),
    "A picture file too large": Trial(("read", "a.png"), "larger than", huge("a.png", limits.MAX_PICTURE_BYTES + 1)),
}
SLOW = {
    "The largest settings, all remarks": Trial(TYPED, None, filled("settings.toml", SETTINGS, "#\n")),
    "The largest settings, nested": Trial(TYPED, "not TOML", filled("settings.toml", SETTINGS, "[", "a = ")),
    "The largest settings, one dotted key": Trial(
        TYPED, "settings.toml", filled("settings.toml", SETTINGS, "a.", tail="a = 1")
    ),
    "The largest settings, one list": Trial(
        TYPED, "pins.squares", filled("settings.toml", SETTINGS, "1,", "[pins]\nsquares = [", "]")
    ),
    "The largest rolls file, its last line bad": Trial(
        (*PLAY, "rolls"), "no face 9", filled("rolls", ROLLS, WIDEST_ROW, f"# {WIDE}\r\n", "9 1")
    ),
    "The largest rolls file, all one line": Trial((*PLAY, "rolls"), "Line 1", filled("rolls", ROLLS, "3 ")),
    "The largest rolls file, all blank": Trial((*PLAY, "rolls"), "lines", filled("rolls", ROLLS, "\n")),
    "The largest picture": Trial(("read", "a.png"), None, picture("RGB", SIDE, SIDE)),
    "The largest picture, transparent": Trial(("read", "a.png"), None, picture("RGBA", SIDE, SIDE)),
    "The largest picture, 16 bits deep": Trial(("read", "a.png"), None, picture("I;16", SIDE, SIDE)),
    "The largest picture, smallest dice": Trial(
        ("read", "a.png", "--die-px", limits.MIN_DIE_PX), None, picture("RGB", SIDE, SIDE)
    ),
    "A small picture, largest dice": Trial(
        ("read", "a.png", "--die-px", limits.MAX_DIE_PX), None, picture("RGB", 640, 480)
    ),
    "One row of pixels too many": Trial(("read", "a.png"), "megapixels", picture("1", SIDE, SIDE + 1)),
    "One die too many": Trial(("watch", "demo", "--dice", limits.MAX_DICE + 1), str(limits.MAX_DICE)),
}
