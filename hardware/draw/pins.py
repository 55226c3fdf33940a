"""What is wired to each pin of the Pi's header. The pins themselves are chosen in the settings."""

from dataclasses import dataclass
from typing import Literal

from glueckhaus_cam.devices.devices import led_pins
from glueckhaus_cam.devices.lights import SQUARE_ORDER
from glueckhaus_cam.devices.strip import STRIP_PIN
from glueckhaus_cam.settings import Settings

# Where GPIO0 to GPIO27 lie on the 40-pin header.
HEADER = dict(
    enumerate(
        (27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13)
    )
)
GROUND_PINS = (6, 9, 14, 20, 25, 30, 34, 39)


@dataclass(frozen=True)
class Pin:
    gpio: int
    kind: Literal["led", "strip", "status", "button"]
    label: str
    square: int | None = None

    @property
    def header(self) -> int:
        return HEADER[self.gpio]


def pin_map(settings: Settings) -> tuple[Pin, ...]:
    wired = zip(led_pins(settings), SQUARE_ORDER, strict=True)
    squares = {
        "leds": [Pin(gpio, "led", f"Square {square}", square) for gpio, square in wired],
        "strip": [Pin(STRIP_PIN, "strip", "Strip data")],
        "none": [],
    }
    buttons = [Pin(gpio, "button", f"Button {number}") for number, gpio in enumerate(settings.pins.buttons, start=1)]
    return (*squares[settings.lights.kind], Pin(settings.pins.status, "status", "Status"), *buttons)
