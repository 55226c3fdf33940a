import json
import random
import re
import shutil
import stat
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from pypdf import PdfReader

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.sd_card import boot_partition, cloud_init, prepare, program
from glueckhaus_cam.sd_card.data import take_from_card
from glueckhaus_cam.sd_card.hotspot import pi_wifi
from glueckhaus_cam.sd_card.prepare import prepare_card
from glueckhaus_cam.sd_card.status import read_status
from glueckhaus_cam.settings import Settings, load_settings
from glueckhaus_cam.settings.saved_rules import load_saved_rules, save_rules
from glueckhaus_cam.speech.own_words import RECORDED, OwnWords, add_own_words, clips_folder, read_own_words, store
from glueckhaus_cam.vision.dice.lesson_file import load_examples, save_examples
from tests.sd_card import imager

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples"
INSTALLED = {"config.txt": "arm_64bit=1\n# glueckhaus-cam: begin\ndtparam=spi=on\n# glueckhaus-cam: end\n"}
PIN = "246813"

pytestmark = pytest.mark.usefixtures("small_program")


@pytest.fixture
def drive(tmp_path):
    return imager.write_card(tmp_path / "bootfs")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def command(*arguments):
    line = [sys.executable, "-m", "glueckhaus_cam", "prepare-card", *arguments]
    return subprocess.run(line, capture_output=True, text=True, cwd=ROOT)


