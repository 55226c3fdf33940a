"""The worked-out tables, and their places in the pages."""

import re
from collections.abc import Iterable, Mapping, Sequence

from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.devices.devices import led_pins
from glueckhaus_cam.settings import Settings
from hardware.draw import sums
from hardware.draw.optics import COIN_MM, DIE_MM, FieldOfView, SideView, Tray, cameras, wide_profile_name, wide_view

PLACE = re.compile(r"(<!-- drawn: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
BANKS_MILLIAMP_HOURS = (10_000, 20_000, 26_800)


def fill(page: str, settings: Settings, tray: Tray, square_mm: float) -> str:
    """The page, with each marked table made afresh."""
    tables: Mapping[str, str] = {
        "currents": _currents(settings),
        "strip": _strip(settings),
        "heights": _heights(tray),
        "side_heights": _side_heights(tray),
        "board_heights": _board_heights(tray, square_mm),
        "hours": _hours(),
    }
    return PLACE.sub(lambda place: f"{place[1]}{tables[place[2]]}\n{place[3]}", page)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (heads, ["---"] * len(heads), *rows))


def _currents(settings: Settings) -> str:
    leds = len(led_pins(settings)) + 1  # The status LED.
    heads = ("LED", "Resistor", "Current in each LED", f"From all {leds} pins (limit {sums.MAX_HEADER_MILLIAMPS} mA)")
    rows = (
        (
            f"{circuit.name} ({circuit.led_volts} V)",
            f"{circuit.ohms} Ω",
            f"{circuit.led_milliamps:.1f} mA",
            f"{leds * circuit.pin_milliamps:.0f} mA",
        )
        for circuit in sums.CIRCUITS
    )
    return _table(heads, rows)


def _strip(settings: Settings) -> str:
    leds, percent, each = settings.lights.strip_leds, settings.lights.brightness, sums.STRIP_LED_MILLIAMPS
    return f"At {percent}% brightness, {leds} LEDs draw at most {leds * each * percent / 100:.0f} mA."


def _heights(tray: Tray) -> str:
    views = (FieldOfView(profiles()[camera], tray) for camera in cameras())
    heads = ("Camera", "Lens height", "Post to lens", f"{DIE_MM} mm die")
    return _table(heads, ((view.profile.title, *_stand_cells(view)) for view in views))


def _side_heights(tray: Tray) -> str:
    views = (SideView(FieldOfView(profiles()[camera], tray)) for camera in cameras())
    heads = ("Camera", "Lens height", "From the tray's middle", f"{DIE_MM} mm die")
    rows = ((v.above.profile.title, f"{v.height} mm", f"{v.beside} mm", f"{v.die_px:.0f} px") for v in views)
    return _table(heads, rows)


def _board_heights(tray: Tray, square_mm: float) -> str:
    rows = []
    for camera in cameras():
        view, name = wide_view(camera, tray, square_mm), wide_profile_name(camera)
        setting = "auto" if name == camera else name
        rows.append((profiles()[camera].title, *_stand_cells(view), f"{view.coin_px:.0f} px", f"`{setting}`"))
    heads = ("Camera", "Lens height", "Post to lens", f"{DIE_MM} mm die", f"{COIN_MM} mm coin", "`camera.profile`")
    return _table(heads, rows)


def _stand_cells(view: FieldOfView) -> tuple[str, ...]:
    return f"{view.height} mm", f"{view.post_distance:g} mm", f"{view.die_px:.0f} px"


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
    method = f"This assumes {devices}, and a bank giving {sums.BANK_YIELD:.0%} of its rating at {sums.CELL_VOLTS} V."
    return f"{_table(heads, rows)}\n\n{method}"
