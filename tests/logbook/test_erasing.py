import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from glueckhaus_cam.logbook import Archive, Logbook, StorageError, erasing
from glueckhaus_cam.logbook.recovery.restore import restore
from glueckhaus_cam.speech.own_words import OwnWords, add_own_words, read_own_words
from glueckhaus_cam.table import commands
from tests.logbook.helpers import DAY, JPEG, backed_up, contents, files_with, roll, rolls_in, start_game, throw
from tests.table.helpers import open_table
from tests.web.fair import open_fair
from tests.web.serving import signed_in_client

SAMPLES = Path(__file__).parents[1] / "samples"
FIRST = commands.StartGame(["Bartholomew", "Hildegard"])


@pytest.mark.parametrize("again_before_the_event", [True, False])
@pytest.mark.parametrize("others_play", [True, False])
def test_a_game_that_was_only_set_up_keeps_no_erased_name(tmp_path, again_before_the_event, others_play):
    with open_table(tmp_path, FIRST) as bench:
        archive = Archive(tmp_path)
        bench.enter((3, 4))
        bench.do(commands.EndGame())
        steps = [lambda: bench.do(commands.NewGame()), lambda: archive.start_event("Next")]
        for step in steps if again_before_the_event else reversed(steps):
            step()
        if others_play:
            bench.do(commands.StartGame(["Walther", "Agnes"]))
            bench.enter((3, 4))
        archive.erase_event(1)
        bench.enter((4, 5))
        assert files_with(tmp_path, "Bartholomew", "Hildegard") == []
        assert (rolls_in(tmp_path)[-1].player == "Agnes") == others_play


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("new_event", [False, True])
def test_the_pages_show_no_name_once_it_is_erased_from_a_game_that_is_open_or_just_over(tmp_path, ended, new_event):
    with open_fair(tmp_path) as fair:
        staff = signed_in_client(fair.app, tmp_path)
        fair.do(FIRST)
        fair.enter((3, 4), (4, 5))
        if ended:
            fair.do(commands.EndGame())
        if new_event:
            Archive(tmp_path).start_event("Next")
        assert "Bartholomew" in fair.app.test_client().get("/api/state").text
        staff.post("/staff/log/events/1/erase")
        shown = fair.app.test_client().get("/api/state").text + staff.get("/staff/api/state").text
        fair.bench.devices.speaker.said.clear()
        fair.do(commands.SayAgain())
        fair.enter((2, 3))
        shown += " ".join(fair.bench.said) + str(fair.state)
        assert ("Bartholomew" in shown, "Hildegard" in shown) == (False, False)
        assert files_with(tmp_path, "Bartholomew", "Hildegard") == []


def test_a_roll_that_was_worded_before_the_erasure_stores_no_words(data, log, archive):
    (player,), state = start_game(log, "Bartholomew")
    name = log.names([player])[player]
    archive.erase_event(1)
    roll(log, player=player, state=state, say=f"Next to throw: {name}.")
    assert files_with(data, name) == []


def test_names_typed_today_go_with_todays_event_though_they_never_threw(data, log, archive, time):
    roll(log)
    time.wait(DAY)
    start_game(log, "Bartholomew")
    (player,), state = start_game(log, "Walther")
    roll(log, player=player, state=state)
    archive.erase_event(archive.start_event("Today"))
    assert files_with(data, "Bartholomew", "Walther") == []


def test_no_trace_is_left_of_rows_that_moved_between_pages(data, log, archive):
    chance = random.Random(1)
    for event in range(1, 5):
        rolls = [roll(log, say=f"Name-of-{event} " * chance.randint(1, 25)) for _ in range(40)]
        for marked in chance.choices(rolls, k=40):
            archive.review(marked, "right", note=f"Name-of-{event} " * chance.randint(1, 25))
        archive.change_details(event, {"helpers": f"Name-of-{event}", "notes": f"Name-of-{event}", "place": "Yard"})
        archive.start_event("Next")
    for event in (2, 1, 4, 3):
        archive.erase_event(event)
        assert (files_with(data, f"Name-of-{event}"), archive.details(event).place) == ([], "Yard")


def test_the_copies_that_the_table_set_aside_lose_that_event_and_no_other(data, tmp_path):
    with Logbook(data) as log:
        for name in ("Bartholomew", "Walther"):
            throw(log, player=log.player_id(name), say=name, picture=name.encode())
            Archive(data).start_event("Next")
        add_own_words(data, OwnWords(spellings={"bartholomew": "Bar-tollo-mew", "walther": "Valter"}))
    backup = backed_up(data, tmp_path / "fair.zip")
    restore(backup, data)
    shutil.copytree(data / "before-restore-1", data / "before-upgrade")
    shutil.copy(data / "log.sqlite", data / "log.sqlite.damaged-1")
    Archive(data).erase_event(1)
    assert files_with(data, "Bartholomew", "bartholomew", "Bar-tollo-mew") == []
    for folder in (data, data / "before-restore-1"):
        assert [found.player for found in rolls_in(folder)] == ["Player 1", "Walther"]
        assert (list(contents(folder / "pictures").values()), read_own_words(folder).spellings) == (
            [b"Walther"],
            {"walther": "Valter"},
        )


@pytest.mark.parametrize("sample", ["log-1.sqlite", "log-2.sqlite"])
def test_an_old_log_that_was_set_aside_is_erased_too(data, sample):
    data.mkdir()
    shutil.copy(SAMPLES / sample, data / "log.sqlite")
    Logbook(data).close()
    shutil.copy(SAMPLES / sample, data / "log.sqlite.before-upgrade")
    names = {found.player for found in rolls_in(data)} - {None}
    for event in Archive(data).events():
        Archive(data).erase_event(event.id)
    assert names and files_with(data, *names) == []


def test_another_tables_log_that_a_restore_replaced_is_left_alone(data, tmp_path):
    for folder in (data, tmp_path / "other"):
        with Logbook(folder) as log:
            throw(log, player=log.player_id("Lions"))
    kept = restore(backed_up(tmp_path / "other", tmp_path / "other.zip"), data)
    Archive(data).erase_event(1)
    assert (rolls_in(kept)[0].player, Archive(kept).jpeg(1)) == ("Lions", JPEG)


def test_a_damaged_copy_is_named_and_deleted_only_when_staff_say_so(data):
    with Logbook(data) as log:
        roll(log, player=log.player_id("Bartholomew"))
    with (data / "log.sqlite").open("r+b") as file:
        file.write(bytes(4096))
    Logbook(data).close()
    archive = Archive(data)
    archive.erase_event(1, ["log.sqlite", "../elsewhere"])
    assert archive.damaged_copies() == files_with(data, "Bartholomew") == ["log.sqlite.damaged-1"]
    archive.erase_event(1, archive.damaged_copies())
    assert (files_with(data, "Bartholomew"), len(rolls_in(data))) == ([], 1)


def test_an_erasure_that_a_reader_holds_up_says_so(data, log, archive, monkeypatch):
    monkeypatch.setattr(erasing, "CHECKPOINT_TRIES", 1)
    roll(log, player=log.player_id("Bartholomew"))
    with closing(sqlite3.connect(data / "log.sqlite")) as reader:
        reader.executescript("BEGIN; SELECT * FROM names")
        with pytest.raises(StorageError, match="traces of the names"):
            archive.erase_event(1)
    archive.erase_event(1)
    assert files_with(data, "Bartholomew") == []
