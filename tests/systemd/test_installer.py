import configparser
import re
import stat
import sys

import pytest

from tests.systemd.pretend_pi import BOOT_CONFIG, SYSTEMD, PretendPi

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")

UNIT = "etc/systemd/system/glueckhaus-cam.service"
PROFILE = "etc/NetworkManager/system-connections/glueckhaus-cam.nmconnection"
ACCESS = "etc/glueckhaus-cam/access.env"
CONFIG = "boot/firmware/config.txt"
CARD = "home/owner/glueckhaus-card.pdf"
SIGN = "home/owner/glueckhaus-card-sign.pdf"
DATA = "var/lib/glueckhaus-cam"
LOG = f"{DATA}/log.sqlite"
CURRENT = "opt/glueckhaus-cam/current"
IDLE_WIFI = "wifi:disconnected:"


@pytest.fixture
def pi(tmp_path):
    return PretendPi(tmp_path)


@pytest.fixture
def installed(pi):
    result = pi.install()
    assert (result.returncode, result.stderr) == (0, "")
    pi.write(LOG, "a season's rolls")
    return pi


def hotspot(pi):
    profile = configparser.ConfigParser()
    profile.read_string(pi.read(PROFILE))
    return profile["wifi"]["ssid"], profile["wifi-security"]["psk"]


def wifi_changes(pi):
    return [call for call in pi.calls("nmcli") if not call.endswith(" device")]


def releases(pi):
    return list((pi.root / "opt/glueckhaus-cam").glob("release-*"))


def test_the_service_is_installed_enabled_and_started(installed):
    assert installed.read(UNIT) == (SYSTEMD / "glueckhaus-cam.service").read_text()
    program = re.search(r"ExecStart=/(\S+)", installed.read(UNIT))[1]
    assert (installed.root / program).is_file()
    assert [call.split()[0] for call in installed.calls("systemctl")] == ["daemon-reload", "enable", "restart"]
    assert "power-off" in installed.read("etc/polkit-1/rules.d/50-glueckhaus-cam.rules")


def test_the_user_joins_only_the_groups_that_exist(installed):
    assert [call.split()[2] for call in installed.calls("usermod")] == ["video", "gpio", "audio"]


def test_numpy_opencv_and_picamera2_come_from_apt_and_the_rest_from_pip(installed):
    assert {"python3-numpy", "python3-opencv", "python3-picamera2"} <= set(installed.calls("apt-get")[-1].split())
    from_pip = installed.read(f"{CURRENT}/requirements.txt")
    assert "gpiozero>=" in from_pip
    assert not re.search("numpy|opencv|picamera", from_pip)
    assert "numpy==" in installed.read(f"{CURRENT}/constraints.txt")


def test_installing_again_upgrades_the_program_and_keeps_everything_else(installed):
    kept = {name: installed.read(name) for name in (LOG, PROFILE, CONFIG, CARD, "etc/passwd")}
    old = releases(installed)
    assert installed.install().returncode == 0
    assert {name: installed.read(name) for name in kept} == kept
    assert releases(installed) == [(installed.root / CURRENT).resolve()] != old


@pytest.mark.parametrize(
    "fault", [{"failing": "pip install"}, {"failing": "import cv2"}, {"failing": "before-upgrade"}, {"broken": "yes"}]
)
def test_a_failed_upgrade_leaves_the_old_version_with_its_data(installed, fault):
    installed.write(f"{DATA}/pictures/1/1.jpg", "a picture")
    installed.write(f"{DATA}/.settings.last-good.toml", "settings")
    before = installed.files()
    result = installed.install(**fault)
    assert result.returncode == (3 if "broken" in fault else 2)
    assert "The new version" in result.stderr
    assert installed.files() == before
    assert [(installed.root / CURRENT).resolve()] == releases(installed)


@pytest.mark.parametrize("moment", range(1, 8))
def test_a_power_cut_while_a_broken_version_is_tried_loses_nothing(installed, moment):
    before = installed.files()
    assert (
        installed.install(
            broken="yes", cut="^sync $\\|^systemctl stop\\|^systemctl restart", cut_at=moment + 2
        ).returncode
        == -9
    )
    assert installed.install(broken="yes").returncode == 3
    assert installed.read(LOG) == "a season's rolls"
    assert (installed.root / CURRENT).resolve() / "bin/python" in before
    assert not list(installed.root.rglob("before-upgrade*"))


