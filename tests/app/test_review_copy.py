import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.app.review_copy import folder_for_backup, folder_for_data
from glueckhaus_cam.logbook import Archive, GivenDice, Logbook
from tests.logbook.helpers import DAY, Time, backed_up, contents, correct, files_with, roll, rolls_in, throw

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def table(tmp_path):
    return tmp_path / "table"


@pytest.fixture
def log(table):
    with Logbook(table) as log:
        throw(log)
        throw(log)
        yield log


def opened(backup, data=None, told=None):
    return Archive(folder_for_backup(backup, data, ([] if told is None else told).append))


def marks(archive):
    return [(found.verdict, found.true_faces, found.note) for found in map(archive.roll, (1, 2, 3)) if found]


@pytest.mark.parametrize("folder", [None, "home"])
def test_saturdays_marks_are_in_sundays_backup(tmp_path, table, log, folder):
    data, told = folder and tmp_path / folder, []
    Archive(table).review(2, "right")
    saturday = opened(backed_up(table, tmp_path / "saturday.zip"), data)
    saturday.review(1, "misread", (4, 5), "glare")
    saturday.review(2, None)
    saturday.rename_event(1, "Midsummer")
    saturday.set_zone(1, 120)
    saturday.change_details(1, {"place": "The yard"})
    Archive(table).review(throw(log), "right")

    sunday = opened(backed_up(table, tmp_path / "sunday.zip"), data, told)

    assert marks(sunday) == [("misread", (4, 5), "glare"), (None, (), ""), ("right", (), "")]
    assert (sunday.event(1).name, sunday.event(1).utc_offset, sunday.details(1).place) == ("Midsummer", 120, "The yard")
    assert (sunday.statistics().verdicts, told[0][-3:]) == ({"right": 1, "misread": 1}, " 2.")
    sunday.review(1, "right")
    for day in ("sunday", "saturday", "sunday"):
        assert marks(opened(tmp_path / f"{day}.zip", data))[0] == ("right", (), "")


def test_marks_pass_between_folders_that_lie_side_by_side(tmp_path, table, log):
    opened(backed_up(table, tmp_path / "saturday.zip"), tmp_path / "first").review(1, "right")
    throw(log)
    assert opened(backed_up(table, tmp_path / "sunday.zip"), tmp_path / "second").roll(1).verdict == "right"


def test_another_tables_marks_stay_where_they_are(tmp_path, table, log):
    with Logbook(tmp_path / "other") as other:
        throw(other)
    opened(backed_up(tmp_path / "other", tmp_path / "other.zip")).review(1, "right")
    assert opened(backed_up(table, tmp_path / "ours.zip")).roll(1).verdict is None


def test_a_carried_mark_follows_an_answer_and_yields_to_a_correction(tmp_path, table, log):
    asked = log.record_unsure(GivenDice((5, 6), "camera", 0.6), "uncertain")
    saturday = opened(backed_up(table, tmp_path / "saturday.zip"))
    saturday.review(2, "right", note="clear")
    saturday.review(asked, "misread", (6, 6))
    correct(log, 2, (1, 1))
    roll(log, (5, 6), answers=asked)
    sunday = opened(backed_up(table, tmp_path / "sunday.zip"))
    assert marks(sunday)[1:] == [("misread", (1, 1), "clear"), ("misread", (6, 6), "")]


def test_a_note_is_not_carried_into_an_event_that_was_erased_since(tmp_path, table, log):
    saturday = opened(backed_up(table, tmp_path / "saturday.zip"))
    saturday.review(1, "right", note="Hildegard's sleeve")
    saturday.change_details(1, {"helpers": "Hildegard"})
    Archive(table, Time(saturday.now().timestamp() + DAY).clock).erase_event(1)
    assert opened(backed_up(table, tmp_path / "sunday.zip")).roll(1).verdict == "right"
    assert files_with(tmp_path / "sunday-review", "Hildegard") == []


@pytest.mark.parametrize("sample", ["log-1.sqlite", "log-2.sqlite"])
def test_an_old_log_is_reviewed_in_a_copy_whose_marks_are_found_again(table, sample):
    table.mkdir()
    shutil.copy(SAMPLES / sample, table / "log.sqlite")
    before, first = contents(table), rolls_in(table)[0].id
    Archive(copy := folder_for_data(table, print)).review(first, "misread", (6, 6))
    assert (folder_for_data(table, print), contents(table)) == (copy, before)
    Logbook(table).close()
    assert (folder_for_data(table, print), Archive(table).roll(first).true_faces) == (table, (6, 6))


def test_a_damaged_log_is_repaired_only_in_a_copy(table, log):
    log.close()
    (table / "log.sqlite").write_bytes(damaged := bytes(4096) + (table / "log.sqlite").read_bytes()[4096:])
    assert len(rolls_in(folder_for_data(table, print))) == 2
    assert (table / "log.sqlite").read_bytes() == damaged
