"""Each of the three builds in one picture. Every row is one path, from a pin of the Pi to its light or button."""

from collections.abc import Sequence
from dataclasses import replace

from glueckhaus_cam.devices.strip import STRIP_PIN
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.settings.sections import LightSettings
from glueckhaus_cam.table.buttons import BUTTONS
from hardware.draw import sums
from hardware.draw.pins import GROUND_PINS, HEADER, Pin, pin_map
from hardware.draw.sketch import BLUE, FAINT, INK, PALE, RED, WHITE, WOOD, Point, Sketch

FIVE_VOLT_PINS = (2, 4)
LABELS = {"Square 4": "Square 4 (optional)", "Status": "Status light"}
COMMON_CONTACT = 15  # Of the plug. Each square takes the contact of its own number.
DRIVER_CHANNELS = 8
DRIVER_LEGS = 18

# The picture's rows and columns.
TOP, PITCH = 130, 34
PIN_X, CHIP_X, RESISTOR_X, PLUG_X, LED_X, RAIL_X = 230, 400, 550, 640, 730, 800
CHIP_WIDTH = 170
WIDTH = 990


def square_leds(settings: Settings) -> list[Pin]:
    """Whichever kind of lights the settings name, since all three builds are drawn."""
    return [pin for pin in pin_map(replace(settings, lights=LightSettings("leds"))) if pin.square]


def status_led(settings: Settings) -> Pin:
    return next(pin for pin in pin_map(settings) if pin.kind == "status")


def indoor_picture(settings: Settings) -> str:
    picture = Wiring("The indoor build: the SHORT legs of the LEDs are joined", rows=19)
    leds = square_leds(settings)
    for row, led in enumerate(leds):
        picture.led_row(row, led, sums.PLAIN)
    picture.common(range(len(leds) + 1), GROUND_PINS[-1], "All short legs")
    picture.status_and_buttons(len(leds) + 2, settings)
    return picture.finish()


def daylight_picture(settings: Settings) -> str:
    picture = Wiring("The daylight build: the LONG legs of the LEDs are joined", rows=25)
    leds = square_leds(settings)
    picture.driver(1, leds[:DRIVER_CHANNELS], GROUND_PINS[-1])
    second = DRIVER_CHANNELS + 3
    status_row = second + len(leds) - DRIVER_CHANNELS
    picture.driver(second, [*leds[DRIVER_CHANNELS:], status_led(settings)], GROUND_PINS[-2])
    picture.common(range(status_row), FIVE_VOLT_PINS[0], "All long legs", row=0)
    # The status light has its own wire to 5 V, so that it works with the board unplugged.
    picture.wire(status_row + 2, FIVE_VOLT_PINS[1], RAIL_X)
    picture.rail(status_row, status_row + 2, RED)
    picture.buttons(status_row + 4, settings)
    picture.legs(DRIVER_LEGS)
    return picture.finish()


def strip_picture(settings: Settings) -> str:
    picture = Wiring("The strip build", rows=19)
    sketch, strip_x = picture.sketch, LED_X - 20
    picture.wire(0, FIVE_VOLT_PINS[0], strip_x)
    picture.wire(2, FIVE_VOLT_PINS[1], CHIP_X)
    picture.wire(3, HEADER[STRIP_PIN], strip_x)
    picture.wire(4, GROUND_PINS[3], CHIP_X)
    picture.wire(6, GROUND_PINS[4], strip_x)
    picture.chip(2, "74AHCT125", [("leg 14", ""), ("leg 2", "leg 3"), ("legs 1, 4, 5, 7, 9, 10, 12, 13", "")])
    picture.resistor(3, sums.STRIP_DATA_OHMS)
    sketch.box((strip_x, _y(0) - 17), 250, 7 * PITCH, PALE)
    sketch.text((strip_x + 150, _y(2)), "WS2812 string", "middle", bold=True)
    sketch.text((strip_x + 150, _y(4)), "Its arrows point away", "middle")
    sketch.text((strip_x + 150, _y(4) + 18), "from this end.", "middle")
    for contact, (row, name) in enumerate(((0, "5V"), (3, "DIN"), (6, "GND")), start=1):
        picture.contact(row, contact)
        sketch.text((strip_x + 8, _y(row) + 5), name)
    picture.status_and_buttons(8, settings)
    picture.legs(14)
    return picture.finish()


def _y(row: int) -> float:
    return TOP + row * PITCH


def _colour(pin: int) -> str:
    return INK if pin in GROUND_PINS else RED if pin in FIVE_VOLT_PINS else BLUE


