from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.devices.buttons import Gesture, Gestures, Press
from glueckhaus_cam.devices.gpio import Gpio, open_mock_header
from glueckhaus_cam.devices.gpio_buttons import PinButtons
from tests.devices.helpers import Clock, eventually

PRESS, HOLD, LONG_HOLD = (Press(1, gesture) for gesture in Gesture)


def watched():
    told = []
    return Gestures(told.append), told


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (0.02, []),
        (0.06, [PRESS]),
        (1.4, [PRESS]),
        (1.6, [HOLD]),
        (4.9, [HOLD]),
        (20, [HOLD, LONG_HOLD]),
    ],
)
def test_how_long_a_button_is_down_decides_its_gestures(seconds, expected):
    gestures, told = watched()
    gestures.down(1, 0)
    for tenth in range(int(seconds * 10)):
        gestures.advance(tenth / 10)
    gestures.up(1, seconds)
    gestures.advance(seconds + 0.1)
    assert told == expected


def test_a_burst_of_glitches_is_no_press_and_does_not_spoil_a_hold_of_another_button():
    gestures, told = watched()
    gestures.down(1, 0)
    for glitch in range(50):
        gestures.down(2, glitch * 0.04)
        gestures.up(2, glitch * 0.04 + 0.02)
        gestures.advance(glitch * 0.04 + 0.03)
    gestures.advance(3)
    assert told == [HOLD]


def test_a_contact_that_breaks_for_a_moment_is_still_one_hold():
    gestures, told = watched()
    for edge, now in [("down", 0), ("up", 1), ("down", 1.02), ("up", 2)]:
        getattr(gestures, edge)(1, now)
        gestures.advance(now + 0.01)
    gestures.advance(3)
    assert told == [HOLD]


def test_a_bag_laid_on_the_buttons_does_nothing():
    gestures, told = watched()
    gestures.down(2, 0)
    gestures.down(3, 0.3)
    for second in range(1, 10):
        gestures.advance(second)
    gestures.up(2, 10)
    gestures.up(3, 10)
    assert told == []


def test_a_jammed_button_leaves_the_others_working():
    gestures, told = watched()
    gestures.found_down(3, 0)
    gestures.down(1, 10)
    gestures.up(1, 12)
    assert told == [Press(1, Gesture.HOLD)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["down", "up"]), st.integers(1, 3), st.floats(0, 8))))
def test_no_push_ever_acts_twice(edges):
    gestures, told = watched()
    now, acted = 0, {1: 1, 2: 1, 3: 1}
    for edge, button, seconds in edges:
        if edge == "down":
            acted[button] = 0
        getattr(gestures, edge)(button, now)
        now += seconds
        gestures.advance(now)
        for press in told:
            if press.gesture is not Gesture.LONG_HOLD:
                acted[press.button] += 1
        told.clear()
        assert max(acted.values()) <= 1


class GroundedHeader(Gpio):
    """Mock pins on which some buttons are down from the start."""

    def __init__(self, grounded):
        super().__init__(open_mock_header)
        self.grounded = grounded

    @contextmanager
    def claim(self, device, pin, **options):
        with super().claim(device, pin, **options) as claimed:
            if pin in self.grounded:
                claimed.pin.drive_low()
            yield claimed


@contextmanager
def wired(grounded=()):
    gpio, clock, told = GroundedHeader(grounded), Clock(), []
    pins = {button: gpio.factory().pin(pin) for button, pin in {1: 4, 2: 5, 3: 6}.items()}
    with closing(PinButtons(gpio, (4, 5, 6), clock.timing)) as buttons:
        buttons.listen(told.append)

        def tap(button, seconds=0.1):
            pins[button].drive_low()
            clock.now += seconds
            pins[button].drive_high()
            clock.now += 0.1

        def hear_taps():
            tap(2)
            return told

        eventually(hear_taps)
        tap(1)
        eventually(lambda: Press(1, Gesture.PRESS) in told)
        told.clear()
        yield SimpleNamespace(buttons=buttons, pins=pins, clock=clock, told=told, tap=tap)


def test_quick_taps_all_arrive_in_order():
    with wired() as box:
        for button in (1, 1, 3, 2):
            box.tap(button)
        eventually(lambda: len(box.told) == 4)
        assert box.told == [Press(button, Gesture.PRESS) for button in (1, 1, 3, 2)]


def test_a_glitch_on_a_pin_is_no_press():
    with wired() as box:
        box.tap(1, seconds=0.02)
        box.tap(2)
        assert eventually(lambda: box.told) == [Press(2, Gesture.PRESS)]


def test_a_hold_and_then_a_long_hold_act_while_the_button_is_down():
    with wired() as box:
        box.pins[3].drive_low()
        box.clock.now += 2
        assert eventually(lambda: box.told) == [Press(3, Gesture.HOLD)]
        box.clock.now += 4
        eventually(lambda: box.told == [Press(3, Gesture.HOLD), Press(3, Gesture.LONG_HOLD)])


def test_a_button_that_is_down_at_boot_is_a_problem_and_no_shutdown():
    with wired(grounded={6}) as box:
        box.clock.now += 31
        assert "Button 3 is stuck" in eventually(lambda: box.buttons.problem)
        box.pins[3].drive_high()
        eventually(lambda: box.buttons.problem is None)
        assert box.told == []


def test_a_tap_whose_end_was_never_reported_is_no_long_hold():
    with wired() as box:
        box.pins[3].drive_low()
        box.pins[3].edges = "none"
        box.pins[3].drive_high()
        for taps in range(1, 5):
            box.tap(1)
            eventually(lambda taps=taps: len(box.told) == taps)
            box.clock.now += 10
        assert set(box.told) == {Press(1, Gesture.PRESS)}


def test_a_listener_that_fails_does_not_end_the_buttons():
    with wired() as box:
        table = box.buttons.listen(lambda press: box.told.append("failed") or 1 / 0)
        box.tap(1)
        eventually(lambda: box.told)
        box.buttons.listen(table)
        eventually(lambda: box.tap(2) or Press(2, Gesture.PRESS) in box.told)
