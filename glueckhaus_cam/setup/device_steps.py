"""Setup's steps for the lights, the buttons and the speaker. A table plays without them, so none is fatal."""

import queue
import time
from collections.abc import Mapping

from glueckhaus_cam.devices.buttons import Press
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.devices.lights import DEFAULT_MAP
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.setup.dialogue import Dialogue, Status
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.speech.sounds import Sound

GLOW_SECONDS = 0.2  # For each square, when nobody is asked.
BUTTON_SECONDS = 20.0  # After the last press, before the other buttons are given up.
TURN_SECONDS = 0.1

UNHEARD = Problem("speaker", "The speaker was not heard. Plug it in, turn it up, and test it again.")


def check_lights(devices: Devices, dialogue: Dialogue, leds: Mapping[int, int], guided: bool) -> Mapping[int, int]:
    """Returns each square's LED, which is `leds` unless someone has said otherwise."""
    try:
        if guided:
            return _map_lights(devices, dialogue) or leds
        dialogue.step("lights", "Each square lights in turn, from 2 to 12.")
        for _, led in sorted((leds or DEFAULT_MAP).items()):
            devices.lights.light_led(led)
            dialogue.rest(GLOW_SECONDS)
        dialogue.judge(Status.SKIPPED)
        return leds
    finally:
        devices.lights.light_led(None)


def _map_lights(devices: Devices, dialogue: Dialogue) -> dict[int, int]:
    """Empty if the old map is to be kept."""
    count = devices.lights.led_count
    leds: dict[int, int] = {}
    led = 0
    while led < count and not _is_complete(leds, count):
        dialogue.step("lights", f"Light {led + 1} of {count} is on.", done=led / count)
        devices.lights.light_led(led)
        if led == 0:
            dialogue.say(SetupLine.WHICH_SQUARE)
        choice = dialogue.ask(SetupLine.WHICH_SQUARE.value, _light_choices(leds, led)).choice
        if choice == "skip":
            dialogue.judge(Status.SKIPPED)
            return {}
        if choice == "back":
            led -= 1
            leds = {square: other for square, other in leds.items() if other != led}
            continue
        if choice != "none":
            leds[int(choice)] = led
        led += 1
    if dark := [str(square) for square in SQUARES if square not in leds]:
        text = f"No light was seen on {', '.join(dark)}. Check the wires, and that each LED is the right way round."
        dialogue.report([Problem("unlit", text)])
    return leds


def _is_complete(leds: Mapping[int, int], count: int) -> bool:
    """On a long strip, stop once every square has its LED. With single LEDs, ask about the one for square 4 too."""
    return count > len(DEFAULT_MAP) and set(SQUARES) <= set(leds)


def _light_choices(leds: Mapping[int, int], led: int) -> dict[str, str]:
    choices = {"none": "None"} | {str(square): str(square) for square in sorted(DEFAULT_MAP) if square not in leds}
    return choices | ({"back": "Back"} if led else {}) | {"skip": "Keep the lights as they were"}


def check_buttons(devices: Devices, dialogue: Dialogue) -> None:
    dialogue.step("buttons", SetupLine.PRESS_BUTTONS.value)
    if devices.buttons.problem:
        dialogue.report([Problem("buttons", devices.buttons.problem)])
        return
    presses: queue.SimpleQueue[Press] = queue.SimpleQueue()
    owner = devices.buttons.listen(presses.put)  # Or each press would undo a roll or pause the game.
    try:
        dialogue.say(SetupLine.PRESS_BUTTONS)
        silent = _silent_buttons(devices, dialogue, presses)
    finally:
        devices.buttons.listen(owner)
    if silent:
        text = f"No press came from button {_listed(silent)}. Check its wires to its pin and to ground."
        dialogue.report([Problem("unpressed", text)])


def _silent_buttons(devices: Devices, dialogue: Dialogue, presses: queue.SimpleQueue[Press]) -> set[int]:
    silent = set(range(1, devices.buttons.count + 1))
    while silent:
        text = f"{SetupLine.PRESS_BUTTONS.value} Waiting for {_listed(silent)}."
        dialogue.step("buttons", text, done=1 - len(silent) / devices.buttons.count)
        until = time.monotonic() + BUTTON_SECONDS
        while presses.empty() and time.monotonic() < until:
            dialogue.rest(TURN_SECONDS)
        if presses.empty():
            break
        silent.discard(presses.get().button)
        devices.speaker.play(Sound.TICK)
    return silent


def _listed(buttons: set[int]) -> str:
    return " and ".join(map(str, sorted(buttons)))


def check_speaker(devices: Devices, dialogue: Dialogue) -> None:
    dialogue.step("speaker", "The table is speaking.")
    choice = "again"
    while choice == "again":
        dialogue.say(SetupLine.CAN_YOU_HEAR)
        choice = dialogue.ask("Did you hear it?", {"yes": "Yes", "no": "No", "again": "Say it again"}).choice
    if choice == "no":
        dialogue.report([UNHEARD])
        dialogue.judge(Status.FAILED)
