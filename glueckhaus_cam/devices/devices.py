"""The table's lights, speaker and buttons together: real, simulated, or as much of them as a laptop has."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpiozero import LED

from glueckhaus_cam.devices import pi
from glueckhaus_cam.devices.audio_output import CardChooser, Output, SilentCard, laptop_players
from glueckhaus_cam.devices.buttons import Buttons
from glueckhaus_cam.devices.gpio import Gpio, open_header, open_mock_header
from glueckhaus_cam.devices.gpio_buttons import PinButtons
from glueckhaus_cam.devices.lights import DARK, BoardLights, Colour, Lights, Paint, Panel
from glueckhaus_cam.devices.speaker import Loudspeaker, Speaker
from glueckhaus_cam.devices.strip import MockBus, open_bus, strip_panel
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.speech.voice import Voice


@dataclass(frozen=True)
class Machine:
    """What the devices are plugged into."""

    find_outputs: Callable[[], Sequence[Output]]
    power_off: Callable[[], None]
    has_pins: bool = True
    open_header: Callable[[], Any] = open_header
    open_bus: Callable[[], Any] = open_bus
    read_vitals: Callable[[], pi.Vitals] | None = None
    notes: tuple[str, ...] = ()


def this_machine(settings: Settings) -> Machine:
    card = settings.voice.card
    if pi.is_pi():
        return Machine(CardChooser(card), pi.power_off, read_vitals=pi.read_vitals)
    note = "This is not a Raspberry Pi: no lights, no buttons."
    return Machine(CardChooser(card) if card else laptop_players, _refuse_to_power_off, has_pins=False, notes=(note,))


def _refuse_to_power_off() -> None:
    raise DeviceError("Only a Raspberry Pi is shut down from the table. Press Ctrl+C in its terminal instead.")


SIMULATED = Machine(
    find_outputs=lambda: [SilentCard()],
    power_off=lambda: None,
    open_header=open_mock_header,
    open_bus=MockBus,
    notes=("Simulated: mock pins and no sound card.",),
)


@dataclass
class Devices:
    lights: Lights
    speaker: Speaker
    buttons: Buttons
    power_off: Callable[[], None]
    warnings: Callable[[], dict[str, str]] = dict
    notes: tuple[str, ...] = ()  # To be shown once, at the start.
    shut_down_asked: bool = False

    def problems(self) -> dict[str, str]:
        """Cause and cure for each of lights, speaker, buttons, power and heat that is not well."""
        parts = {"lights": self.lights.problem, "speaker": self.speaker.problem, "buttons": self.buttons.problem}
        return {part: problem for part, problem in parts.items() if problem} | self.warnings()

    def shut_down(self) -> None:
        self.shut_down_asked = True
        self.power_off()


@contextmanager
def open_devices(settings: Settings, simulate: bool = False, data: Path | None = None) -> Iterator[Devices]:
    """With `data`, the speaker has the group's own words and recordings."""
    with open_devices_on(SIMULATED if simulate else this_machine(settings), settings, data) as devices:
        yield devices


@contextmanager
def open_devices_on(machine: Machine, settings: Settings, data: Path | None = None) -> Iterator[Devices]:
    with ExitStack() as stack:
        voice = settings.voice
        speaker = Loudspeaker(machine.find_outputs, Voice(data, voice.language), voice.volume, voice.lead_ms / 1000)
        stack.callback(speaker.close)

        gpio = stack.enter_context(closing(Gpio(machine.open_header)))
        panels = light_panels(machine, gpio, settings) if machine.has_pins else (None, None)
        lights = stack.enter_context(closing(BoardLights(*panels)))
        button_pins = settings.pins.buttons if machine.has_pins else ()
        buttons = PinButtons(gpio, button_pins)
        stack.callback(buttons.close)

        devices = Devices(lights, speaker, buttons, machine.power_off, notes=machine.notes)
        if machine.read_vitals is not None:
            devices.warnings = stack.enter_context(closing(pi.VitalsWatch(machine.read_vitals))).warnings
        yield devices


def light_panels(machine: Machine, gpio: Gpio, settings: Settings) -> tuple[Panel | None, Panel]:
    """The lights of the squares, and the status light."""
    squares = {
        "leds": led_panel(gpio, led_pins(settings)),
        "strip": strip_panel(settings.lights.strip_leds, settings.lights.brightness, machine.open_bus),
        "none": None,
    }
    return squares[settings.lights.kind], led_panel(gpio, [settings.pins.status])


def led_pins(settings: Settings) -> tuple[int, ...]:
    """The pin of each plain LED, in SQUARE_ORDER."""
    return (*settings.pins.squares, settings.pins.four)


def led_panel(gpio: Gpio, pins: Sequence[int]) -> Panel:
    """Plain LEDs, one to a pin."""

    @contextmanager
    def open_leds() -> Iterator[Paint]:
        with ExitStack() as stack:
            leds = [stack.enter_context(gpio.claim(LED, pin)) for pin in pins]

            def paint(colours: Sequence[Colour]) -> None:
                for led, colour in zip(leds, colours, strict=True):
                    led.value = colour != DARK

            yield paint
            paint([DARK] * len(leds))

    return Panel(len(pins), open_leds)
