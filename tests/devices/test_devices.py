import threading
from dataclasses import replace

import pytest
from gpiozero.pins.mock import MockFactory

from glueckhaus_cam.devices import pi
from glueckhaus_cam.devices.devices import SIMULATED, open_devices, open_devices_on, this_machine
from glueckhaus_cam.devices.gpio import open_mock_header
from glueckhaus_cam.devices.lights import Scene, Status
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.settings import LightSettings, Settings
from glueckhaus_cam.speech.phrases import Line
from hardware.draw.pins import GROUND_PINS, HEADER, pin_map
from tests.devices.helpers import eventually


def refuse():
    raise DeviceError("It is unplugged.")


@pytest.mark.parametrize(("kind", "led_count"), [("leds", 11), ("strip", 30), ("none", 0)])
def test_a_simulated_rig_says_so_works_and_leaves_no_thread(kind, led_count):
    before = set(threading.enumerate())
    with open_devices(Settings(lights=LightSettings(kind, strip_leds=30)), simulate=True) as devices:
        devices.lights.show(Scene((9,)))
        devices.speaker.say([Line.READY])
        assert devices.speaker.wait(30)
        devices.shut_down()
        assert devices.notes == ("Simulated: mock pins and no sound card.",)
        assert (devices.lights.led_count, devices.buttons.count, devices.problems()) == (led_count, 3, {})
    eventually(lambda: set(threading.enumerate()) <= before)


@pytest.mark.parametrize("revision", ["c03111", "d04170"], ids=["Pi 4", "Pi 5"])
def test_the_pin_map_names_the_pins_that_light(revision):
    header = MockFactory(revision=revision)
    pins = {pin.label: header.pin(pin.gpio) for pin in pin_map(Settings()) if pin.kind != "button"}
    with open_devices_on(replace(SIMULATED, open_header=lambda: header), Settings()) as devices:
        for square in range(2, 13):
            devices.lights.show(Scene((square,), status=Status.READY))
            lit = {f"Square {square}", "Status"}
            eventually(lambda lit=lit: {label for label, pin in pins.items() if pin.state} == lit)
        assert devices.problems() == {}


def test_header_positions_agree_with_gpiozero():
    header = open_mock_header().board_info.headers["J8"].pins
    assert {header[position].name for position in GROUND_PINS} == {"GND"}
    assert [header[position].name for position in HEADER.values()] == [f"GPIO{gpio}" for gpio in range(28)]


@pytest.mark.parametrize(
    ("broken", "parts"),
    [
        ({"find_outputs": refuse}, {"speaker"}),
        ({"open_bus": refuse}, {"lights"}),
        ({"open_header": refuse}, {"lights", "buttons"}),
        ({"read_vitals": lambda: pi.Vitals(True, True, 84)}, {"power", "heat"}),
    ],
)
def test_each_part_fails_alone(broken, parts):
    with open_devices_on(replace(SIMULATED, **broken), Settings(lights=LightSettings("strip"))) as devices:
        eventually(lambda: set(devices.problems()) == parts)


def test_a_laptop_has_no_pins_to_miss_and_is_never_shut_down(monkeypatch):
    monkeypatch.setattr(pi, "model", lambda: None)
    laptop = replace(this_machine(Settings()), find_outputs=SIMULATED.find_outputs)
    assert laptop.power_off is not pi.power_off
    with open_devices_on(laptop, Settings()) as devices:
        assert (devices.lights.led_count, devices.buttons.count, devices.problems()) == (0, 0, {})
        assert "not a Raspberry Pi" in devices.notes[0]
        with pytest.raises(DeviceError, match=r"Ctrl\+C"):
            devices.shut_down()
