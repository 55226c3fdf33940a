import sys
import threading
from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.devices import strip
from glueckhaus_cam.devices.devices import led_panel
from glueckhaus_cam.devices.gpio import Gpio, open_mock_header
from glueckhaus_cam.devices.lights import (
    BEAT_SECONDS,
    DARK,
    DEFAULT_MAP,
    GREEN,
    WHITE,
    BoardLights,
    Display,
    Panel,
    Pattern,
    Scene,
    Status,
)
from glueckhaus_cam.errors import DeviceError
from tests.devices.helpers import Clock, eventually

PINS = (12, 13, 16, 17, 22, 23, 24, 25, 26, 27, 15)
STATUS_PIN = 14
BEATS = [(beat + 0.5) * BEAT_SECONDS for beat in range(20)]


@pytest.fixture
def board():
    gpio, clock = Gpio(open_mock_header), Clock()
    pins = {number: gpio.factory().pin(number) for number in (*PINS, STATUS_PIN)}

    def shows(*lit):
        return eventually(lambda: {number for number, pin in pins.items() if pin.state} == set(lit))

    with closing(BoardLights(led_panel(gpio, PINS), led_panel(gpio, [STATUS_PIN]), clock.timing)) as lights:
        yield SimpleNamespace(lights=lights, clock=clock, shows=shows, pins=pins)


def test_a_scene_lights_its_squares_and_leaves_nothing_of_the_last(board):
    board.lights.show(Scene((12, 3, 9), Pattern.TAKE, Status.READY))
    assert board.shows(27, 13, 24, STATUS_PIN)
    board.lights.show(Scene((4,)))
    assert board.shows(15)
    board.lights.show(Scene())
    assert board.shows()


def test_leds_wired_in_any_order_follow_the_map(board):
    board.lights.show(Scene((2, 7, 9)))
    board.lights.set_map({2: 9, 7: 0, 9: 99})
    assert board.shows(27, 12)
    board.lights.set_map({})
    assert board.shows(12, 22, 24)


def test_setup_can_light_one_led_and_give_the_lights_back(board):
    board.lights.show(Scene((7,)))
    board.lights.light_led(0)
    assert board.shows(12)
    board.lights.light_led(None)
    assert board.shows(22)


def test_a_second_roll_on_the_same_square_starts_with_a_dark_beat(board):
    seven = Scene((7,), Pattern.PAY)
    board.lights.show(seven, afresh=True)
    assert board.shows(22)
    board.lights.show(seven, afresh=True)
    assert board.shows()
    board.clock.now += 1.5 * BEAT_SECONDS
    assert board.shows(22)


def test_closing_puts_every_light_out(board):
    board.lights.show(Scene((7,), status=Status.READY))
    assert board.shows(22, STATUS_PIN)
    board.lights.close()
    assert board.shows()


def test_simulated_pins_do_not_grow_with_every_blink(board):
    for _ in range(3):
        board.lights.show(Scene((2,)))
        board.shows(12)
        board.lights.show(Scene())
        board.shows()
    board.lights.close()
    assert len(board.pins[12].states) == 1


def blinks(pattern):
    return tuple(Display(Scene((2,), pattern), DEFAULT_MAP).squares_at(now, 1) != [DARK] for now in BEATS)


def test_patterns_differ_without_colour_and_are_lit_at_once_and_most_of_the_time():
    assert len({blinks(pattern) for pattern in Pattern}) == len(Pattern)
    assert all(blinks(pattern)[0] and sum(blinks(pattern)) > len(BEATS) / 2 for pattern in Pattern)


def test_each_status_has_its_own_rhythm():
    displays = [Display(Scene(status=status), DEFAULT_MAP) for status in Status]
    assert len({tuple(display.status_at(now)[0] for now in BEATS) for display in displays}) == len(Status)


def test_hung_squares_hold_up_neither_the_caller_nor_the_status_light():
    clock, entered, freed, status = Clock(), threading.Event(), threading.Event(), []

    def hang(colours):
        entered.set()
        freed.wait()

    panels = Panel(11, lambda: nullcontext(hang)), Panel(1, lambda: nullcontext(status.extend))
    with closing(BoardLights(*panels, clock.timing)) as lights:
        assert entered.wait(30)
        clock.now += 60
        lights.show(Scene((7,), status=Status.READY))
        eventually(lambda: WHITE in status)
        assert "No answer from the lights" in lights.problem
        freed.set()
        eventually(lambda: lights.problem is None)


def decode(sent):
    """The colours as a WS2812 takes them: a pulse longer than 0.55 µs is a one, and green comes first."""
    bits = "".join("01"[byte.bit_count() / strip.SPI_HERTZ > 0.55e-6] for byte in sent.lstrip(b"\0"))
    levels = [int(bits[start : start + 8], 2) for start in range(0, len(bits), 8)]
    return list(zip(levels[1::3], levels[0::3], levels[2::3], strict=True))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 255)] * 3), min_size=1, max_size=20))
def test_a_strip_receives_the_colours_that_were_sent(colours):
    assert decode(strip.encode(colours, 100)) == colours


def test_the_longest_strip_fits_one_transfer():
    assert len(strip.encode([WHITE] * 150, 100)) <= 4096


def test_a_strip_whose_bus_fails_is_drawn_again_when_it_returns():
    class Bus(strip.MockBus):
        broken = True

        def writebytes2(self, content):
            if self.broken:
                raise TimeoutError(110, "Connection timed out")
            super().writebytes2(content)

    bus = Bus()
    with closing(BoardLights(strip.strip_panel(3, 50, lambda: bus), None, Clock().timing)) as lights:
        lights.show(Scene((3,), Pattern.TAKE))
        assert "timed out" in eventually(lambda: lights.problem)
        bus.broken = False
        eventually(lambda: lights.problem is None)
        assert decode(bus.sent) == [DARK, tuple(level // 2 for level in GREEN), DARK]
        assert (bus.max_speed_hz, bus.mode) == (6_500_000, 0)
    assert decode(bus.sent) == [DARK] * 3


@pytest.mark.parametrize(("error", "cure"), [(FileNotFoundError, "raspi-config"), (PermissionError, "group spi")])
def test_a_bus_that_cannot_be_opened_names_the_cure(monkeypatch, error, cure):
    class SpiDev:
        def open(self, bus, device):
            raise error

    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=SpiDev))
    with pytest.raises(DeviceError, match=cure):
        strip.open_bus()
