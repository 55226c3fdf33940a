"""The Pi's pins through gpiozero and lgpio, or mock pins when asked for. Never one in place of the other."""

import importlib
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from glueckhaus_cam.errors import DeviceError

DEV = Path("/dev")

# Pi 5, Pi 4, and earlier ones. The chip's number changes from kernel to kernel; its label does not.
HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class PinsBusyError(DeviceError):
    """Another program holds a pin."""


class Gpio:
    """One gpiozero pin factory for all devices. It opens on first use, and tries again after a failure."""

    def __init__(self, open_factory: Callable[[], Any]) -> None:
        self._open_factory = open_factory
        self._factory: Any = None
        self._lock = threading.Lock()

    def factory(self) -> Any:
        with self._lock:
            if self._factory is None:
                self._factory = self._open_factory()
            return self._factory

    @contextmanager
    def claim(self, device: Callable[..., Any], pin: int, **options: object) -> Iterator[Any]:
        """Hold a gpiozero device, such as LED, on one pin."""
        factory = self.factory()
        try:
            claimed = device(pin, pin_factory=factory, **options)
        except Exception as error:  # lgpio's errors share no base class with gpiozero's.
            if "busy" in str(error).lower():
                raise PinsBusyError(
                    f"GPIO{pin} is in use. If the table is running, stop it: sudo systemctl stop glueckhaus-cam. "
                    "If not, choose another pin in the settings."
                ) from error
            raise DeviceError(f"Cannot use GPIO{pin} ({error}). Choose another pin in the settings.") from error
        with claimed:
            yield claimed

    def close(self) -> None:
        if self._factory is not None:
            self._factory.close()


def open_header(dev: Path = DEV) -> Any:
    """The pin factory for the 40-pin header."""
    chip = find_header_chip(_import_lgpio(), dev)
    factory = importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=chip)
    if factory.chip != chip:
        factory.close()
        raise DeviceError("This gpiozero opens the wrong GPIO chip. Run: pip install 'gpiozero>=2.0.1.post3'")
    return factory


def find_header_chip(lgpio: Any, dev: Path) -> int:
    paths = [path for path in dev.glob("gpiochip*") if not path.is_symlink()]
    numbers = sorted(int(number) for path in paths for number in re.findall(r"\d+$", path.name))
    labels = {number: _chip_label(lgpio, number) for number in numbers}
    for number, label in labels.items():
        if label in HEADER_CHIP_LABELS:
            return number
    if None in labels.values():
        raise DeviceError("The GPIO pins cannot be opened. Add this user to the group gpio, then restart the Pi.")
    seen = ", ".join(map(str, labels.values())) or "none"
    raise DeviceError(f"No GPIO chip of a Raspberry Pi was found (found: {seen}). Use Raspberry Pi OS.")


def _chip_label(lgpio: Any, number: int) -> str | None:
    try:
        handle = lgpio.gpiochip_open(number)
    except lgpio.error:
        return None
    try:
        _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
    finally:
        lgpio.gpiochip_close(handle)
    return str(label)


def _import_lgpio() -> Any:
    try:
        return importlib.import_module("lgpio")
    except ImportError as error:
        raise DeviceError(f"Cannot import lgpio ({error}). Run: sudo apt install python3-lgpio") from error
    except OSError as error:  # Importing lgpio makes a pipe in the working directory.
        raise DeviceError(f"lgpio cannot start here ({error}). Start from a folder that you can write to.") from error


class _ForgetfulPin(MockPin):  # type: ignore[misc]
    """MockPin remembers every change, and a simulated table blinks all day."""

    def _set_state(self, value: bool) -> None:
        super()._set_state(value)
        self.clear_states()


def open_mock_header() -> Any:
    return MockFactory(revision="c03111", pin_class=_ForgetfulPin)  # A Pi 4.
