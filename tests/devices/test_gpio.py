import ast
import importlib.util
import inspect
import sys
from contextlib import closing
from pathlib import Path

import pytest

from glueckhaus_cam.devices.buttons import Gesture, Press
from glueckhaus_cam.devices.devices import led_panel
from glueckhaus_cam.devices.gpio import Gpio, open_header
from glueckhaus_cam.devices.gpio_buttons import PinButtons
from glueckhaus_cam.devices.lights import BoardLights, Scene
from glueckhaus_cam.errors import DeviceError
from tests.devices.fake_lgpio import PI_4, PI_5, Lgpio
from tests.devices.helpers import Clock, eventually


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    return Lgpio(PI_5).install(monkeypatch, tmp_path)


@pytest.fixture
def gpio(lgpio, tmp_path):
    with closing(Gpio(lambda: open_header(tmp_path))) as gpio:
        yield gpio


@pytest.mark.parametrize(("chips", "header"), [(PI_4, 0), (PI_5, 15), ({0: "gpio-brcmstb", 4: "pinctrl-rp1"}, 4)])
def test_the_header_is_found_by_its_label_whatever_its_number(tmp_path, monkeypatch, chips, header):
    lgpio = Lgpio(chips).install(monkeypatch, tmp_path)
    with closing(open_header(tmp_path)):
        assert lgpio.handles == [header]


def test_a_user_outside_the_gpio_group_is_told_so(lgpio, gpio):
    lgpio.permitted = False
    with pytest.raises(DeviceError, match="group gpio"):
        gpio.factory()


def test_another_board_is_named_by_its_chips(tmp_path, monkeypatch):
    Lgpio({0: "tegra-gpio"}).install(monkeypatch, tmp_path)
    with pytest.raises(DeviceError, match="found: tegra-gpio"):
        open_header(tmp_path)


def test_a_gpiozero_that_ignores_the_chip_number_is_refused(lgpio, gpio, monkeypatch):
    factory = importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory
    open_chip = factory.__init__
    monkeypatch.setattr(factory, "__init__", lambda self, chip: open_chip(self, 11))
    with pytest.raises(DeviceError, match=r"gpiozero>=2\.0\.1\.post3"):
        gpio.factory()
    assert lgpio.handles == []


@pytest.mark.parametrize(
    ("module", "message"),
    [
        ("import _no_lgpio", r"No module named '_no_lgpio'.*apt install python3-lgpio"),
        ("open('/no-such-folder/.lgd-nfy-3')", r"lgd-nfy.*a folder that you can write to"),
    ],
)
def test_lgpio_failing_to_start_is_named_and_never_replaced_by_mock_pins(tmp_path, monkeypatch, module, message):
    (tmp_path / "lgpio.py").write_text(module)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lgpio", raising=False)
    with pytest.raises(DeviceError, match=message):
        open_header(tmp_path)


def test_lights_on_a_busy_pin_say_so_and_come_on_when_it_is_free(lgpio, gpio):
    lgpio.busy = {13}
    with closing(BoardLights(led_panel(gpio, [12, 13]), None, Clock().timing)) as lights:
        lights.show(Scene((3,)))
        assert "GPIO13 is in use" in eventually(lambda: lights.problem)
        lgpio.busy = set()
        eventually(lambda: lights.problem is None)
        assert (lgpio.levels[12], lgpio.levels[13]) == (0, 1)
    assert lgpio.levels[13] == 0


def test_buttons_on_a_busy_pin_say_so_and_work_when_it_is_free(lgpio, gpio):
    lgpio.busy, presses = {5}, []
    with closing(PinButtons(gpio, [4, 5], (clock := Clock()).timing)) as buttons:
        buttons.listen(presses.append)
        assert "GPIO5 is in use" in eventually(lambda: buttons.problem)
        lgpio.busy = set()
        eventually(lambda: buttons.problem is None)
        assert lgpio.debounce == {4: 20_000, 5: 20_000}
        for level in (0, 1):
            lgpio.drive(5, level)
            clock.now += 0.1
        assert eventually(lambda: presses) == [Press(2, Gesture.PRESS)]


@pytest.mark.skipif(not importlib.util.find_spec("lgpio"), reason="needs: pip install lgpio")
def test_the_fake_has_the_real_lgpios_signatures():
    source = Path(importlib.util.find_spec("lgpio").origin).read_text()  # Importing it would leave a pipe behind.
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    real = {function.name: [argument.arg for argument in function.args.args] for function in functions}
    fake = {
        name: list(inspect.signature(method).parameters)
        for name, method in inspect.getmembers(Lgpio(PI_4), inspect.ismethod)
        if name.startswith(("gpio", "callback"))
    }
    assert fake == {name: real.get(name) for name in fake}
