"""The parts of setup that this table has: how each stands now, in words, and what can be done about it alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.vision.tray.calibration import Calibration

FORGET_BOARD = "forget-board"


@dataclass(frozen=True)
class Part:
    title: str
    text: str
    steps: tuple[str, ...]
    actions: Mapping[str, str]  # Each with its button's label.
    asks: bool = False  # It is only a question, so a setup by buttons leaves it out.


def parts_of(calibration: Calibration | None, devices: Devices, live: bool) -> list[Part]:
    """Lights and buttons that are not fitted are no part. Nor is a board in a film, which answers to nothing."""
    stored = calibration if calibration and calibration.die_px else None  # A file of squares is never saved.

    def alone(actions: Mapping[str, str]) -> Mapping[str, str]:
        return actions if stored else {}

    parts = [Part("Tray and dice", _tray(stored), ("tray", "focus", "dice"), alone({"tray": "Set up the tray again"}))]
    if devices.lights.led_count:
        parts.append(Part("Lights", _lights(stored), ("lights",), alone({"lights": "Map the lights"})))
    if devices.buttons.count:
        text = "They need no setup."
        parts.append(Part("Buttons", text, ("buttons",), alone({"buttons": "Test the buttons"}), asks=True))
    parts.append(Part("Speaker", "It needs no setup.", ("speaker",), alone({"speaker": "Test the speaker"}), asks=True))
    if live and calibration and calibration.board:
        text = f"The camera watches the coins on {len(calibration.board.squares)} squares, whenever it sees the board."
        actions = {"board": "Learn the board again", FORGET_BOARD: "Stop watching the coins"}
        parts.append(Part("Board", text, ("board",), alone(actions)))
    elif live:
        text = "The coins are not watched. The table keeps count by itself."
        parts.append(Part("Board", text, ("board",), alone({"board": "Learn the board"})))
    return parts


def _tray(calibration: Calibration | None) -> str:
    if calibration is None:
        return "Not set up yet."
    where = "only inside the tray" if calibration.tray else "anywhere in view"
    return f"Dice count {where}. A die is {calibration.die_px:.0f} pixels wide."


def _lights(calibration: Calibration | None) -> str:
    if not (calibration and calibration.lights):
        return "Taken to be wired in the usual order."
    dark = ", ".join(str(square) for square in SQUARES if square not in calibration.lights)
    return f"Mapped, with no light on {dark}." if dark else "Mapped. Every square has its light."
