"""Logs and backups as released versions wrote them."""

import itertools
import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.logbook import Archive, Logbook, Selection, check_log, export
from glueckhaus_cam.logbook.recovery.restore import restore
from tests.logbook.helpers import contents, killed_at_step, rolls_in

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


def test_format_2_opens(tmp_path):
    shutil.copy(SAMPLES / "log-2.sqlite", tmp_path / "log.sqlite")
    Logbook(tmp_path).close()
    assert_as_released(tmp_path)
    assert [stop.kind for stop in Archive(tmp_path).incidents(2)] == ["restart", "fault", "slip", "shutdown"]
    assert check_log(tmp_path).rolls == 6
