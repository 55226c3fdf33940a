"""A WS2812 strip, driven by the SPI bus: unlike PWM and PCM, it leaves the sound outputs alone."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from glueckhaus_cam.devices.lights import DARK, Colour, Paint, Panel
from glueckhaus_cam.errors import DeviceError

STRIP_PIN = 10  # The data line of SPI bus 0.

# Each bit for the strip is one byte on the bus: a pulse of 0.3 µs for a zero, and of 0.9 µs for a one.
SPI_HERTZ = 6_500_000
ZERO = 0b1100_0000
ONE = 0b1111_1100
RESET = bytes(240)  # 295 µs low. The strip then takes the next colour for its first LED.


def encode(colours: Sequence[Colour], brightness: int) -> bytes:
    levels = np.array([(green, red, blue) for red, green, blue in colours]) * brightness // 100
    return RESET + np.where(np.unpackbits(levels.astype(np.uint8)), ONE, ZERO).astype(np.uint8).tobytes()


def open_bus() -> Any:
    try:
        bus = importlib.import_module("spidev").SpiDev()
        bus.open(0, 0)
    except ImportError as error:
        raise DeviceError(f"Cannot import spidev ({error}). Run: sudo apt install python3-spidev") from error
    except PermissionError as error:
        raise DeviceError("The LED strip cannot be opened. Add this user to the group spi, then restart.") from error
    except FileNotFoundError as error:
        raise DeviceError("The LED strip needs SPI, which is off. Turn it on in raspi-config, then restart.") from error
    return bus


class MockBus:
    """The simulated bus. It keeps the last thing sent."""

    sent = b""

    def writebytes2(self, content: bytes) -> None:
        self.sent = content

    def close(self) -> None:
        pass


def strip_panel(led_count: int, brightness: int, open_bus: Callable[[], Any] = open_bus) -> Panel:
    @contextmanager
    def open_strip() -> Iterator[Paint]:
        with closing(open_bus()) as bus:
            bus.max_speed_hz = SPI_HERTZ
            bus.mode = 0

            def paint(colours: Sequence[Colour]) -> None:
                bus.writebytes2(encode(colours, brightness))

            yield paint
            paint([DARK] * led_count)  # A strip keeps its colours for as long as it has power.

    return Panel(led_count, open_strip)