def test_the_command_prints_what_the_printed_card_says(drive, tmp_path):
    done = command(drive, "--data", tmp_path / "no folder yet", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    told = json.loads(done.stdout)
    printed = "".join(page.extract_text() for page in PdfReader(told["card"]).pages)
    assert told["drive"] == str(drive)
    assert all(told[name] in printed for name in ("wifi", "wifi_password", "pin"))
    assert "10.42.0.1" in printed
    assert sys.platform == "win32" or stat.S_IMODE(Path(told["card"]).stat().st_mode) == 0o600
    with zipfile.ZipFile(drive / "glueckhaus/program.zip") as archive:
        names = set(archive.namelist())
    assert {"pyproject.toml", "README.md", "systemd/install.sh", "glueckhaus_cam/cli/main.py"} <= names
    assert not any("__pycache__" in name or name.startswith("tests") for name in names)


def test_the_command_leaves_any_other_folder_untouched(tmp_path):
    done = command(tmp_path, "--data", tmp_path / "data", "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])


def test_all_that_imager_wrote_is_kept(drive, laptop):
    before = files_in(drive)
    assert prepare_card(drive, laptop, PIN).warning is None
    after = files_in(drive)
    assert after.pop("user-data").startswith(before.pop("user-data"))
    assert {name: content for name, content in after.items() if not name.startswith("glueckhaus/")} == before


def test_preparing_twice_changes_nothing_and_a_spare_card_is_the_same(drive, laptop, tmp_path):
    first, written = prepare_card(drive, laptop, PIN), files_in(drive)
    assert (prepare_card(drive, laptop, PIN), files_in(drive)) == (first, written)
    assert prepare_card(imager.write_card(tmp_path / "spare"), laptop, PIN).access == first.access
    assert pi_wifi(tmp_path).password != first.access.wifi.password


PARTS = [
    "# A remark, with an ü\n",
    "bootcmd:\n- echo one\n- [echo, two]\n",
    "runcmd:\n  - |\n    echo 'bootcmd:'\n\n",
    "write_files:\n- {path: /etc/a, permissions: '0600', content: \"é\"}\n",
    "ssh_pwauth: no\n",
]


@pytest.mark.parametrize("seed", range(40))
def test_any_user_data_gains_one_command_and_loses_nothing(tmp_path, seed):
    chance = random.Random(seed)
    parts = [
        part.replace("\n- echo one\n- [echo, two]", chance.choice(["\n  - echo one", " [a, b]", ""])) for part in PARTS
    ]
    text = "#cloud-config\n" + "".join(chance.sample(parts, chance.randint(0, len(parts))))
    saved = chance.choice([text, text.replace("\n", "\r\n"), "\ufeff" + text])
    drive = imager.write_card(tmp_path, {"user-data": saved})
    before, after = yaml.safe_load(text) or {}, cloud_init.changed_files(drive)["user-data"]
    assert after.startswith("#cloud-config\n") and len(re.findall("^bootcmd:", after, re.MULTILINE)) == 1
    assert yaml.safe_load(after) == before | {"bootcmd": [*(before.get("bootcmd") or []), cloud_init.COMMAND]}


def test_a_card_that_has_started_gets_a_new_instance_id_in_both_places_and_only_once(drive, laptop):
    imager.boot_once(drive)
    options = (drive / "cmdline.txt").read_text()
    prepare_card(drive, laptop, PIN)
    prepare_card(drive, laptop, PIN)
    instance = yaml.safe_load((drive / "meta-data").read_text())["instance-id"]
    assert instance != imager.INSTANCE
    assert (drive / "cmdline.txt").read_text() == options.replace(imager.INSTANCE, instance)
    assert cloud_init.changed_files(drive) == {}


def test_a_card_with_no_home_wifi_is_prepared_with_a_warning(tmp_path, laptop):
    plain = {"user-data": "#cloud-config\n# hostname: pi\n", "network-config": "#  access-points:\n"}
    assert "Imager 2" in prepare_card(imager.write_card(tmp_path / "bootfs", plain), laptop, PIN).warning


@pytest.mark.parametrize(
    ("changes", "cure"),
    [
        ({"config.txt": None}, "bootfs"),
        ({"kernel8.img": None, "kernel_2712.img": None, "vmlinuz": "Ubuntu's"}, "bootfs"),
        ({"kernel7.img": "a kernel"}, "32-bit"),
        ({"user-data": None, "meta-data": None}, "not Legacy"),
        ({"user-data": None, "meta-data": None, **INSTALLED}, "SSH"),
        ({"user-data": "#!/bin/sh\n"}, "Imager 2"),
        ({"user-data": "#cloud-config\nusers: [\n"}, "Imager 2"),
        ({"user-data": "#cloud-config\n- a list\n"}, "Imager 2"),
        ({"user-data": "#cloud-config\nbootcmd: 7\n"}, "Imager 2"),
    ],
)
def test_a_card_that_will_not_do_is_refused_untouched(tmp_path, laptop, changes, cure):
    drive = imager.write_card(tmp_path / "bootfs", changes)
    before = files_in(drive)
    with pytest.raises(BadInputError, match=cure):
        prepare_card(drive, laptop, PIN)
    assert files_in(drive) == before


def test_a_full_card_is_refused_untouched(drive, laptop, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    before = files_in(drive)
    with pytest.raises(BadInputError, match="room for 1 MB"):
        prepare_card(drive, laptop, PIN)
    assert files_in(drive) == before


def test_a_card_that_is_pulled_out_half_way_installs_nothing(drive, laptop, monkeypatch):
    prepare_card(drive, laptop, PIN)

    def pulled(*_):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(prepare, "_write_in_place", pulled)
    with pytest.raises(BadInputError, match="prepare it again"):
        prepare_card(drive, laptop, PIN)
    assert not (drive / "glueckhaus/program.zip").exists()
    assert read_status(drive).state == "new"


def test_the_card_is_found_among_other_drives_but_two_are_one_too_many(drive, tmp_path, monkeypatch):
    drives = [tmp_path, tmp_path / "empty slot"]
    monkeypatch.setattr(boot_partition, "_mounted_drives", lambda: drives)
    with pytest.raises(BadInputError, match="put it in again"):
        boot_partition.find_drive()
    drives.append(drive)
    assert boot_partition.find_drive() == drive.resolve()
    drives.append(imager.write_card(tmp_path / "spare"))
    with pytest.raises(BadInputError, match="all but one"):
        boot_partition.find_drive()


def test_the_pi_gets_the_laptop_s_rules_and_lessons_but_not_its_devices(drive, laptop, tmp_path):
    (laptop / "settings.toml").write_text(
        '[rules]\ncoins = 12\n[camera]\nsource = "usb:1"\nprofile = "usb"\nmains_hertz = 60\n[lights]\nkind = "strip"\n'
        '[voice]\nvolume = 55\ncard = "Headset"\n[web]\nhost = "127.0.0.1"\nport = 9000\n'
    )
    shutil.copy(SAMPLES / "lessons-1.npz", laptop / "lessons.npz")
    shutil.copy(SAMPLES / "log-2.sqlite", laptop / "log.sqlite")
    shutil.copy(SAMPLES / "calibration-2.json", laptop / "calibration.json")
    prepare_card(drive, laptop, PIN)
    (pi := tmp_path / "pi").mkdir()
    take_from_card(drive / "glueckhaus/data", pi)
    got, usual = load_settings(pi), Settings()
    assert (got.rules.changes, got.camera.mains_hertz, got.voice.volume) == ({"coins": 12}, 60, 55)
    assert (got.camera.source, got.camera.profile, got.voice.card, got.web) == ("auto", "auto", "", usual.web)
    assert got.lights.kind == "strip"
    assert set(files_in(pi)) == {"settings.toml", "lessons.npz", "staff-pin.txt"}


def test_a_laptop_s_lack_of_lights_and_buttons_does_not_switch_off_the_pi_s(drive, laptop):
    (laptop / "settings.toml").write_text('[lights]\nkind = "none"\n[pins]\nbuttons = []\n')
    prepare_card(drive, laptop, PIN)
    assert load_settings(drive / "glueckhaus/data") == Settings()


def test_words_recordings_and_saved_rules_are_added_to_the_pi_s_own(tmp_path, laptop):
    (pi := tmp_path / "pi").mkdir()
    for data, language in ((laptop, "de"), (pi, "en")):
        add_own_words(data, OwnWords(coins={language: "Heller"}))
        store(clips_folder(data, language, RECORDED) / "call.flac", b"a recording")
        save_rules(data, f"Ours, {language}", house_rules("classroom"))
    drive = imager.write_card(tmp_path / "bootfs", INSTALLED)
    prepare_card(drive, laptop, PIN)
    for _ in range(2):
        take_from_card(drive / "glueckhaus/data", pi)
    assert set(read_own_words(pi).coins) == {"de", "en"}
    assert len(list(pi.rglob("call.flac"))) == 2
    assert [saved.name for saved in load_saved_rules(pi)] == ["Ours, en", "Ours, de"]


def test_lessons_lose_their_tie_to_the_laptop_s_rolls(tmp_path, laptop):
    shutil.copy(SAMPLES / "lessons-1.npz", laptop / "lessons.npz")
    save_examples(laptop, taught := [replace(example, roll=7) for example in load_examples(laptop)])
    take_from_card(laptop, tmp_path)
    assert [(each.face, each.roll) for each in load_examples(tmp_path)] == [(each.face, 0) for each in taught]


def test_an_installed_card_gets_the_program_but_no_secret_setting_or_lesson(tmp_path, laptop):
    shutil.copy(SAMPLES / "lessons-1.npz", laptop / "lessons.npz")
    drive = imager.write_card(tmp_path / "bootfs", INSTALLED)
    prepared = prepare_card(drive, laptop, PIN)
    assert (prepared.access, prepared.pdf) == (None, None)
    assert set(files_in(drive / "glueckhaus")) == {"program.zip", "status.txt", *prepare.STARTERS}


def test_a_wheel_gives_the_same_project_as_a_checkout(tmp_path, monkeypatch):
    from_checkout = program.project_files()
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    moved = config["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    for name, source in from_checkout.items():
        name = next((name.replace(old, new, 1) for old, new in moved.items() if name.startswith(old)), name)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(source.read_bytes() if name.endswith(".toml") else b"")
    monkeypatch.setattr(program, "PACKAGE", tmp_path / "glueckhaus_cam")
    monkeypatch.setattr(program, "IN_WHEEL", tmp_path / "glueckhaus_cam/sd_card/project")
    assert program.project_files().keys() == from_checkout.keys()


def test_the_samples_open(drive, laptop):
    shutil.copy(SAMPLES / "pi-wifi-1.json", laptop / "pi-wifi.json")
    assert pi_wifi(laptop) == ("Glueckhaus-052", "ehfycd332umf")
    prepare_card(drive, laptop, PIN)
    shutil.copy(SAMPLES / "card-status-1.txt", drive / "glueckhaus/status.txt")
    assert read_status(drive).state == "no-internet"


@pytest.mark.parametrize(
    "text", ["", "[]", '{"version": 1, "name": "a\\nmode=x", "password": "12345678"}', '{"version": 2}']
)
def test_a_wifi_file_that_cannot_be_used_is_never_replaced_silently(laptop, text):
    (laptop / "pi-wifi.json").write_text(text)
    with pytest.raises(BadInputError, match=r"pi-wifi\.json"):
        pi_wifi(laptop)
    assert (laptop / "pi-wifi.json").read_text() == text
