"""What the volunteer's card says. It quotes the table's own buttons, lights and phrases, so that it cannot drift."""

import re

from glueckhaus_cam.devices.buttons import LONG_HOLD_SECONDS
from glueckhaus_cam.devices.lights import PATTERN_LOOKS, STATUS_LOOKS, Look, Pattern, Status
from glueckhaus_cam.printing.card import CardText, LightRow
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.buttons import BUTTONS
from glueckhaus_cam.table.menu import MENU

UNDO, AGAIN, PAUSE = (button.label for button in BUTTONS)
LONG = f"{LONG_HOLD_SECONDS:g} seconds"
SET_UP = f"choose “{Line.ITEM_SETUP.rstrip('.')}” in the menu"
QUESTION = Wording().text(Line.IS_THAT(total=12))
IN_THE_MENU = ("Leave the menu", "Next item", "Choose this item")  # For each button.

TASKS = {
    "Start": (
        "Put the tray under the camera, in the shade.",
        f"Plug in the power, and wait for “{Line.READY}”",
        f"At each new place, {SET_UP}.",
    ),
    "Play": (
        f"Hold {AGAIN} for the menu, and choose a game.",
        "A visitor throws when the status light is steady.",
        "They take or leave a coin, as the voice says.",
        f"Press {PAUSE} before you tidy the dice away.",
    ),
    "Undo a wrong roll": (
        f"Press {UNDO}, and lay the coins as the voice says.",
        "Throw again, or enter the right roll on the staff page.",
    ),
    "Shut down": (
        f"Hold {PAUSE} for {LONG}.",
        "Wait half a minute, then unplug. The game is kept.",
    ),
}

SQUARE_MEANINGS = {
    Pattern.TAKE: "Take what lies there",
    Pattern.PAY: "Leave a coin there",
    Pattern.DONE: "The move was seen",
    Pattern.STEADY: "Check this square’s coins",
}
STATUS_MEANINGS = {
    Status.READY: "Throw now",
    Status.ASKING: "Waiting for you, or for a die",
    Status.PAUSED: f"Paused: press {PAUSE}",
    Status.TROUBLE: "A fault: see the staff page",
    Status.OFF: "Wait: speaking, starting or off",
}

CURES: dict[tuple[str, ...], str] = {
    (QUESTION,): f"Look at the dice. Yes: press {AGAIN}. No: press {UNDO}, and throw again.",
    (Line.COCKED,): "Throw that die again, and take your hand away.",
    (Line.MISSING,): "Throw the other die into the tray.",
    (Line.EXTRA,): "Take out all but two dice, and any coins.",
    (Line.THROW,): "One die may not have moved. Pick up both, and throw.",
    (Line.UNREADABLE,): "Throw again. If it goes on, shade the tray and wipe the lens.",
    (Line.SCORES,): "The game is over. Choose the next one in the menu.",
    ("(Only a soft sound.)",): "That throw came too soon after the last. Throw again.",
    (Line.NOT_PIPS,): "Use two ordinary dice, with spots.",
    (Line.RESTLESS,): "Steady the stand, and keep wind and flicker off the tray.",
    (Line.CAMERA_MOVED,): f"Straighten the stand, then {SET_UP}.",
    (BoardLine.HIDDEN,): "Play on. Take away what covers the board.",
    (Line.CAMERA_LOST,): "Enter rolls by phone. To reseat a ribbon cable, shut down first.",
    (Line.SPEAKER_LOST, Line.LIGHTS_LOST): "Play on. Check the plug: it works again by itself once that is in.",
    (Line.BUTTONS_LOST,): "Lift whatever leans on it. The staff page can stand in.",
    (Line.POWER_LOW,): "Shut down, change the power bank, and play on.",
    (Line.TOO_HOT,): "Shade its box, and open the lid.",
    (Line.PAGES_LOST,): "Play on by the buttons. At a quiet time, shut down and start again.",
    (
        Line.LOG_WARNING,
        Line.FILE_DAMAGED,
        Line.SETTINGS_WRONG,
        Line.LESSONS_DAMAGED,
        Line.VOICE_DAMAGED,
    ): "Play on. Tell the owner what the staff page shows.",
    (Line.NOT_SAVED,): "Throw again. If it repeats, play without the machine; call the owner.",
}


def card_text() -> CardText:
    buttons = [
        (button.label, button.press, button.hold or f"For {LONG}: {button.long_hold.lower()}", in_menu)
        for button, in_menu in zip(BUTTONS, IN_THE_MENU, strict=True)
    ]
    return CardText(
        tasks=TASKS,
        buttons=(("", "Press", "Hold", "Press in the menu"), *buttons),
        menu=[item.label for item in MENU],
        lights={
            "A lit square": [_light(PATTERN_LOOKS[pattern], words) for pattern, words in SQUARE_MEANINGS.items()],
            "The status light": [_light(STATUS_LOOKS[status], words) for status, words in STATUS_MEANINGS.items()],
        },
        messages=[([first_sentence(phrase) for phrase in heard], cure) for heard, cure in CURES.items()],
    )


def first_sentence(phrase: str) -> str:
    return re.split(r"(?<=[.?]) ", phrase)[0]


def _light(look: Look, meaning: str) -> LightRow:
    return LightRow(look.rhythm, look.words.capitalize(), meaning)
