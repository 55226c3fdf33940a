import itertools
import random
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import LOW_DISK_BYTES, Archive, DamagedLogError, GivenDice, Logbook, StorageError, check_log
from glueckhaus_cam.logbook import database as db
from glueckhaus_cam.logbook.recovery import repair
from glueckhaus_cam.logbook.recovery.restore import restore
from tests.logbook.helpers import (
    HOUR,
    JPEG,
    SATURDAY_NOON,
    Time,
    contents,
    correct,
    ids_in,
    killed_at_step,
    roll,
    rolls_in,
    run,
    throw,
)

ROLLS = 200
PAGE = 4096
MEGABYTE = 1_000_000


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    with Logbook(folder) as log:
        Archive(folder).rename_event(1, "1410")
        lions = log.player_id("Lions")
        for number in range(1, ROLLS + 1):
            long = "x" * 9000 if number == ROLLS else ""  # The last row spills over several pages.
            roll(log, (number % 6 + 1, 3), player=lions, state={"n": number, "long": long}, command=f"tap-{number}")
        Archive(folder).review(7, "misread", (1, 1), "a sleeve")
    return folder


@pytest.fixture
def path(sound, data):
    shutil.copytree(sound, data)
    return data / "log.sqlite"


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def root_of(path, name):
    with closing(sqlite3.connect(path)) as database:
        return (db.scalar(database, "SELECT rootpage FROM sqlite_master WHERE name = ?", name) - 1) * PAGE


@pytest.mark.parametrize("part", ["header", "entries", "entries_by_command", "rolls", "tallies"])
def test_a_broken_header_or_tree_loses_nothing(sound, data, path, part):
    overwrite(path, 0 if part == "header" else root_of(path, part), b"\xa5" * PAGE)
    damaged = path.read_bytes()
    with Logbook(data) as log:
        assert (log.state()["n"], len(log.state()["long"]), log.has_command("tap-9")) == (ROLLS, 9000, True)
        [warning] = log.warnings()
    assert "Rolls saved: 200" in warning
    assert "log.sqlite.damaged-1" in warning
    assert (data / "log.sqlite.damaged-1").read_bytes() == damaged
    assert rolls_in(data) == rolls_in(sound)
    assert Archive(data).statistics() == Archive(sound).statistics()


def test_a_file_cut_short_keeps_its_earlier_rolls(sound, data, path):
    path.write_bytes(path.read_bytes()[: -8 * PAGE - 100])
    with Logbook(data) as log:
        saved = log.state()["n"]
    assert ROLLS // 2 < saved < ROLLS
    kept = [found.faces for found in rolls_in(data)]
    assert len(kept) >= saved
    assert kept == [found.faces for found in rolls_in(sound)[: len(kept)]]


@pytest.mark.parametrize("content", [b"", b"not a database", bytes(3 * PAGE)])
def test_a_file_with_nothing_to_save_is_set_aside_and_the_table_starts(data, path, content):
    path.write_bytes(content)
    with Logbook(data) as log:
        assert "Rolls saved: 0" in log.warnings()[0]
        assert [roll(log)] == ids_in(data)
    assert (data / "log.sqlite.damaged-1").read_bytes() == content


@pytest.mark.parametrize("seed", range(15))
def test_the_table_starts_and_stores_whichever_pages_are_garbled(data, path, seed):
    chance = random.Random(seed)
    for _ in range(3):
        overwrite(path, chance.randrange(path.stat().st_size), chance.randbytes(chance.choice([8, 512, PAGE])))
    with Logbook(data) as log:
        assert log.state()["n"] > ROLLS // 2
        newest = roll(log)
        assert log.last_roll().id == newest
    assert ids_in(data)[-1] == newest


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """A log with every kind of roll, over many pages."""
    folder, time = tmp_path_factory.mktemp("eventful"), Time()
    with Logbook(folder, time.clock) as log:
        Archive(folder, time.clock).set_time(SATURDAY_NOON + HOUR, 120)
        lions, state = log.player_id("Lions"), {"filler": "x" * 700}
        for _ in range(12):
            time.wait(30)
            correct(log, throw(log, (1, 2), player=lions, state=state), (1, 3), lions)
            log.record_undo(roll(log, (6, 6), state=state), state)
            asked = log.record_unsure(GivenDice((5, 6), "camera", 0.6, picture=JPEG), "uncertain")
            roll(log, (5, 5), answers=asked, state=state)
            log.record_ignored(GivenDice((2, 2), "camera"))
    return folder


def lose_entries(path, first):
    """Overwrite two neighbouring pages of `entries`, and no other table's."""
    content = path.read_bytes()
    pages = [at for at in range(0, len(content), PAGE) if b'{"filler"' in content[at : at + PAGE]]
    for at in pages[first : first + 2]:
        overwrite(path, at, b"\xa5" * PAGE)


@pytest.mark.parametrize("first", [0, 3, 4, 8])
def test_a_repair_keeps_every_roll_that_could_still_be_listed(eventful, data, first):
    lose_entries(shutil.copytree(eventful, data) / "log.sqlite", first)
    with Logbook(data) as log:
        assert "Rolls saved: 24" in log.warnings()[0]
    assert rolls_in(data, show="everything") == rolls_in(eventful, show="everything")


