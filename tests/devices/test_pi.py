import sys

import pytest

from glueckhaus_cam.devices import pi
from glueckhaus_cam.errors import DeviceError

WELL = pi.Vitals(low_voltage=False, low_voltage_since_boot=False, celsius=50)
DIPPED = pi.Vitals(low_voltage=False, low_voltage_since_boot=True, celsius=50)


def test_only_a_raspberry_pi_has_a_model(tmp_path):
    file = tmp_path / "model"
    assert pi.model(file) is None
    file.write_text("Apple MacBook Air\0")
    assert pi.model(file) is None
    file.write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    assert pi.model(file) == "Raspberry Pi 5 Model B Rev 1.0"


@pytest.mark.parametrize(
    ("flags", "now", "since_boot"), [("0x0", False, False), ("0x50000", False, True), ("0x50005", True, True)]
)
def test_vitals_are_read_from_vcgencmd(flags, now, since_boot):
    answers = {"get_throttled": f"throttled={flags}\n", "measure_temp": "temp=61.8'C\n"}
    assert pi.read_vitals(lambda _, question: answers[question]) == pi.Vitals(now, since_boot, 61.8)


def test_a_vcgencmd_that_cannot_reach_the_firmware_is_quoted():
    with pytest.raises(DeviceError, match=r"Can't open device file.*group video"):
        pi.read_vitals(lambda *_: "Can't open device file: /dev/vcio\n")


def test_a_dip_between_two_looks_warns_for_two_minutes():
    warnings, seen = pi.VitalsWarnings(), []
    for vitals, now in [(WELL, 0), (DIPPED, 10), (DIPPED, 120), (DIPPED, 140)]:
        warnings.note(vitals, now)
        seen.append(list(warnings.current))
    assert seen == [[], ["power"], ["power"], []]


def test_a_dip_while_booting_is_no_warning():
    warnings = pi.VitalsWarnings()
    warnings.note(DIPPED, 0)
    assert warnings.current == {}


def test_a_refused_shutdown_says_why():
    def refuse(*command):
        assert command == ("systemctl", "--no-ask-password", "poweroff")
        return pi.run(sys.executable, "-c", "raise SystemExit('Access denied')")

    with pytest.raises(DeviceError, match=r"Cannot shut down \(Access denied\)"):
        pi.power_off(refuse)
