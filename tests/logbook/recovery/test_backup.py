import itertools
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Logbook
from glueckhaus_cam.logbook.recovery.restore import restore
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.settings import change_settings, load_settings
from glueckhaus_cam.settings.saved_rules import load_saved_rules, save_rules
from glueckhaus_cam.speech.own_words import OwnWords, add_own_words, clips_folder, read_own_words, store
from glueckhaus_cam.web.pin import staff_pin
from tests.logbook.helpers import JPEG, backed_up, contents, killed_at_step, roll, rolls_in, run, throw

SAMPLE = Path(__file__).parents[2] / "samples" / "backup-1.zip"
MANIFEST = "glueckhaus-backup.json"


@pytest.fixture
def backup(tmp_path):
    """Made while the table plays, so its roll is still in the write-ahead file."""
    source = tmp_path / "source"
    with Logbook(source) as log:
        throw(log, (6, 6), picture=b"new picture")
        (source / "settings.toml").write_text("new")
        (source / "lessons.npz").write_text("learnt")
        (source / "session-key").write_text("secret")
        (source / "staff-pin.txt").touch(0o600)
        (tmp_path / "backup.zip").write_bytes(b"".join(Archive(source).backup()))
    return tmp_path / "backup.zip"


@pytest.fixture
def used(data, tmp_path):
    """A data folder as a power cut leaves it."""
    with Logbook(tmp_path / "running") as log:
        throw(log, (1, 1))
        throw(log, (1, 2))
        (tmp_path / "running" / "settings.toml").write_text("old")
        return shutil.copytree(tmp_path / "running", data)


def summary(data):
    faces = [found.faces for found in rolls_in(data)]
    return faces, (data / "settings.toml").read_text(), list(contents(data / "pictures").values())


OLD = ([(1, 1), (1, 2)], "old", [JPEG, JPEG])
NEW = ([(6, 6)], "new", [b"new picture"])


def rewritten(backup, **changes):
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)


def test_a_restore_keeps_what_it_replaces_and_leaves_other_files(backup, used):
    (used / "notes.txt").write_text("mine")
    kept = restore(backup, used)
    assert (summary(used), summary(kept)) == (NEW, OLD)
    assert ((used / "notes.txt").read_text(), (used / "lessons.npz").read_text()) == ("mine", "learnt")


def test_the_pin_stays_private_and_the_session_key_stays_behind(backup, used):
    restore(backup, used)
    assert (used / "staff-pin.txt").stat().st_mode & 0o777 == 0o600
    assert not (used / "session-key").exists()


