"""As much of the lgpio module as gpiozero's real LGPIOFactory uses, failing as lgpio does."""

import sys
from types import SimpleNamespace

from gpiozero.pins.local import LocalPiFactory

PI_4 = {0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}
PI_5 = {11: "gpio-brcmstb@107d508500", 12: "gpio-brcmstb@107d508520", 15: "pinctrl-rp1"}
OUTPUT = 2


class Lgpio:
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

    class error(Exception):
        def __str__(self):
            return repr(self.args[0])

    def __init__(self, chips):
        self.chips = chips
        self.permitted = True
        self.busy = set()
        self.handles = []
        self.modes, self.levels, self.debounce, self.callbacks = {}, {}, {}, {}

    def install(self, monkeypatch, dev):
        for number in self.chips:
            (dev / f"gpiochip{number}").touch()
        monkeypatch.setitem(sys.modules, "lgpio", self)
        monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
        del sys.modules["gpiozero.pins.lgpio"]  # It must be imported anew, on top of this lgpio.
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: 0xD04170 if self.chips is PI_5 else 0xC03111)
        return self

    def drive(self, gpio, level):
        self.levels[gpio] = level
        self.callbacks[gpio](0, gpio, level, 0)

    def gpiochip_open(self, gpiochip):
        if gpiochip not in self.chips or not self.permitted:
            raise self.error("can not open gpiochip")
        self.handles.append(gpiochip)
        return gpiochip

    def gpiochip_close(self, handle):
        self.handles.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle}", self.chips[handle]]

    def gpio_claim_input(self, handle, gpio, lFlags=0):
        self._claim(gpio, lFlags)

    def gpio_claim_output(self, handle, gpio, level=0, lFlags=0):
        self._claim(gpio, OUTPUT)
        self.levels[gpio] = level

    def gpio_claim_alert(self, handle, gpio, eFlags, lFlags=0, notify_handle=None):
        self._claim(gpio, lFlags)

    def gpio_free(self, handle, gpio):
        del self.modes[gpio]

    def gpio_get_mode(self, handle, gpio):
        return self.modes[gpio]

    def gpio_read(self, handle, gpio):
        return self.levels.get(gpio, int(self.modes[gpio] == self.SET_PULL_UP))

    def gpio_write(self, handle, gpio, level):
        self.levels[gpio] = level

    def gpio_set_debounce_micros(self, handle, gpio, debounce_micros):
        self.debounce[gpio] = debounce_micros

    def callback(self, handle, gpio, edge=RISING_EDGE, func=None):
        self.callbacks[gpio] = func
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(gpio))

    def _claim(self, gpio, mode):
        if gpio in self.busy:
            raise self.error("GPIO busy")
        self.modes[gpio] = mode
