"""The Pi's header with everything that is wired to it, and the two circuits for brighter lights."""

from glueckhaus_cam.devices.strip import STRIP_PIN
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table.buttons import BUTTONS
from hardware.draw import sums
from hardware.draw.pins import GROUND_PINS, HEADER, Pin, pin_map
from hardware.draw.sketch import BLUE, FAINT, INK, PALE, RED, WHITE, Point, Sketch

MIDDLE = 460  # Of the picture, between the header's two rows.
TOP = 110
PITCH = 34
RAIL = 300  # From the middle to each ground wire.
POWER_PINS = {1: "3.3 V", 2: "5 V", 4: "5 V", 17: "3.3 V"}
HEADER_PINS = range(1, 41)


def use_of(pin: Pin, settings: Settings) -> str:
    if pin.kind == "button":
        return f"Button: {BUTTONS[settings.pins.buttons.index(pin.gpio)].label}"
    return f"{pin.label} (optional)" if pin.square == 4 else pin.label


def header_picture(settings: Settings) -> str:
    sketch = Sketch("Wiring", 2 * MIDDLE, TOP + 20 * PITCH + 70)
    sketch.text((20, 58), "The header from above. Pin 1 is at the end farthest from the USB ports.")
    sketch.box((MIDDLE - 36, TOP - 20), 72, 19 * PITCH + 40, PALE)
    for ground in (max(pin for pin in GROUND_PINS if pin % 2 == odd) for odd in (0, 1)):
        _ground_rail(sketch, ground)
    pins = pin_map(settings)
    for pin in pins:
        _branch(sketch, pin, use_of(pin, settings))
    for number in HEADER_PINS:
        _header_pin(sketch, number, used=any(pin.header == number for pin in pins))
    note = "Each LED's long leg goes to its resistor, and its short leg to ground. The thick wires are ground."
    sketch.text((20, TOP + 20 * PITCH + 40), note)
    return sketch.svg()


def _side(number: int) -> int:
    return -1 if number % 2 else 1


def _beside(number: int, distance: float, lower: float = 0) -> Point:
    """A point in a pin's row, some distance outward from the middle."""
    return MIDDLE + _side(number) * distance, TOP + (number - 1) // 2 * PITCH + lower


def _outward(number: int) -> str:
    return "end" if number % 2 else "start"


def _header_pin(sketch: Sketch, number: int, used: bool) -> None:
    names = {place: f"GPIO{gpio}" for gpio, place in HEADER.items()} | POWER_PINS | dict.fromkeys(GROUND_PINS, "Ground")
    fill = INK if number in GROUND_PINS else RED if number in POWER_PINS else BLUE if used else WHITE
    sketch.disc(_beside(number, 17), 12, fill)
    sketch.text(_beside(number, 17, 4), str(number), "middle", 12, INK if fill == WHITE else WHITE)
    sketch.text(_beside(number, 44, -5), names[number], _outward(number), 12, INK if used else FAINT, bold=used)


def _ground_rail(sketch: Sketch, ground: int) -> None:
    x, y = _beside(ground, RAIL)
    sketch.line(_beside(ground, 17), (x, y), width=4)
    sketch.line((x, TOP), (x, TOP + 19 * PITCH + 2), width=4)


def _branch(sketch: Sketch, pin: Pin, use: str) -> None:
    number = pin.header
    sketch.text(_beside(number, RAIL + 12, 5), use, _outward(number), bold=True)
    if pin.kind == "strip":
        sketch.line(_beside(number, 17), _beside(number, 130), colour=BLUE)
        sketch.text(_beside(number, 136, 5), "to the level shifter", _outward(number), colour=BLUE)
        return
    sketch.line(_beside(number, 17), _beside(number, RAIL), colour=BLUE)
    sketch.disc(_beside(number, RAIL), 4, INK)
    if pin.kind == "button":
        _button(sketch, _beside(number, 200))
    else:
        _resistor(sketch, _beside(number, 160), sums.PLAIN.ohms)
        _led(sketch, _beside(number, 240), _side(number))


