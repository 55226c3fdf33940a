import shutil
import sqlite3
from contextlib import closing

import pytest

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import GivenDice, Logbook
from tests.logbook.helpers import JPEG, announcement, correct, ids_in, roll, rolls_in, throw


def test_an_empty_log_has_nothing_to_resume_or_undo(log):
    assert (log.state(), log.last_roll(), log.warnings()) == (None, None, [])


def test_the_game_resumes_from_the_last_row_that_changed_it(data):
    with Logbook(data) as log:
        log.record_start({"turn": 0}, "classroom")
        roll(log, state={"turn": 1})
        log.record_unsure(GivenDice((), "camera"), "missing")
    with Logbook(data) as log:
        assert log.state() == {"turn": 1}


def test_a_roll_can_be_read_by_others_as_soon_as_it_is_recorded(log, archive):
    log.record_start({}, "classroom")
    found = archive.roll(throw(log, (4, 5), player=log.player_id("Lions"), confidence=0.97))
    assert (found.player, found.faces, found.total, found.action, found.coins) == ("Lions", (4, 5), 9, "pay", 1)
    assert (found.source, found.confidence, found.rules, found.say) == ("camera", 0.97, "classroom", "Put a coin on 9.")
    assert archive.picture(found.picture).read_bytes() == JPEG


def test_a_repeated_command_is_refused_even_after_a_restart(data):
    with Logbook(data) as log:
        first = roll(log, command="tap-1")
    with Logbook(data) as log:
        assert log.has_command("tap-1")
        assert not log.has_command("tap-2")
        with pytest.raises(sqlite3.IntegrityError):
            roll(log, command="tap-1")
    assert ids_in(data) == [first]


@pytest.mark.parametrize("statement", ["UPDATE entries SET faces = '66'", "DELETE FROM entries"])
def test_the_log_only_grows(log, data, statement):
    roll(log)
    with closing(sqlite3.connect(data / "log.sqlite")) as database, pytest.raises(sqlite3.Error, match="only grows"):
        database.execute(statement)


def test_rolls_are_undone_one_by_one(log, data):
    log.record_start({"n": 0}, "walk-up")
    first, second = roll(log, state={"n": 1}), roll(log, state={"n": 2})
    assert (log.last_roll().id, log.last_roll().before) == (second, {"n": 1})
    log.record_undo(second, {"n": 1})
    assert (log.last_roll().id, log.last_roll().before, log.state()) == (first, {"n": 0}, {"n": 1})
    assert (ids_in(data), ids_in(data, show="undone")) == ([first], [second])


def test_a_corrected_roll_keeps_its_id_and_its_history(log, archive):
    log.record_start({"n": 0}, "walk-up")
    first = throw(log, (1, 2))
    correct(log, first, (1, 3))
    correct(log, first, (1, 5))
    found, last = archive.roll(first), log.last_roll()
    assert (found.faces, found.earlier_faces, found.say) == ((1, 5), ((1, 2), (1, 3)), "Put a coin on 6.")
    assert (last.id, last.faces, last.before, last.announcement) == (first, (1, 5), {"n": 0}, announcement((1, 5)))


def test_undoing_the_last_roll_of_a_game_reopens_that_game(log, data):
    log.record_start({}, "classroom")
    roll(log)
    winning = roll(log)
    log.record_change("end", {})
    log.record_start({}, "classroom")
    log.record_undo(winning, {})
    roll(log)
    assert [found.game for found in rolls_in(data)] == [1, 1]


def test_a_confirmed_reading_is_one_roll_with_the_unsure_picture(log, data, archive):
    asked = log.record_unsure(GivenDice((6, 6), "camera", 0.6, picture=JPEG), "uncertain")
    assert [found.status for found in rolls_in(data, show="everything")] == ["unsure"]
    roll(log, (6, 6), source="confirmed", answers=asked)
    [found] = rolls_in(data, show="everything")
    assert (found.status, found.doubt, found.confidence, found.earlier_faces) == ("stands", "uncertain", 0.6, ())
    assert archive.picture(found.picture).read_bytes() == JPEG


@pytest.mark.parametrize(("typed", "earlier"), [((5, 6), ((4, 6),)), ((6, 4), ())])
def test_an_unsure_reading_counts_as_corrected_when_other_faces_are_typed(log, archive, typed, earlier):
    asked = log.record_unsure(GivenDice((4, 6), "camera", 0.6), "uncertain")
    assert archive.roll(roll(log, typed, answers=asked)).earlier_faces == earlier


def test_an_accepted_throw_is_no_longer_ignored(log, data):
    ignored = log.record_ignored(GivenDice((2, 2), "camera", 0.99))
    assert (ids_in(data), ids_in(data, show="played")) == ([], [ignored])
    accepted = roll(log, (2, 2), source="confirmed", answers=ignored)
    assert ids_in(data, show="played") == [accepted]


def test_a_name_keeps_its_id_for_one_event(log, archive):
    lions = log.player_id("Lions")
    roll(log, player=lions)
    assert log.player_id("Lions") == lions != log.player_id("Dragons")
    archive.start_event("Autumn fair")
    assert log.player_id("Lions") != lions
    assert log.names([lions]) == {lions: "Lions"}


def test_a_data_folder_that_cannot_be_made_is_refused_with_its_cure(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GlueckhausError, match=r"Cannot write in .*--data"):
        Logbook(tmp_path / "file" / "data")


def test_pictures_that_outlive_their_log_never_appear_beside_new_rolls(data):
    with Logbook(data) as log:
        old = throw(log)
    (data / "log.sqlite").unlink()
    with Logbook(data) as log:
        assert roll(log) > old


def test_undoing_a_start_returns_to_the_game_before_it(log, data):
    log.record_startup()
    log.record_start({}, "classroom")
    roll(log)
    log.record_start({}, "walk-up")
    log.record_change("undo-start", {})
    roll(log)
    assert [(found.game, found.rules) for found in rolls_in(data)] == [(1, "classroom")] * 2


@pytest.mark.parametrize("taken", ["log.sqlite", "log.sqlite-wal", "."])
def test_a_log_that_is_moved_away_during_play_is_written_back_whole(data, log, tmp_path, taken):
    first = roll(log)
    (data / taken).rename(tmp_path / "elsewhere")
    second = roll(log)
    assert "moved or deleted" in log.warnings()[0]
    assert ids_in(shutil.copytree(data, tmp_path / "after a power cut")) == [first, second]
