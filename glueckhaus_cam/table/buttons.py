"""What the three buttons mean. With them a volunteer runs a day with no phone."""

from glueckhaus_cam.devices.buttons import Gesture, Press
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import Announcer, Topic
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.table.menu import Menu
from glueckhaus_cam.table.state import TableState

UNDO, AGAIN, PAUSE = 1, 2, 3
BUTTONS = ("Undo", "Middle", "Pause")  # As the wiring pictures name them.


def meaning_of(press: Press, state: TableState, announcer: Announcer, menu: Menu) -> commands.Command | None:
    """None if the press asks nothing of the table, and has been answered here."""
    if state.buttons_locked:
        if state.topic is Topic.NOTHING:  # A toddler must not cut off the call, either.
            announcer.remind(Cue.of(CueKind.INFO, Line.BUTTONS_LOCKED))
    elif state.topic is Topic.SETUP:
        return commands.StopSetup()
    elif press.gesture is Gesture.LONG_HOLD:
        return commands.ShutDown() if press.button == PAUSE else None
    elif press.gesture is Gesture.HOLD and press.button == PAUSE:
        announcer.announce(Cue.of(CueKind.INFO, Line.KEEP_HOLDING), aloud=True)
    elif press.gesture is Gesture.HOLD:
        menu.open([state.names[player] for player in state.game.roster])
    elif state.topic is Topic.MENU:
        return {UNDO: menu.leave, AGAIN: menu.step, PAUSE: menu.choose}[press.button]()
    elif press.button == PAUSE:
        return commands.Pause(not state.paused)
    elif press.button == AGAIN:
        is_yes = state.topic is Topic.JUST_ASKED
        return commands.Confirm(state.question.id) if state.question and is_yes else commands.SayAgain()
    elif state.question and state.question.cue:
        return commands.Dismiss(state.question.id)
    elif state.undo:
        return commands.Undo()
    else:
        announcer.announce(Cue.of(CueKind.WARN, Line.NOTHING_TO_UNDO))
    return None