def _resistor(sketch: Sketch, centre: Point, ohms: int) -> None:
    x, y = centre
    sketch.box((x - 26, y - 9), 52, 18, PALE)
    sketch.text((x, y + 4), f"{ohms} Ω", "middle", 12)


def _led(sketch: Sketch, centre: Point, flow: int) -> None:
    """`flow` is 1 where the current runs to the right, and -1 where it runs to the left."""
    x, y = centre
    sketch.shape((x - 8 * flow, y - 9), (x - 8 * flow, y + 9), (x + 8 * flow, y), fill=RED)
    sketch.line((x + 8 * flow, y - 9), (x + 8 * flow, y + 9))
    sketch.text((x - 16 * flow, y - 5), "+", "middle", 13, RED)


def _button(sketch: Sketch, centre: Point) -> None:
    x, y = centre
    sketch.box((x - 14, y - 3), 28, 6, WHITE, edge="none")
    sketch.line((x - 16, y - 8), (x + 16, y - 8))
    sketch.line((x, y - 8), (x, y - 16), width=5)
    for end in (x - 14, x + 14):
        sketch.disc((end, y), 3, WHITE)


def _chip(sketch: Sketch, corner: Point, name: str, left: tuple[str, ...], right: tuple[str, ...]) -> None:
    """A part with three legs a side, at 40, 90 and 140 below its corner."""
    x, y = corner
    sketch.box(corner, 170, 160, PALE)
    sketch.text((x + 85, y + 20), name, "middle", bold=True)
    for row, (left_leg, right_leg) in enumerate(zip(left, right, strict=True)):
        sketch.text((x + 6, y + 45 + 50 * row), left_leg, size=12)
        sketch.text((x + 164, y + 45 + 50 * row), right_leg, "end", 12)


def _feed(sketch: Sketch, y: float, name: str, colour: str, end: float = 190) -> None:
    sketch.text((140, y + 5), name, "end", bold=True)
    sketch.line((148, y), (end, y), colour=colour)


def driver_picture() -> str:
    sketch = Sketch("Daylight: one channel of the driver", 780, 290)
    _feed(sketch, 150, "The LED's GPIO", BLUE)
    _feed(sketch, 200, "Ground", INK)
    _chip(sketch, (190, 60), "ULN2803A", ("", "1  in", "9  ground"), ("", "out  18", "unused  10"))
    sketch.line((360, 150), (650, 150), colour=RED)
    _led(sketch, (440, 150), -1)
    _resistor(sketch, (550, 150), sums.DAYLIGHT.ohms)
    sketch.text((658, 155), "5 V (pin 2)", bold=True)
    sketch.text((20, 260), "Inputs 1 to 8 switch the outputs opposite them, 18 to 11. Two chips serve every LED.")
    return sketch.svg()


def strip_picture() -> str:
    sketch = Sketch("A WS2812 strip", 780, 330)
    sketch.line((170, 120), (170, 65), (490, 65), (490, 120), (540, 120), colour=RED)
    sketch.line((170, 220), (170, 260), (490, 260), (490, 220), (540, 220))
    _feed(sketch, 120, "5 V (pin 2)", RED)
    _feed(sketch, 170, f"GPIO{STRIP_PIN} (pin {HEADER[STRIP_PIN]})", BLUE)
    _feed(sketch, 220, "Ground", INK)
    sketch.disc((170, 120), 4, RED)
    sketch.disc((170, 220), 4, INK)
    sketch.line((360, 170), (540, 170), colour=BLUE)
    _resistor(sketch, (440, 170), sums.STRIP_DATA_OHMS)
    _chip(sketch, (190, 80), "74AHCT125", ("14  power", "2  in", "7 and 1  ground"), ("", "out  3", ""))
    _chip(sketch, (540, 80), "The strip", ("5V", "DIN", "GND"), ("", "", ""))
    sketch.text((20, 300), "Tie the chip's spare inputs (4, 5, 9, 10, 12 and 13) to ground.")
    return sketch.svg()
