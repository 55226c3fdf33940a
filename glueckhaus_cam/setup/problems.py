"""What setup can find wrong, each with its cure."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glueckhaus_cam.camera.messages import SetupView
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.dice.reading import Die, most_blur_px
from glueckhaus_cam.vision.tray.region import Corners, side_lengths

GOOD_DIE_PX = 28  # The reader scales dice to about this size; smaller ones are enlarged.
SMALLEST_DIE_PX = 16  # Below this a pip is under three pixels wide, and those of a six merge.
GOOD_COIN_PX = 20  # The same for coins.
SMALLEST_COIN_PX = 14
DIM = 60  # Of 255, for the brightest things on the tray.
MOST_GLARE = 0.01  # Of the tray: room for a few dice to vanish in.
SOFT_DIE_WIDTHS = 0.042  # Blur (sigma) of half a pip's radius...
BLURRED_DIE_WIDTHS = 0.055  # ...and that at which neighbouring pips run together.
LEAST_SIDE_RATIO = 0.7  # Of a tray's far side to its near side: a slant of about 45°.
STEEPEST_NORMAL = 0.95  # Of a die that is seen from about 50° aside.


@dataclass(frozen=True)
class Problem:
    """Something that setup found wrong. A fatal one makes setup fail; the others are warnings."""

    name: str
    text: str
    phrase: SetupLine | None = None
    fatal: bool = False


CUT_OFF = Problem(
    "cut-off",
    "The tray looks cut off by the edge of the picture, so the whole picture is used. "
    "Move it under the camera, or raise the camera.",
    SetupLine.CUT_OFF,
)
NO_OUTLINE = Problem(
    "no-outline",
    "No tray outline was found, so the whole picture is used. "
    "Use a tray that stands out from the table, or give its four corners.",
    SetupLine.NO_OUTLINE,
)
SLANTED = Problem("slanted", "The camera is too slanted. Raise it, or move it more above the tray.", SetupLine.SLANTED)
GLARE = Problem("glare", "There is glare on the tray. Shade it, or line it with matt felt.", SetupLine.GLARE)
NO_DICE = Problem(
    "no-dice", "No dice were seen at rest. Throw dice with clear pips into the tray.", SetupLine.NO_DICE, fatal=True
)
BOARD_CUT_OFF = Problem(
    "board", "Some squares are out of view. Raise the camera, or move the board towards it.", SetupLine.BOARD_CUT_OFF
)
LIGHTS_ELSEWHERE = Problem(
    "board", "The lights do not show which square is which. Run setup on a phone, and tap the squares."
)
NO_BOARD = Problem("no-board", "The board was not learnt, so the coins are not watched.", SetupLine.NO_BOARD)
BOARD_KEPT = Problem(
    "no-board", "The board from before is kept, and is watched whenever it is in view.", SetupLine.BOARD_KEPT
)


def coins_missing(count: str) -> Problem:
    text = (
        f"{count} A coin is missed if it lay there before the board was cleared, if it looks like the board, "
        "or if its square is out of view."
    )
    return Problem("board", text)


def small_coins(coin_px: float) -> Problem:
    outcome = "They cannot be watched." if coin_px < SMALLEST_COIN_PX else "Some may be missed."
    text = (
        f"The coins are {coin_px:.0f} pixels wide, and {GOOD_COIN_PX} are needed. {outcome} "
        "Lower the camera, use larger coins, or choose a camera profile for the board."
    )
    return Problem("small-coins", text, SetupLine.SMALL_COINS)


def dark(fatal: bool) -> Problem:
    return Problem("dark", "The picture is too dark. Uncover the lens, or add a lamp.", SetupLine.DARK, fatal)


def blurred(fatal: bool) -> Problem:
    text = "The picture is blurred. Clean the lens, and focus it on the tray or raise the camera."
    return Problem("blurred", text, SetupLine.BLURRED, fatal)


def misread(fatal: bool) -> Problem:
    text = "These dice are hard to read. Use dice with clearer pips, a plainer tray or more even light."
    return Problem("misread", text, SetupLine.MISREAD, fatal)


def small(die_px: float) -> Problem:
    text = f"The dice are too small: {die_px:.0f} pixels, and {GOOD_DIE_PX} are needed. Lower the camera."
    return Problem("small", text, SetupLine.SMALL, fatal=die_px < SMALLEST_DIE_PX)


def die_size(throws: Sequence[SetupView]) -> float:
    return round(statistics.median(die.size for view in throws for die in view.reading.dice if not die.doubt), 1)


def with_tray(tray: Corners | None, cut_off: bool) -> Iterator[Problem]:
    if tray is None:
        yield CUT_OFF if cut_off else NO_OUTLINE
        return
    sides = side_lengths(tray)
    opposites = zip(sides, sides[len(sides) // 2 :], strict=False)
    if any(min(pair) < LEAST_SIDE_RATIO * max(pair) for pair in opposites):
        yield SLANTED


def seen_too_aslant(dice: Sequence[Die]) -> bool:
    return bool(dice) and statistics.median(abs(die.normal) for die in dice) > STEEPEST_NORMAL


def with_light(view: SetupView) -> Iterator[Problem]:
    """Only warnings: whether the light will do shows when dice are read."""
    if view.brightness < DIM:
        yield dark(fatal=False)
    if view.glare > MOST_GLARE:
        yield GLARE


def with_dice(throws: Sequence[SetupView]) -> Iterator[Problem]:
    die_px = die_size(throws)
    if die_px < GOOD_DIE_PX:
        yield small(die_px)
    if seen_too_aslant([die for view in throws for die in view.reading.dice]):
        yield SLANTED
    blur = min((view.blur_px for view in throws if view.blur_px is not None), default=0.0) / die_px
    if blur > BLURRED_DIE_WIDTHS or _out_of_focus(throws):
        yield blurred(fatal=True)
    elif blur > SOFT_DIE_WIDTHS:
        yield blurred(fatal=False)
    if not any(view.reading.sure for view in throws):
        yield misread(fatal=False)


def without_dice(views: Sequence[SetupView]) -> Iterator[Problem]:
    """Why no dice were seen, the likeliest cause first."""
    if all(view.brightness < DIM for view in views):
        yield dark(fatal=True)
    elif _out_of_focus(views):
        yield blurred(fatal=True)
    yield NO_DICE


def _out_of_focus(views: Sequence[SetupView]) -> bool:
    sharpest = min((view.blur_px for view in views if view.blur_px is not None), default=0.0)
    return sharpest > most_blur_px(max(views[0].frame_size))