@pytest.mark.parametrize("saved_as_it_was", [False, True])
def test_the_backup_of_a_damaged_log_restores_every_roll(eventful, data, tmp_path, saved_as_it_was):
    lose_entries(shutil.copytree(eventful, data) / "log.sqlite", 3)
    if saved_as_it_was:
        (data / "glueckhaus-backup.json").write_text('{"version": 1}')
        shutil.make_archive(tmp_path / "fair", "zip", data)
    else:
        assert "repaired copy, with 24 rolls" in run("backup", tmp_path / "fair.zip", "--data", data).stderr
    (tmp_path / "new").mkdir()
    restore(tmp_path / "fair.zip", tmp_path / "new")
    assert (check_log(tmp_path / "new").rolls, rolls_in(tmp_path / "new")) == (24, rolls_in(eventful))


def test_rolls_that_are_only_in_the_write_ahead_file_are_saved(data, path, tmp_path):
    with Logbook(data) as log:
        roll(log, state={"n": "newest"})
        after_power_cut = shutil.copytree(data, tmp_path / "cut")
    overwrite(after_power_cut / "log.sqlite", 0, bytes(PAGE))
    with Logbook(after_power_cut) as log:
        assert (log.state(), len(log.warnings())) == ({"n": "newest"}, 1)


def test_a_large_log_is_repaired_when_a_roll_meets_the_damage(data, path, monkeypatch):
    monkeypatch.setattr(repair, "ALWAYS_CHECKED_BYTES", 0)
    overwrite(path, root_of(path, "tallies"), b"\xa5" * PAGE)
    with Logbook(data) as log:
        assert log.warnings() == []
        roll(log)
        assert "damaged" in log.warnings()[0]
    assert check_log(data).rolls == ROLLS + 1


def test_damage_that_a_reader_meets_is_repaired_at_the_next_start(data, path, monkeypatch):
    monkeypatch.setattr(repair, "ALWAYS_CHECKED_BYTES", 0)
    overwrite(path, root_of(path, "rolls_by_day"), b"\xa5" * PAGE)
    with pytest.raises(DamagedLogError, match="Start the table again"):
        check_log(data)
    Logbook(data).close()
    assert check_log(data).rolls == ROLLS


def test_a_power_cut_at_any_step_of_a_repair_loses_nothing(data, path, tmp_path):
    overwrite(path, 0, bytes(PAGE))
    for step in itertools.count():
        folder = shutil.copytree(data, tmp_path / str(step))
        was_killed = killed_at_step(step, Logbook, folder)
        Logbook(folder).close()
        assert check_log(folder).rolls == ROLLS
        assert (folder / "log.sqlite.damaged-1").read_bytes() == path.read_bytes()
        if not was_killed:
            break
    assert step > 5


def test_a_log_from_a_newer_version_is_refused_untouched(data, path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 4")
    before = contents(data)
    with pytest.raises(BadInputError, match="newer version"):
        Logbook(data)
    result = run("log", "--data", data, "--format", "csv")
    assert (result.returncode, result.stdout, "Upgrade" in result.stderr) == (2, "", True)
    assert contents(data) == before


@pytest.fixture
def card(data, monkeypatch):
    """A disk on which only pictures take room."""
    card = SimpleNamespace(size=LOW_DISK_BYTES + 5 * MEGABYTE)

    def usage(_):
        return SimpleNamespace(free=card.size - sum(path.stat().st_size for path in data.rglob("*.jpg")))

    monkeypatch.setattr(shutil, "disk_usage", usage)
    return card


def test_a_filling_disk_keeps_its_pictures_stores_no_more_and_warns(data, card, log, archive):
    rolls = [throw(log, picture=bytes(MEGABYTE)) for _ in range(10)]
    assert [entry for entry in rolls if archive.picture(entry)] == rolls[:6]
    assert ids_in(data) == rolls
    assert "without pictures" in log.warnings()[0]
    card.size *= 2
    roll(log)
    assert log.warnings() == []


def test_opening_a_log_on_a_nearly_full_disk_deletes_no_picture(data, card, log, archive):
    entry = throw(log)
    card.size = MEGABYTE
    with Logbook(data) as again:
        assert (archive.jpeg(entry), "without pictures" in again.warnings()[0]) == (JPEG, True)


def test_a_roll_that_finds_no_room_is_refused_aloud_and_changes_nothing(data, monkeypatch):
    def open_small(path, real=db.open_to_write):
        database = real(path)
        database.execute("PRAGMA max_page_count = 1")  # SQLite's own full disk: the file may grow no further.
        return database

    monkeypatch.setattr(db, "open_to_write", open_small)
    with Logbook(data) as log:
        first = roll(log, state={"n": 1})
        with pytest.raises(StorageError, match=r"disk is full.*nothing was stored"):
            roll(log, state={"n": "x" * PAGE})
        assert (log.state(), ids_in(data)) == ({"n": 1}, [first])
        assert roll(log) == first + 1


def test_a_picture_that_cannot_be_written_never_costs_the_roll(data, log):
    (data / "pictures").touch()
    assert [throw(log)] == ids_in(data)
    assert "picture could not be stored" in log.warnings()[0]


def test_a_log_on_a_full_disk_is_read_without_making_a_file(data, path, card):
    card.size = 0
    with closing(db.open_to_read(path)) as database:
        assert db.scalar(database, "SELECT count(*) FROM rolls") == ROLLS
        assert [file.name for file in data.iterdir()] == ["log.sqlite"]
