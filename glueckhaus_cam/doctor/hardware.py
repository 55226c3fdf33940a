"""Pins, sound, power and heat."""

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from glueckhaus_cam.devices import pi
from glueckhaus_cam.devices.alsa import list_cards
from glueckhaus_cam.devices.audio_output import first_that_works, play_through
from glueckhaus_cam.devices.devices import SIMULATED, Machine, light_panels, this_machine
from glueckhaus_cam.devices.gpio import Gpio, PinsBusyError
from glueckhaus_cam.devices.gpio_buttons import claim_button
from glueckhaus_cam.devices.speaker import for_speaker
from glueckhaus_cam.doctor.checks import Finding, Verdict
from glueckhaus_cam.doctor.software import settings_or_defaults
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.languages import ENGLISH
from glueckhaus_cam.settings import Settings, last_good_settings
from glueckhaus_cam.speech import clips, espeak, sounds
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.voice import Origin, Voice

WARM_CELSIUS = 70.0  # Warm enough now that a day in a tent will make it too hot.
NOT_A_PI = Finding(Verdict.SKIPPED, "This is not a Raspberry Pi.")


def pins(data: Path) -> Finding:
    settings = settings_or_defaults(data)
    machine = this_machine(settings)
    return _try_pins(machine, settings) if machine.has_pins else NOT_A_PI


def mock_pins(data: Path) -> Finding:
    found = _try_pins(SIMULATED, settings_or_defaults(data))
    return Finding(Verdict.OK, "Simulated: the mock pins open.") if found.verdict is Verdict.OK else found


def _try_pins(machine: Machine, settings: Settings) -> Finding:
    has_lights = settings.lights.kind != "none"
    if not (has_lights or settings.pins.buttons):
        return Finding(Verdict.SKIPPED, "This table has no lights and no buttons.")
    try:
        with closing(Gpio(machine.open_header)) as gpio, ExitStack() as stack:
            for panel in filter(None, light_panels(machine, gpio, settings) if has_lights else ()):
                stack.enter_context(panel.open())
            down = [pin for pin in settings.pins.buttons if stack.enter_context(claim_button(gpio, pin)).is_active]
    except PinsBusyError as error:
        return Finding(Verdict.WARNING, str(error))
    if down:
        return Finding(Verdict.FAILED, f"The button on GPIO{down[0]} is stuck down. Free it, or check its wires.")
    return Finding(Verdict.OK, "All open, and no button is down. To test the wiring, run: glueckhaus-cam setup")


def sound(data: Path) -> Finding:
    settings = settings_or_defaults(data)
    output = first_that_works(this_machine(settings).find_outputs())
    volume = settings.voice.volume
    if volume == 0:
        return Finding(Verdict.WARNING, "The volume is 0. Raise it on the staff page, or in the settings.")
    play_through(output, for_speaker(sounds.samples(sounds.Sound.CHIME), volume, settings.voice.lead_ms / 1000))
    cards = ", ".join(card.name for card in list_cards())
    cure = f"set voice.card to one of: {cards}" if cards else "turn the sound up"
    return Finding(Verdict.OK, f"A chime was played through {output.name}. If you heard none, {cure}.")


def no_sound(data: Path) -> Finding:
    return Finding(Verdict.SKIPPED, "Simulated: no sound card is used.")


def voice(data: Path) -> Finding:
    language = last_good_settings(data).voice.language
    speech = Voice(data, language)
    damaged = clips.damaged_clips(clips.SHIPPED / ENGLISH)
    if damaged or not any(clips.SHIPPED.rglob("*.wav")):
        cause = f"The clip {damaged[0].name} is damaged" if damaged else "The voice's clips are missing"
        return Finding(Verdict.FAILED, f"{cause}. Install Glückhaus Cam again.")
    origins = Counter(speech.clip(part)[0] for part in script(speech.wording))
    try:
        espeak.synthesize("Name", language)
    except DeviceError as error:
        return Finding(Verdict.FAILED if origins[Origin.ESPEAK] else Verdict.WARNING, str(error))
    if speech.problem:
        return Finding(Verdict.WARNING, speech.problem)
    by_espeak = origins.pop(Origin.ESPEAK, 0)
    return Finding(Verdict.OK, f"{origins.total()} clips, and espeak-ng for names and {by_espeak} phrases.")


def power(data: Path) -> Finding:
    if not pi.is_pi():
        return NOT_A_PI
    vitals = pi.read_vitals()
    if vitals.low_voltage:
        return Finding(Verdict.FAILED, pi.LOW_POWER)
    if vitals.low_voltage_since_boot:
        return Finding(
            Verdict.WARNING, "The voltage has dipped since the start. Use a stronger supply or a thicker cable."
        )
    return Finding(Verdict.OK, "No under-voltage since the start.")


def heat(data: Path) -> Finding:
    if not pi.is_pi():
        return NOT_A_PI
    celsius = pi.read_vitals().celsius
    if celsius >= pi.HOT_CELSIUS:
        return Finding(Verdict.FAILED, f"{celsius:.0f} °C. {pi.TOO_HOT}")
    if celsius >= WARM_CELSIUS:
        return Finding(Verdict.WARNING, f"{celsius:.0f} °C, close to slowing down. Add a heat sink, shade or air.")
    return Finding(Verdict.OK, f"{celsius:.0f} °C.")
