"""The Raspberry Pi itself: which one it is, its power and heat, and switching it off."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.devices.worker import REAL_TIME, Timing, Worker
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.programs import run

MODEL_FILE = Path("/proc/device-tree/model")
POWER_OFF = ("systemctl", "--no-ask-password", "poweroff")

# Bits of `vcgencmd get_throttled`.
LOW_VOLTAGE = 1 << 0
LOW_VOLTAGE_SINCE_BOOT = 1 << 16

HOT_CELSIUS = 80.0  # Where a Pi starts to slow itself down.
VITALS_SECONDS = 10.0
WARNING_SECONDS = 120.0  # A warning stays this long, or a voltage at the limit would be announced again and again.

LOW_POWER = "The power is too low. Swap the power bank, or use a shorter, thicker cable."
TOO_HOT = "The Raspberry Pi is too hot, and is slowing down. Give it shade and air."


def model(model_file: Path = MODEL_FILE) -> str | None:
    """Such as "Raspberry Pi 5 Model B Rev 1.0", or None on any other computer."""
    try:
        name = model_file.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return name if name.startswith("Raspberry Pi") else None


def is_pi() -> bool:
    return model() is not None


def power_off(run: Callable[..., str] = run) -> None:
    try:
        run(*POWER_OFF)
    except DeviceError as error:
        raise DeviceError(f"Cannot shut down ({error}). Every roll is stored, so you may pull the plug.") from error


@dataclass(frozen=True)
class Vitals:
    low_voltage: bool
    low_voltage_since_boot: bool
    celsius: float


def read_vitals(run: Callable[..., str] = run) -> Vitals:
    try:
        flags = int(_answer(run, "get_throttled", r"throttled=(0x[0-9a-fA-F]+)"), 16)
        celsius = float(_answer(run, "measure_temp", r"temp=(-?\d+\.?\d*)"))
    except DeviceError as error:
        raise DeviceError(
            f"Cannot ask vcgencmd ({error}). Install it, and add this user to the group video."
        ) from error
    return Vitals(bool(flags & LOW_VOLTAGE), bool(flags & LOW_VOLTAGE_SINCE_BOOT), celsius)


def _answer(run: Callable[..., str], question: str, pattern: str) -> str:
    printed = run("vcgencmd", question)
    found = re.search(pattern, printed)
    if found is None:
        raise DeviceError(" ".join(printed.split()))
    return found[1]


class VitalsWarnings:
    """Low power and heat, each for as long as it was seen lately."""

    def __init__(self) -> None:
        self._previous: Vitals | None = None
        self._last_seen: dict[tuple[str, str], float] = {}
        self.current: dict[str, str] = {}

    def note(self, vitals: Vitals, now: float) -> None:
        # A dip between two looks shows only in the flag that stays set. A dip while booting is harmless by now.
        dipped = self._previous and vitals.low_voltage_since_boot and not self._previous.low_voltage_since_boot
        if vitals.low_voltage or dipped:
            self._last_seen["power", LOW_POWER] = now
        if vitals.celsius >= HOT_CELSIUS:
            self._last_seen["heat", TOO_HOT] = now
        self._previous = vitals
        self.current = dict(warning for warning, seen in self._last_seen.items() if now - seen < WARNING_SECONDS)


class VitalsWatch:
    """Keeps `warnings` up to date. If the Pi cannot be asked, that is for `doctor` to say, not the table."""

    def __init__(self, read: Callable[[], Vitals] = read_vitals, timing: Timing = REAL_TIME) -> None:
        self._clock = timing.clock
        self._warnings = VitalsWarnings()
        self._worker = Worker("power monitor", lambda: nullcontext(read), self._step, timing)
        self._worker.start()

    def warnings(self) -> dict[str, str]:
        return self._warnings.current

    def close(self) -> None:
        self._worker.close()

    def _step(self, read: Callable[[], Vitals]) -> float:
        self._warnings.note(read(), self._clock())
        return VITALS_SECONDS