def test_a_power_cut_at_any_step_of_a_restore_leaves_all_the_old_or_all_the_new(backup, used, tmp_path):
    outcomes = []
    for step in itertools.count():
        folder = shutil.copytree(used, tmp_path / f"cut-{step}")
        was_killed = killed_at_step(step, restore, backup, folder)
        listed_before_restart = [found.faces for found in rolls_in(folder)]
        killed_at_step(step % 13, Logbook, folder)  # The power fails again while the table starts.
        Logbook(folder).close()
        outcomes.append(summary(folder))
        assert listed_before_restart == outcomes[-1][0]
        assert outcomes[-1] == OLD or (outcomes[-1], summary(folder / "before-restore-1")) == (NEW, OLD)
        assert not list(folder.glob(".restore*"))
        if not was_killed:
            break
    assert [outcome for outcome, _ in itertools.groupby(outcomes)] == [OLD, NEW]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({MANIFEST: json.dumps({"version": 2})}, "newer version"),
        ({MANIFEST: None}, "not a whole"),
        ({MANIFEST: "[]"}, "not a whole"),
        ({"log.sqlite": None}, "not a whole"),
        ({"log.sqlite": "garbled"}, "not a whole"),
        ({"../outside.txt": "x"}, "not a whole"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(backup, used, changes, cause):
    rewritten(backup, **changes)
    before = contents(used)
    with pytest.raises(BadInputError, match=cause):
        restore(backup, used)
    assert contents(used) == before


def test_a_backup_cut_short_or_garbled_anywhere_is_refused_or_whole(backup, used, tmp_path):
    whole, before = backup.read_bytes(), contents(used)
    for at in range(0, len(whole), len(whole) // 40):
        for content in (whole[:at], whole[:at] + b"\xa5" * 4 + whole[at + 4 :]):
            backup.write_bytes(content)
            folder = shutil.copytree(used, tmp_path / f"{at}-{len(content)}")
            try:
                restore(backup, folder)
            except BadInputError:
                assert contents(folder) == before
            else:
                assert summary(folder) == NEW


def test_the_commands_carry_a_table_to_a_new_folder(data, log, tmp_path):
    roll(log, (2, 5))
    assert run("backup", tmp_path / "fair.zip", "--data", data).returncode == 0
    result = run("restore", tmp_path / "fair.zip", "--data", tmp_path / "new")
    assert (result.returncode, "1 roll" in result.stdout) == (0, True)
    assert rolls_in(tmp_path / "new") == rolls_in(data)


def test_both_commands_can_answer_in_json(data, log, tmp_path):
    roll(log)
    file = tmp_path / "fair.zip"
    saved = json.loads(run("backup", file, "--data", data, "--json").stdout)
    assert saved == {"file": str(file), "bytes": file.stat().st_size}
    assert json.loads(run("restore", file, "--data", tmp_path / "new", "--json").stdout) == {"rolls": 1, "kept": None}


def test_a_backup_never_overwrites_a_file(data, log, backup):
    before = backup.read_bytes()
    result = run("backup", backup, "--data", data)
    assert (result.returncode, "exists already" in result.stderr, backup.read_bytes()) == (2, True, before)


def test_a_backup_of_version_1_restores(tmp_path):
    assert restore(SAMPLE, tmp_path) is None
    assert [found.total for found in rolls_in(tmp_path)] == [9, 7, 9]


def test_a_table_keeps_its_own_pin_and_devices_and_says_so(data, log, tmp_path):
    theirs = {"web": {"port": 81}, "camera": {"source": "usb:1"}, "pins": {"status": 2}}
    change_settings(data, theirs | {"voice": {"volume": 33, "card": "theirs"}})
    own = change_settings(pi := tmp_path, {"web": {"phones": True}, "camera": {"source": "picamera"}})
    pin, _ = staff_pin(pi), staff_pin(data)
    result = run("restore", backed_up(data, tmp_path / "laptop.zip"), "--data", pi)
    now = load_settings(pi)
    assert (staff_pin(pi), "keeps its own PIN" in result.stdout, now.voice.volume) == (pin, True, 33)
    assert (now.web, now.camera, now.pins, now.voice.card) == (own.web, own.camera, own.pins, "")


def test_settings_of_version_1_restore_onto_a_table_with_its_own(tmp_path):
    own = change_settings(tmp_path, {"web": {"phones": True, "port": 81}})
    staff_pin(tmp_path)
    shutil.copy(SAMPLE, backup := tmp_path / "old.zip")
    rewritten(backup, **{"settings.toml": SAMPLE.with_name("settings-1.toml").read_bytes()})
    restore(backup, tmp_path)
    assert (load_settings(tmp_path).web, load_settings(tmp_path).voice.volume) == (own.web, 55)


def test_a_backup_carries_the_groups_words_recordings_and_rules(data, log, tmp_path):
    add_own_words(data, words := OwnWords(coins={"en": "pennies"}))
    store(clips_folder(data, "en", "recorded") / "pig.flac", b"oink")
    save_rules(data, "Theirs", house_rules("classroom"))
    (new := tmp_path / "new").mkdir()
    save_rules(new, "Ours", house_rules("classroom"))
    restore(backed_up(data, tmp_path / "fair.zip"), new)
    assert (read_own_words(new), contents(new / "voice")) == (words, contents(data / "voice"))
    assert [rules.name for rules in load_saved_rules(new)] == ["Theirs", "Ours"]


def test_only_its_owner_can_read_a_backup_or_a_new_data_folder(data, log, tmp_path):
    run("backup", file := tmp_path / "fair.zip", "--data", data)
    assert [path.stat().st_mode & 0o077 for path in (file, data)] == [0, 0]


def test_a_folder_that_is_no_tables_is_not_backed_up(tmp_path):
    (tmp_path / "letter.txt").touch()
    result = run("backup", tmp_path / "fair.zip", "--data", tmp_path)
    assert (result.returncode, "no table's data" in result.stderr, list(contents(tmp_path))) == (
        2,
        True,
        ["letter.txt"],
    )