def test_rolls_played_after_an_interrupted_upgrade_are_not_rolled_back(installed):
    assert installed.install(cut="systemctl restart").returncode == -9
    installed.write(LOG, "a season's rolls, and a fair's")
    assert installed.install(broken="yes").returncode == 3
    assert installed.read(LOG) == "a season's rolls, and a fair's"


@pytest.mark.parametrize("kinds", [["minimal", "standard"], ["standard"], []])
def test_the_firmware_for_19_phones_is_chosen_where_it_exists(pi, kinds):
    files = [f"/lib/firmware/cypress/cyfmac43455-sdio-{kind}.bin" for kind in kinds]
    assert pi.install(firmware=" ".join(files)).returncode == 0
    chosen = [call.split()[-1] for call in pi.calls("update-alternatives") if "--set" in call]
    assert chosen == [file for file in files if "minimal" in file]


def test_a_first_install_that_does_not_start_says_so_and_leaves_wifi_alone(pi):
    result = pi.install(broken="yes")
    assert (result.returncode, (pi.root / PROFILE).exists()) == (3, False)
    assert "journalctl" in result.stderr
    assert pi.install().returncode == 0


@pytest.mark.parametrize("options", [(), ("--country", "us"), ("--no-hotspot",), ("--uninstall",)])
@pytest.mark.parametrize("machine", ["pi", "installed"])
def test_a_dry_run_changes_nothing_and_needs_no_root(request, machine, options):
    pi = request.getfixturevalue(machine)
    before = pi.files()
    result = pi.install("--dry-run", *options, uid=1000, wifi=IDLE_WIFI)
    assert (result.returncode, result.stderr, pi.files()) == (0, "", before)
    assert "would run: systemctl daemon-reload" in result.stdout
    assert not wifi_changes(pi)
    assert not any(map(pi.calls, ("apt-get", "useradd", "usermod", "systemctl", "chown", "runuser")))
    assert set(pi.calls("raspi-config")) <= {"nonint get_wifi_country"}


def test_uninstalling_leaves_only_the_data_its_user_and_the_card(pi):
    before = set(pi.files())
    pi.install()
    log = pi.write(LOG, "a season's rolls")
    assert pi.install("--uninstall").returncode == 0
    assert pi.calls("systemctl")[0].startswith("disable --now")
    assert not wifi_changes(pi)
    assert set(pi.files()) == before | {log, pi.root / CARD, pi.root / SIGN}
    assert pi.read(CONFIG) == BOOT_CONFIG
    assert pi.install("--uninstall").returncode == 0


@pytest.mark.parametrize("wifi", ["wifi:connected:Home", "wifi:connecting (configuring):Home"])
def test_an_owner_on_wifi_is_not_cut_off_and_is_told_the_way_back(pi, wifi):
    result = pi.install(wifi=wifi)
    assert not wifi_changes(pi)
    assert all(word in result.stdout for word in (*hotspot(pi), "10.42.0.1", "nmcli connection up Home"))


def test_an_idle_radio_becomes_the_hotspot_at_once(pi):
    pi.install("--country", "us", wifi=IDLE_WIFI, country="")
    assert "nonint do_wifi_country US" in pi.calls("raspi-config")
    assert wifi_changes(pi)[-1].endswith("connection up glueckhaus-cam")
    assert "--paper letter" in pi.read(CARD)


def test_a_hotspot_that_will_not_start_does_not_stop_the_install(pi):
    result = pi.install(wifi=IDLE_WIFI, failing="connection up")
    assert result.returncode == 0
    assert "The hotspot did not start" in result.stdout


def test_each_table_has_its_own_password_that_only_root_and_the_card_know(installed, tmp_path_factory):
    other = PretendPi(tmp_path_factory.mktemp("other"))
    other.install()
    name, password = hotspot(installed)
    assert re.fullmatch("[a-z2-9]{12}", password)
    assert password != hotspot(other)[1]
    assert installed.read(CARD).endswith(f"/var/lib/glueckhaus-cam http://10.42.0.1/ {name} {password}\n")
    assert "--sign" in installed.read(SIGN) and "--sign" not in installed.read(CARD)
    assert password not in " ".join(installed.calls("runuser"))
    assert [stat.S_IMODE((installed.root / name).stat().st_mode) for name in (PROFILE, CARD, ACCESS)] == [0o600] * 3