class Wiring:
    """One build's picture. It notes which pins are used, and marks them on a map of the header."""

    def __init__(self, title: str, rows: int) -> None:
        self._bottom = _y(rows)
        self._used: set[int] = set()
        self.sketch = Sketch(title, WIDTH, self._bottom + 10)
        self.sketch.text((20, 58), "A number in a circle is a pin of the Pi. + marks an LED's long leg.")
        for x, heading in ((62, "The Pi's pins"), (PIN_X, "From pin"), (PLUG_X, "Plug")):
            self.sketch.text((x, TOP - 34), heading, "middle", bold=True)

    def wire(self, row: int, pin: int, end: float) -> None:
        names = {place: f"GPIO{gpio}" for gpio, place in HEADER.items()} | dict.fromkeys(FIVE_VOLT_PINS, "5 V")
        self._used.add(pin)
        self.sketch.line((PIN_X, _y(row)), (end, _y(row)), colour=_colour(pin))
        self._pin((PIN_X, _y(row)), pin)
        self.sketch.text((PIN_X - 20, _y(row) + 5), names.get(pin, "Ground"), "end", 12, FAINT)

    def rail(self, first: int, last: int, colour: str) -> None:
        self.sketch.line((RAIL_X, _y(first)), (RAIL_X, _y(last)), colour=colour, width=4)

    def led_row(self, row: int, led: Pin, circuit: sums.LedCircuit) -> None:
        self.wire(row, led.header, RAIL_X)
        self.resistor(row, circuit.ohms)
        if led.square:
            self.contact(row, led.square)
        x, y, flow = LED_X, _y(row), -1 if circuit.driven else 1  # With a driver, the current flows towards the Pi.
        self.sketch.shape((x - 8 * flow, y - 9), (x - 8 * flow, y + 9), (x + 8 * flow, y), fill=RED)
        self.sketch.line((x + 8 * flow, y - 9), (x + 8 * flow, y + 9))
        self.sketch.text((x - 19 * flow, y - 4), "+", "middle", 18, RED, bold=True)
        self._end(row, LABELS.get(led.label, led.label))

    def common(self, rows: range, pin: int, label: str, row: int | None = None) -> None:
        """The one wire that joins a leg of every LED on the board. It enters at the last row unless told."""
        row = rows[-1] if row is None else row
        self.wire(row, pin, RAIL_X)
        self.contact(row, COMMON_CONTACT)
        self.rail(rows[0], rows[-1], _colour(pin))
        self._end(row, label)

    def driver(self, first: int, leds: Sequence[Pin], ground: int) -> None:
        for row, led in enumerate(leds, start=first):
            self.led_row(row, led, sums.DAYLIGHT)
        self.wire(first + len(leds), ground, CHIP_X)
        legs = [(f"leg {leg}", f"leg {DRIVER_LEGS + 1 - leg}") for leg in range(1, len(leds) + 1)]
        self.chip(first, "ULN2803A", [*legs, (f"leg {DRIVER_CHANNELS + 1}", "")])

    def status_and_buttons(self, first: int, settings: Settings) -> None:
        self.led_row(first, status_led(settings), sums.PLAIN)
        self.wire(first + 1, GROUND_PINS[0], RAIL_X)
        self.rail(first, first + 1, INK)
        self.buttons(first + 3, settings)

    def buttons(self, first: int, settings: Settings) -> None:
        for row, (button, gpio) in enumerate(zip(BUTTONS, settings.pins.buttons, strict=True), start=first):
            x, y = LED_X, _y(row)
            self.wire(row, HEADER[gpio], RAIL_X)
            self.sketch.box((x - 14, y - 3), 28, 6, WHITE, edge="none")
            self.sketch.line((x - 16, y - 8), (x + 16, y - 8))
            self.sketch.line((x, y - 8), (x, y - 16), width=5)
            for end in (x - 14, x + 14):
                self.sketch.disc((end, y), 3, WHITE)
            self._end(row, f"{button} button")
        self.wire(first + len(BUTTONS), GROUND_PINS[1], RAIL_X)
        self.rail(first, first + len(BUTTONS), INK)

    def resistor(self, row: int, ohms: int) -> None:
        self.sketch.box((RESISTOR_X - 26, _y(row) - 9), 52, 18, PALE)
        self.sketch.text((RESISTOR_X, _y(row) + 4), f"{ohms} Ω", "middle", 12)

    def contact(self, row: int, number: int) -> None:
        self.sketch.box((PLUG_X - 15, _y(row) - 12), 30, 24, WOOD)
        self.sketch.text((PLUG_X, _y(row) + 4), str(number), "middle", 12)

    def chip(self, first: int, name: str, legs: Sequence[tuple[str, str]]) -> None:
        left = CHIP_X - CHIP_WIDTH / 2
        self.sketch.box((left, _y(first) - 26), CHIP_WIDTH, len(legs) * PITCH + 6, PALE)
        self.sketch.text((CHIP_X, _y(first) - 10), name, "middle", 13, bold=True)
        for row, (one, other) in enumerate(legs, start=first):
            self.sketch.text((left + 5, _y(row) + 4), one, size=11)
            self.sketch.text((left + CHIP_WIDTH - 5, _y(row) + 4), other, "end", 11)

    def legs(self, count: int) -> None:
        """How a chip's legs are counted."""
        left, top, half = PIN_X, self._bottom - 70, count // 2
        self.sketch.box((left, top), 22 * half, 40, PALE)
        self.sketch.disc((left, top + 20), 7, WHITE)
        for place in range(half):
            x = left + 11 + 22 * place
            self.sketch.text((x, top + 55), str(place + 1), "middle", 12)
            self.sketch.text((x, top - 6), str(count - place), "middle", 12)
        notes = ("A chip from above, with its notch on the left.", "Legs that are not named stay free.")
        for line, note in enumerate(notes):
            self.sketch.text((left + 22 * half + 14, top + 15 + 20 * line), note)

    def finish(self) -> str:
        self.sketch.box((28, TOP - 17), 68, 20 * 28 + 6, PALE)
        for pin in range(1, 41):
            self._pin((47 if pin % 2 else 77, TOP + (pin - 1) // 2 * 28), pin)
        self.sketch.text((62, TOP + 20 * 28 + 10), "USB sockets", "middle", 12)
        self.sketch.text((62, TOP + 20 * 28 + 25), "at this end", "middle", 12)
        return self.sketch.svg()

    def _pin(self, centre: Point, pin: int) -> None:
        used = pin in self._used
        self.sketch.disc(centre, 12, _colour(pin) if used else WHITE)
        self.sketch.text((centre[0], centre[1] + 4), str(pin), "middle", 12, WHITE if used else FAINT)

    def _end(self, row: int, label: str) -> None:
        self.sketch.disc((RAIL_X, _y(row)), 4, INK)
        self.sketch.text((RAIL_X + 12, _y(row) + 5), label, bold=True)
