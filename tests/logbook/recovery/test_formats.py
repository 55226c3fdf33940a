"""Logs and backups as released versions wrote them."""

import itertools
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from glueckhaus_cam.logbook import Archive, Logbook, Selection, check_log, export
from glueckhaus_cam.logbook.recovery.restore import restore
from tests.logbook.helpers import backed_up, contents, killed_at_step, roll, rolls_in, run

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def old(data):
    data.mkdir()
    restore(SAMPLES / "backup-1-two-events.zip", data)
    return data


def assert_as_released(data):
    """The sample's CSV was exported by the version that wrote its log. New columns follow the old ones."""
    released = (SAMPLES / "backup-1-two-events.csv").read_text(encoding="utf-8").splitlines()
    lines = "".join(export.csv_lines(Archive(data).rolls(Selection(show="everything")))).splitlines()
    assert [line[: len(was) + 1] for line, was in zip(lines, released, strict=True)] == [f"{was}," for was in released]


def test_format_1_is_read_untouched_and_upgraded_by_the_table(old):
    before = contents(old)
    assert_as_released(old)
    assert contents(old) == before
    with Logbook(old) as log:
        assert (log.warnings(), list(log.names([3, 4]).values())) == ([], ["Bears", "Wolves"])
    assert_as_released(old)


def test_after_the_upgrade_each_event_has_its_own_names(old):
    Logbook(old).close()
    Archive(old).erase_event(1)
    assert [roll.player for roll in rolls_in(old, game=2)] == ["Player 3", "Wolves", "Bears", "Wolves"]


def test_a_damaged_log_of_format_1_is_repaired(old):
    with (old / "log.sqlite").open("r+b") as file:
        file.write(bytes(4096))
    Logbook(old).close()
    assert_as_released(old)


def test_a_power_cut_at_any_step_of_the_upgrade_loses_nothing(old, tmp_path):
    for step in itertools.count():
        folder = shutil.copytree(old, tmp_path / str(step))
        was_killed = killed_at_step(step, Logbook, folder)
        Logbook(folder).close()
        assert_as_released(folder)
        if not was_killed:
            break
    assert step > 5


@pytest.fixture
def left_open(data, tmp_path):
    """A log of format 2 as a power cut leaves it: its last change is only in the write-ahead file."""
    running = tmp_path / "running"
    running.mkdir()
    with closing(sqlite3.connect(shutil.copy(SAMPLES / "log-2.sqlite", running / "log.sqlite"))) as database:
        database.executescript("PRAGMA journal_mode = WAL; UPDATE events SET name = 'Newest' WHERE id = 2")
        return shutil.copytree(running, data)


def version_of(data):
    with closing(sqlite3.connect(data / "log.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_after_a_kill_at_any_step_of_the_upgrade_the_log_and_its_backup_are_whole(left_open, tmp_path):
    for step in itertools.count():
        folder = shutil.copytree(left_open, tmp_path / str(step))
        was_killed = killed_at_step(step, Logbook, folder)
        (restored := tmp_path / f"restored-{step}").mkdir()
        restore(backed_up(folder, tmp_path / f"{step}.zip"), restored)
        assert Archive(folder).current_event().name == Archive(restored).current_event().name == "Newest"
        if not was_killed:
            break
    assert step > 5


def test_a_start_that_fails_puts_the_old_log_back_and_one_that_stores_a_roll_does_not(left_open):
    with pytest.raises(RuntimeError), Logbook(left_open):
        raise RuntimeError("The port is busy")
    assert (version_of(left_open), Archive(left_open).current_event().name) == (2, "Newest")
    with pytest.raises(RuntimeError), Logbook(left_open) as log:
        raise RuntimeError(roll(log))
    assert (version_of(left_open), check_log(left_open).rolls, list(contents(left_open))) == (3, 7, ["log.sqlite"])


def test_a_misspelt_setting_leaves_an_old_log_as_it_is(old):
    (old / "settings.toml").write_text("[voice]\nvolum = 3\n")
    before = contents(old)
    assert run("play", "--data", old, "--source", "none", "--simulate", "--no-web").returncode == 2
    assert contents(old) == before | {".lock": b""}


def test_format_3_keeps_an_events_details_through_a_repair(tmp_path):
    (tmp_path / "log.sqlite").write_bytes(bytes(4096) + (SAMPLES / "log-3.sqlite").read_bytes()[4096:])
    Logbook(tmp_path).close()
    assert Archive(tmp_path).details(2).place == "The castle yard"


@pytest.mark.parametrize("sample", ["log-2.sqlite", "log-3.sqlite"])
def test_the_later_formats_open(tmp_path, sample):
    shutil.copy(SAMPLES / sample, tmp_path / "log.sqlite")
    Logbook(tmp_path).close()
    assert_as_released(tmp_path)
    assert [stop.kind for stop in Archive(tmp_path).incidents(2)] == ["restart", "fault", "slip", "shutdown"]
    assert check_log(tmp_path).rolls == 6