def test_a_declined_hotspot_stays_off_until_it_is_asked_for(installed):
    for options in (["--no-hotspot"], []):
        assert installed.install(*options).returncode == 0
        assert not (installed.root / PROFILE).exists()
        assert "http://dicepi.local/" in installed.read(CARD)
    installed.install("--hotspot")
    installed.install()
    assert hotspot(installed)[0] in installed.read(CARD)


def test_lines_that_the_owner_added_to_the_boot_config_survive(installed):
    text = installed.read(CONFIG)
    assert "[all]\n# The LED strip" in text  # Or they would fall under the [cm4] above them.
    installed.write(CONFIG, text.replace("# glueckhaus-cam: end\n", "") + "dtoverlay=max98357a\n")
    installed.install()
    installed.install("--uninstall")
    assert "dtoverlay=max98357a" in installed.read(CONFIG)


@pytest.mark.parametrize(("before", "after"), [("", "6"), ("channel=11\n", "11")])
def test_an_older_hotspot_gets_a_channel_that_every_phone_sees_unless_it_names_one(installed, before, after):
    fresh, secret = installed.read(PROFILE), hotspot(installed)
    assert "\nchannel=6\n" in fresh
    installed.write(PROFILE, fresh.replace("channel=6\n", before))
    installed.install()
    profile = configparser.ConfigParser()
    profile.read_string(installed.read(PROFILE))
    assert (profile["wifi"]["channel"], hotspot(installed)) == (after, secret)
    assert stat.S_IMODE((installed.root / PROFILE).stat().st_mode) == 0o600


def test_the_journal_is_kept_and_capped_and_the_core_clock_steadied_on_each_model_that_needs_it(installed):
    [journal] = (installed.root / "etc/systemd/journald.conf.d").iterdir()
    assert journal.name > "40-rpi-volatile-storage.conf"  # The last name wins.
    assert re.search(r"^Storage=persistent\nSystemMaxUse=\d+M$", journal.read_text(), re.MULTILINE)
    steadied = re.findall(r"\[(\w+)\]\ncore_freq=(\d+)\ncore_freq_min=\2\n", installed.read(CONFIG))
    assert dict(steadied) == {"pi3": "250", "pi02": "250", "pi4": "500"}


def test_trixie_is_accepted(pi):
    pi.write("etc/os-release", "VERSION_CODENAME=trixie\n")
    assert pi.install().returncode == 0


@pytest.mark.parametrize(
    ("options", "pretend", "system", "cure"),
    [
        ([], {}, "bullseye", "README.md"),
        ([], {"bits": 32}, "trixie", "64-bit"),
        ([], {"uid": 1000}, "bookworm", "sudo"),
        ([], {"wifi": "wifi:unavailable:", "country": ""}, "bookworm", "--country"),
        ([], {"wifi": ""}, "bookworm", "--no-hotspot"),
        (["--country"], {}, "bookworm", "two-letter"),
        (["--country", "Germany"], {}, "bookworm", "two-letter"),
        (["--force"], {}, "bookworm", "--help"),
    ],
)
def test_a_refusal_is_one_line_with_the_cure_before_any_change(pi, options, pretend, system, cure):
    pi.write("etc/os-release", f"VERSION_CODENAME={system}\n")
    before = pi.files()
    result = pi.install(*options, **pretend)
    assert (result.returncode, result.stderr.count("\n"), pi.files(), pi.calls("apt-get")) == (2, 1, before, [])
    assert cure in result.stderr


def test_the_owner_s_commands_run_as_the_service_on_its_data(installed):
    launcher = installed.root / "usr/local/bin/glueckhaus-cam"
    assert installed.run(launcher, "doctor").stdout.split() == ["doctor", f"{installed.root}/var/lib/glueckhaus-cam"]
    assert installed.calls("runuser")[-1].startswith("-u glueckhaus-cam --")
    assert "sudo glueckhaus-cam doctor" in installed.run(launcher, "doctor", uid=1000).stderr
    installed.run(launcher, "backup")
    assert installed.calls("setpriv")[-1].startswith("--reuid 1000 --regid 1000")  # The file is the owner's.
    installed.run(launcher, "restore", "fair.zip")
    assert installed.calls("setpriv")[-1].startswith("--reuid glueckhaus-cam")
