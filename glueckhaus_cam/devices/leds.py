"""Plain LEDs, one to a pin."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from gpiozero import LED

from glueckhaus_cam.devices.gpio import Gpio
from glueckhaus_cam.devices.lights import DARK, Colour, Paint, Panel


def led_panel(gpio: Gpio, pins: Sequence[int]) -> Panel:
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
