"""The worked-out tables, and their places in the pages."""

import re
from collections.abc import Iterable, Mapping, Sequence

from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.devices.devices import led_pins
from glueckhaus_cam.settings import Settings
from hardware.draw import sums
from hardware.draw.optics import DIE_MM, FieldOfView, Tray
from hardware.draw.pins import pin_map
from hardware.draw.wiring import use_of

PLACE = re.compile(r"(<!-- drawn: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
BANKS_MILLIAMP_HOURS = (10_000, 20_000, 26_800)


def fill(page: str, settings: Settings, tray: Tray) -> str:
    """The page, with each marked table made afresh."""
    tables: Mapping[str, str] = {
        "pins": _pins(settings),
        "currents": _currents(settings),
        "strip": _strip(settings),
        "heights": _heights(tray),
        "hours": _hours(),
    }
    return PLACE.sub(lambda place: f"{place[1]}{tables[place[2]]}\n{place[3]}", page)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (heads, ["---"] * len(heads), *rows))


def _pins(settings: Settings) -> str:
    rows = ((use_of(pin, settings), pin.gpio, pin.header) for pin in pin_map(settings))
    return _table(("Use", "GPIO (BCM)", "Header pin"), rows)


def _currents(settings: Settings) -> str:
    leds = len(led_pins(settings)) + 1  # The status LED.
    heads = (
        "LED",
        "Its voltage",
        "Resistor",
        "Current in the LED",
        f"From its pin (limit {sums.MAX_PIN_MILLIAMPS} mA)",
        f"From all {leds} pins (limit {sums.MAX_HEADER_MILLIAMPS} mA)",
    )
    rows = (
        (
            circuit.name,
            f"{circuit.led_volts} V",
            f"{circuit.ohms} Ω",
            f"{circuit.resistor_volts:.1f} V ÷ {circuit.ohms} Ω = {circuit.led_milliamps:.1f} mA",
            f"{circuit.pin_milliamps:.1f} mA",
            f"{leds * circuit.pin_milliamps:.0f} mA",
        )
        for circuit in sums.CIRCUITS
    )
    return _table(heads, rows)


def _strip(settings: Settings) -> str:
    leds, percent, each = settings.lights.strip_leds, settings.lights.brightness, sums.STRIP_LED_MILLIAMPS
    return f"At most, the strip draws {leds} LEDs × {each} mA × {percent}% = {leds * each * percent / 100:.0f} mA."


def _heights(tray: Tray) -> str:
    views = (FieldOfView(profile, tray) for profile in profiles().values())
    heads = ("Camera", "Field of view", "Lens above the tray's floor", "It then sees", f"A {DIE_MM} mm die measures")
    rows = (
        (
            view.profile.title,
            "{:g}° × {:g}°".format(*view.profile.view_degrees),
            f"{view.height} mm",
            "{:.0f} × {:.0f} mm".format(*view.seen),
            f"{view.die_px:.0f} px",
        )
        for view in views
    )
    return f"For a tray of {tray.length:g} × {tray.width:g} mm inside:\n\n{_table(heads, rows)}"


def _hours() -> str:
    devices = ", ".join(f"{name} {watts:g} W" for name, watts in sums.DEVICE_WATTS.items())
    heads = ("Computer", "Alone", "Whole table", *(f"{bank:,} mAh" for bank in BANKS_MILLIAMP_HOURS))
    rows = (
        (
            pi,
            f"{watts:g} W",
            f"{sums.table_watts(pi):g} W",
            *(f"{sums.bank_hours(bank, sums.table_watts(pi)):.1f} h" for bank in BANKS_MILLIAMP_HOURS),
        )
        for pi, watts in sums.PI_WATTS.items()
    )
    method = f"Hours = mAh ÷ 1,000 × {sums.CELL_VOLTS} V × {sums.BANK_YIELD:.0%} ÷ watts. Assumed: {devices}."
    return f"{_table(heads, rows)}\n\n{method}"
