"""What the three buttons mean. With them a volunteer runs a day with no phone."""

from dataclasses import dataclass

from glueckhaus_cam.devices.buttons import Gesture, Press
from glueckhaus_cam.settings.sections import VOICE_MODES
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.doubts import IGNORED
from glueckhaus_cam.table.state import TableState


@dataclass(frozen=True)
class Button:
    """Its meanings in words, for the volunteer's card."""

    label: str
    press: str
    hold: str
    long_hold: str


UNDO, AGAIN, PAUSE = 1, 2, 3
BUTTONS = (
    Button("Undo", "Undo the last roll, or answer no", "Start a new game", "Walk-up play, with no players"),
    Button("Again", "Say it again, or answer yes", "Explain the game", "Set the camera up again"),
    Button("Pause", "Pause, or go on", "Voice, chime or lights only", "Shut down"),
)


def command_for(press: Press, state: TableState) -> commands.Command | None:
    """None means that there is nothing to undo."""
    if press.gesture is Gesture.PRESS:
        return _pressed(press.button, state)
    if press.gesture is Gesture.HOLD:
        next_mode = VOICE_MODES[(VOICE_MODES.index(state.voice.mode) + 1) % len(VOICE_MODES)]
        held = {UNDO: commands.NewGame(), AGAIN: commands.Introduce(), PAUSE: commands.SetVoice(next_mode)}
        return held[press.button]
    return {UNDO: commands.StartGame(), AGAIN: commands.Recalibrate(), PAUSE: commands.ShutDown()}[press.button]


def _pressed(button: int, state: TableState) -> commands.Command | None:
    answerable = state.question if state.question and state.question.faces else None
    if button == PAUSE:
        return commands.Pause(not state.paused)
    if button == AGAIN:
        return commands.Confirm(answerable.id) if answerable else commands.SayAgain()
    if answerable and answerable.reason != IGNORED:
        return commands.Dismiss(answerable.id)
    return None if state.undo is None else commands.Undo(state.undo)
