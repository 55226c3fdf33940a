"""What the three buttons mean. With them a volunteer runs a day with no phone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Button:
    """Its meanings in words, for the volunteer's card."""

    label: str
    press: str
    hold: str
    long_hold: str


UNDO, AGAIN, PAUSE = 1, 2, 3
BUTTONS = (
    Button("Undo", "Undo the last roll, or answer no", "Open the menu", ""),
    Button("Again", "Say it again, or answer yes", "Open the menu", ""),
    Button("Pause", "Pause, or go on", "", "Shut down"),
)
