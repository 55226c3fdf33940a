"""Currents, and hours on a power bank. The inputs are typical values, so the results are estimates."""

from dataclasses import dataclass

PIN_VOLTS = 3.3
SUPPLY_VOLTS = 5.0
MAX_HEADER_MILLIAMPS = 50  # All GPIO pins together.

DRIVER_DROP_VOLTS = 0.9  # Across a ULN2803A output that is on.
DRIVER_INPUT_MILLIAMPS = 0.7  # 3.3 V, less two junctions, over its built-in 2.7 kΩ.
STRIP_LED_MILLIAMPS = 60  # A WS2812 at full white.
STRIP_DATA_OHMS = 330

PI_WATTS = {"Pi 4": 4.0, "Pi 5": 5.5}  # Watching the tray, with the hotspot on.
DEVICE_WATTS = {"camera": 1.25, "speaker": 0.5, "lights": 0.25}
CELL_VOLTS = 3.7  # A bank's milliamp-hours are counted at its cells, not at its socket.
BANK_YIELD = 0.8  # The rest is lost in stepping up to 5 V, and to age.


@dataclass(frozen=True)
class LedCircuit:
    name: str
    led_volts: float
    ohms: int
    driven: bool = False

    @property
    def resistor_volts(self) -> float:
        return (SUPPLY_VOLTS - DRIVER_DROP_VOLTS if self.driven else PIN_VOLTS) - self.led_volts

    @property
    def led_milliamps(self) -> float:
        return 1000 * self.resistor_volts / self.ohms

    @property
    def pin_milliamps(self) -> float:
        return DRIVER_INPUT_MILLIAMPS if self.driven else self.led_milliamps


PLAIN = LedCircuit("Indoor, red or amber", 2.0, 330)
DAYLIGHT = LedCircuit("Daylight, red or amber", 2.0, 120, driven=True)
CIRCUITS = (
    PLAIN,
    LedCircuit("Indoor, low-voltage red", 1.8, 390),
    DAYLIGHT,
    LedCircuit("Daylight, white, green or blue", 3.0, 68, driven=True),
)


def table_watts(pi: str) -> float:
    return PI_WATTS[pi] + sum(DEVICE_WATTS.values())


def bank_hours(milliamp_hours: int, watts: float) -> float:
    return milliamp_hours / 1000 * CELL_VOLTS * BANK_YIELD / watts
