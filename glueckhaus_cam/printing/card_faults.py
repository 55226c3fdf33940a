"""The faults on the back of the volunteer's card. It quotes the table's own phrases, so that it cannot drift."""

import re

from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.languages.catalogue import N_
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.phrases import Line

STATUS_MEANINGS = {
    Status.READY: N_("Throw now"),
    Status.OFF: N_("Wait: speaking, starting or off"),
    Status.ASKING: N_("Waiting for you, or for a die"),
    Status.PAUSED: N_("Paused: press Pause"),
    Status.TROUBLE: N_("A fault: see the staff page"),
}
FOR_THE_OWNER = (Line.LOG_WARNING, Line.FILE_DAMAGED, Line.SETTINGS_WRONG, Line.LESSONS_DAMAGED, Line.VOICE_DAMAGED)
CURES: dict[tuple[Phrase, ...], str] = {
    (Line.IS_THAT(total=12),): N_("Look at the dice. Yes: press the middle button. No: throw again."),
    (Line.THROW,): N_("It did not see both dice roll. Pick them up, and throw."),
    (Line.UNREADABLE,): N_("Throw again. If it goes on, shade the tray and wipe the lens."),
    (Line.RESTLESS,): N_("Steady the stand, and keep wind and flicker off the tray."),
    (Line.CAMERA_MOVED,): N_("Straighten the stand, then set the camera up from the menu."),
    (BoardLine.HIDDEN,): N_("Play on. Take away what covers the board."),
    (Line.CAMERA_LOST,): N_("Enter rolls by phone. To reseat a ribbon cable, shut down first."),
    (Line.SPEAKER_LOST, Line.LIGHTS_LOST): N_("Play on. Check the plug: it works again by itself once that is in."),
    (Line.BUTTONS_LOST,): N_("Lift whatever leans on it. The staff page can stand in."),
    (Line.POWER_LOW,): N_("Shut down, change the power bank, and play on. The game is kept."),
    (Line.TOO_HOT,): N_("Shade its box, and open the lid."),
    (Line.PAGES_LOST,): N_("Play on by the buttons. At a quiet time, shut down and start again."),
    FOR_THE_OWNER: N_("Play on. Tell the owner what the staff page shows."),
    (Line.NOT_SAVED,): N_("Throw again. If it repeats, play without the machine, and call the owner."),
}


def first_sentence(words: str) -> str:
    return re.split(r"(?<=[.?]) ", words)[0]
