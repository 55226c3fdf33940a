"""A prepared card in a pretend Pi, and back in the laptop."""

import sys

import pytest

from glueckhaus_cam.sd_card.prepare import prepare_card
from glueckhaus_cam.sd_card.status import read_status
from tests.sd_card import imager
from tests.systemd.pretend_pi import PretendPi

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux"),
    pytest.mark.usefixtures("small_program"),
]

PIN = "246813"
DATA = "var/lib/glueckhaus-cam"
PROFILE = "etc/NetworkManager/system-connections/glueckhaus-cam.nmconnection"
LED = "sys/class/leds/ACT"


@pytest.fixture
def pi(tmp_path):
    pi = PretendPi(tmp_path)
    pi.card = imager.write_card(pi.root / "boot/firmware")
    for name in ("run/.keep", "var/tmp/.keep", f"{LED}/trigger"):
        pi.write(name, "")
    return pi


@pytest.fixture
def access(pi, laptop):
    return prepare_card(pi.card, laptop, PIN).access


@pytest.fixture
def old_table(pi, laptop):
    """Installed by SSH, played with, and then prepared for an upgrade."""
    assert pi.install().returncode == 0
    for name in ("log.sqlite", "settings.toml", "lessons.npz", "staff-pin.txt"):
        pi.write(f"{DATA}/{name}", "the Pi's own")
    assert prepare_card(pi.card, laptop, PIN).access is None
    return own_files(pi), release(pi)


def own_files(pi):
    return {path: content for path, content in pi.files().items() if DATA in str(path) or PROFILE in str(path)}


def release(pi):
    return (pi.root / "opt/glueckhaus-cam/current").resolve()


def led(pi):
    trigger = pi.read(f"{LED}/trigger").strip()
    return f"{pi.read(f'{LED}/delay_on').strip()} ms" if trigger == "timer" else trigger


def joined(pi):
    return [call.split()[-1] for call in pi.calls("nmcli") if "connection up" in call]


def assert_installed(pi, access):
    assert (read_status(pi.card).state, led(pi), pi.calls("systemctl")[-1]) == ("installed", "default-on", "reboot")
    assert pi.read(f"{DATA}/staff-pin.txt") == f"{PIN}\n"
    assert {f"ssid={access.wifi.name}", f"psk={access.wifi.password}"} <= set(pi.read(PROFILE).splitlines())
    on_card = b"".join(path.read_bytes() for path in pi.card.rglob("*") if path.is_file())
    assert PIN.encode() not in on_card and access.wifi.password.encode() not in on_card


def test_a_new_card_installs_itself_once_and_keeps_no_secret(pi, access):
    assert read_status(pi.card).state == "prepared"
    pi.boot(home="online")
    assert_installed(pi, access)
    assert "== The service" in read_status(pi.card).log
    pi.write(f"{LED}/trigger", "mmc0")
    pi.boot()
    assert (pi.calls("systemctl"), pi.calls("apt-get"), led(pi)) == ([], [], "default-on")


@pytest.mark.parametrize(("home", "words"), [("away", "could not join"), ("offline", "no internet")])
def test_a_new_card_waits_for_the_internet_and_tells_the_laptop_why(pi, access, home, words):
    assert pi.boot(home=home).returncode < 0  # It never gave up.
    assert len(joined(pi)) > 1 and led(pi) == "heartbeat"
    assert words in read_status(pi.card).text


@pytest.mark.parametrize("moment", ["pip install", "systemctl restart", "update-alternatives"])
def test_after_a_power_cut_it_goes_on_even_if_the_card_is_prepared_again(pi, laptop, access, moment):
    assert pi.boot(cut=moment).returncode == -9
    assert "switched off" in read_status(pi.card).text and led(pi) == "1000 ms"
    assert prepare_card(pi.card, laptop, PIN).access == access
    pi.boot()
    assert_installed(pi, access)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"broken": "yes"}, "did not start"),
        ({"country": "", "wifi": "wifi:unavailable:"}, "country"),
        ({"wifi": ""}, "no Wi-Fi that works"),
        ({"bits": 32}, "64-bit"),
        ({"failing": "useradd"}, "Prepare the card again"),
    ],
)
def test_the_laptop_explains_a_failure(pi, access, fault, words):
    pi.boot(**fault)
    assert words in read_status(pi.card).text and led(pi) == "170 ms"
    assert "reboot" not in pi.calls("systemctl") and (pi.card / "glueckhaus/program.zip").exists()


def test_a_program_that_was_cut_short_is_noticed(pi, access):
    program = pi.card / "glueckhaus/program.zip"
    program.write_bytes(program.read_bytes()[:-5000])
    pi.boot()
    assert "Eject the card" in read_status(pi.card).text


def test_an_upgrade_joins_the_home_wifi_and_keeps_all_that_is_the_pi_s(pi, old_table):
    pi.boot(home="online")
    assert (read_status(pi.card).state, joined(pi), pi.calls("systemctl")[-1]) == ("installed", ["4321"], "reboot")
    assert own_files(pi) == old_table[0] and release(pi) != old_table[1]


@pytest.mark.parametrize("home", ["away", "offline"])
def test_with_no_internet_the_old_version_plays_on_with_its_hotspot(pi, old_table, home):
    assert pi.boot(home=home).returncode == 0
    assert (joined(pi), pi.calls("systemctl")) == (["4321", "glueckhaus-cam"], [])
    assert (own_files(pi), release(pi)) == old_table
    assert (pi.card / "glueckhaus/program.zip").exists()


def test_an_upgrade_that_does_not_start_is_undone_and_not_tried_again(pi, old_table):
    pi.boot(home="online", broken="yes")
    assert (own_files(pi), release(pi)) == old_table
    assert joined(pi) == ["4321", "glueckhaus-cam"]
    pi.boot(home="online")
    assert joined(pi) == [] and "the old one runs on with its data" in read_status(pi.card).text
