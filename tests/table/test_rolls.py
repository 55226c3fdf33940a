from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.devices.lights import Pattern, Scene, Status
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, StorageError
from glueckhaus_cam.settings import RuleSettings, Settings
from glueckhaus_cam.table.commands import (
    ChangeRules,
    Correct,
    EndGame,
    EnterRoll,
    GiveTurn,
    Join,
    Leave,
    Lend,
    NewGame,
    Pause,
    ReadNames,
    Reseat,
    SayAgain,
    SetCoins,
    StaleCommandError,
    StartGame,
    Undo,
)
from glueckhaus_cam.table.controller import IDLE_SECONDS, WINNER_SECONDS
from glueckhaus_cam.table.stored_game import MOST_UNDOS
from tests.table.helpers import open_table

TEAMS = StartGame(["Lions", "Dragons"])
SHORT = replace(TEAMS, changes={"coins": 2})  # The first to pay loses.
OPEN = replace(TEAMS, rules="open-table")


def test_a_throw_is_logged_spoken_and_lit(tmp_path):
    with open_table(tmp_path) as bench:
        bench.throw(4, 5)
        assert bench.devices.lights.scene == Scene((9,), Pattern.PAY, Status.OFF)
        bench.throw(3, 6, after=20)
        bench.wait(3)
        assert bench.devices.lights.scene == Scene((9,), Pattern.TAKE, Status.READY)
        assert bench.said[-2:] == ["Nine. Put a coin on nine.", "Nine. Take the coin on nine."]
        assert bench.state["cue"]["text"] == bench.said[-1]
        assert bench.logged() == [(4, 5), (3, 6)]


def test_a_roll_that_cannot_be_stored_is_not_announced_and_does_not_count(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    with open_table(tmp_path) as bench:
        monkeypatch.setattr(bench.logbook, "record_roll", refuse)
        bench.throw(4, 5)
        assert bench.said[-1] == "That could not be saved, so it does not count."
        assert (bench.state["board"], bench.state["lit"], bench.lines[-1]["event"]) == ({}, [], "refused")


def test_the_table_goes_on_after_a_bug(tmp_path, caplog):
    with open_table(tmp_path) as bench:
        with pytest.raises(TypeError):
            bench.do(StartGame(players=7))
        assert "could not do StartGame" in caplog.text
        assert bench.enter((3, 4))["board"] == {"7": 1}


def test_the_game_resumes_with_its_board_purses_turn_and_undo(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.enter((3, 4), (4, 5), (1, 2))
        before = bench.table.state.game
    with open_table(tmp_path) as bench:
        assert bench.table.state.game == before
        assert bench.said == [
            "The table is ready. Seven should have three coins. One coin each on: three, nine. "
            "The other squares are empty. Next to throw: Dragons. For a new game, hold the middle button."
        ]
        bench.do(Undo())
        assert (bench.state["board"], bench.state["turn"]) == ({"7": 3, "9": 1}, "Lions")


def test_the_winner_stays_on_show_and_then_the_same_players_start_again(tmp_path):
    with open_table(tmp_path, SHORT, live=False) as bench:
        bench.enter((3, 4))
        assert bench.lines[-1] == {"event": "end", "winners": ["Dragons"]}
        bench.wait(WINNER_SECONDS - 1)
        assert bench.state["winners"] == ["Dragons"]
        bench.wait(1)
        assert (bench.state["purses"], bench.state["turn"]) == ({"Lions": 1, "Dragons": 1}, "Lions")
        assert "Everyone, put a coin on seven." in bench.said[-1]


def test_a_throw_after_the_end_opens_the_next_game(tmp_path):
    with open_table(tmp_path, SHORT) as bench:
        roll = bench.enter((3, 4), (6, 6))
        assert (roll["player"], roll["coins"], roll["purses"]) == ("Lions", 2, {"Lions": 3, "Dragons": 1})


def test_an_undo_states_the_result_not_the_move(tmp_path):
    with open_table(tmp_path) as bench:
        bench.enter((4, 5), (4, 5))
        bench.do(Undo())
        assert bench.said[-1] == "That roll is undone. Nine should have one coin."
        assert (bench.devices.lights.scene.squares, bench.logged()) == ((9,), [(4, 5)])


def test_the_roll_that_ended_a_game_can_be_undone_after_the_next_has_begun(tmp_path):
    with open_table(tmp_path, SHORT, live=False) as bench:
        bench.enter((6, 6), (2, 2), (1, 2), (2, 2), (1, 4), (2, 2))
        before = bench.table.state.game
        bench.enter((3, 4))
        bench.wait(WINNER_SECONDS)
        bench.do(Undo())
        assert bench.table.state.game == before
        assert "One coin each on: three, five. The other squares are empty." in bench.said[-1]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    rolls=st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=4, max_size=MOST_UNDOS),
    four=st.sampled_from(["nothing", "again", "house", "square"]),
)
def test_undo_restores_the_game_exactly(tmp_path_factory, rolls, four):
    start = StartGame(["A", "B", "C"], changes={"coins": 6, "four": four, "ante_after_king": True})
    with open_table(tmp_path_factory.mktemp("data"), start) as bench:
        games = []
        for faces in rolls:
            games.append(bench.table.state.game)
            bench.throw(*faces, after=10)
        for game in reversed(games):
            assert bench.do(Undo()).state.game == game
        assert (bench.logged(), bench.state["undo"]) == ([], None)


def test_only_the_latest_rolls_can_be_undone(tmp_path):
    with open_table(tmp_path) as bench:
        bench.enter(*[(3, 4)] * (MOST_UNDOS + 2))
        while bench.state["undo"]:
            bench.do(Undo())
        assert bench.state["board"] == {"7": 2}


def test_a_correction_keeps_the_thrower_and_names_both_squares(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        wrong = bench.enter((4, 5))
        roll = bench.do(Correct((4, 4))).roll
        assert (roll["id"], roll["player"], roll["board"]) == (wrong["id"], "Lions", {"7": 2, "8": 1})
        assert "Eight should have one coin. Nine should have no coins." in bench.said[-1]
        assert bench.logged() == [(4, 4)]


def test_a_retry_is_refused_even_after_a_restart(tmp_path):
    with open_table(tmp_path) as bench:
        bench.do(EnterRoll((3, 4)), id="tap")
    with open_table(tmp_path) as bench, pytest.raises(StaleCommandError):
        bench.do(EnterRoll((3, 4)), id="tap")


def test_staff_run_a_roster_by_name(tmp_path):
    with open_table(tmp_path, OPEN) as bench:
        bench.do(Join("  Owls "))
        assert bench.said[-1] == "Welcome, Owls. Put a coin on seven. Next to throw: Lions."
        for command in (
            Reseat(["Owls", "Lions", "Dragons"]),
            Lend("lions", "Owls", 2),
            GiveTurn("Dragons"),
            Leave("Dragons"),
            SetCoins({9: 1}, {"Lions": 4}),
        ):
            bench.do(command)
        state = bench.state
        assert (state["board"], state["purses"], state["turn"]) == ({"7": 3, "9": 1}, {"Owls": 11, "Lions": 4}, "Owls")
        assert state["loans"] == [{"lender": "Lions", "borrower": "Owls", "coins": 2}]
        bench.do(EndGame())
        assert bench.lines[-1] == {"event": "end", "winners": ["Owls"]}


@pytest.mark.parametrize(
    ("name", "cause"), [("LIONS", "twice"), (" ", "empty"), ("x" * 41, "too long"), ("a\x1b[2J", "cannot be shown")]
)
def test_a_bad_name_is_refused(tmp_path, name, cause):
    with open_table(tmp_path, OPEN) as bench, pytest.raises(BadInputError, match=cause):
        bench.do(Join(name))


def test_with_too_few_players_left_the_next_game_is_walk_up_play(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.do(Leave("Lions"))
        assert bench.enter((3, 4))["purses"] is None


def test_changed_rules_and_newcomers_wait_for_the_next_game(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.do(ChangeRules("handout", {"coins": 4}))
        bench.do(Join("Owls"))
        assert bench.state["purses"] == {"Lions": 9, "Dragons": 9}
        bench.do(NewGame())
        assert bench.state["purses"] == {"Lions": 4, "Dragons": 4, "Owls": 4}


def test_house_rules_in_the_settings_apply_from_the_next_game(tmp_path):
    with open_table(tmp_path, TEAMS):
        pass
    with open_table(tmp_path, settings=Settings(RuleSettings(changes={"four": "again"}))) as bench:
        assert bench.enter((2, 2))["action"] == "pass"
        bench.do(NewGame())
        assert bench.enter((2, 2))["action"] == "again"


def test_a_pause_stops_the_camera_the_rolls_and_the_clock_of_a_timed_game(tmp_path):
    with open_table(tmp_path, replace(TEAMS, changes={"end_after_minutes": 1})) as bench:
        bench.throw(2, 2)
        bench.do(Pause(True))
        assert (bench.camera.calls[-1], bench.devices.lights.scene.status) == ("pause", Status.PAUSED)
        bench.throw(3, 4, after=600)
        with pytest.raises(BadInputError, match="paused"):
            bench.enter((3, 4))
        bench.do(Pause(False))
        bench.throw(1, 3, after=59)
        assert (bench.camera.calls[-1], bench.logged(), bench.state["over"]) == ("resume", [(2, 2), (1, 3)], False)
        bench.throw(1, 3)
        assert bench.state["over"]


def test_after_a_long_idle_spell_the_table_says_once_where_the_coins_lie(tmp_path):
    with open_table(tmp_path) as bench:
        bench.throw(4, 5)
        for _ in range(3):
            bench.wait(IDLE_SECONDS)
        assert sum("Nine should have one coin" in words and "For a new game" in words for words in bench.said) == 1


def test_erased_names_leave_the_display_at_once(tmp_path):
    with open_table(tmp_path, StartGame(["Emma", "Noah"])) as bench:
        bench.enter((3, 4))
        archive = Archive(tmp_path)
        archive.erase_event(archive.current_event().id)
        bench.wait(1)
        assert "Emma" not in str(bench.state) and "Noah" not in str(bench.state)
        assert bench.enter((3, 4))["board"] == {"7": 4}


@pytest.mark.parametrize("change", [StartGame(["Bears", "Wolves"]), StartGame(), Leave("Lions")], ids=repr)
def test_a_thrower_who_has_gone_is_not_taken_for_an_erased_name(tmp_path, change):
    with open_table(tmp_path, StartGame(["Lions", "Dragons", "Owls"])) as bench:
        bench.enter((3, 4))
        bench.do(change)
        king = bench.enter((6, 6))
        bench.wait(2)
        assert (bench.state["cue"]["text"], bench.state["lit"]) == (king["say"], king["lit"])


@pytest.mark.parametrize("rules", ["classroom", "handout", "open-table"])
def test_coins_can_be_given_under_any_rules(tmp_path, rules):
    with open_table(tmp_path, replace(TEAMS, rules=rules, changes={"ante": 0})) as bench:
        bench.do(Lend("Lions", "Dragons", 2, gift=True))
        assert (bench.state["purses"], bench.state["loans"]) == ({"Lions": 8, "Dragons": 12}, [])


def test_two_coins_on_a_square_are_called_as_more_than_one(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.do(SetCoins({8: 2}))
        roll = bench.enter((4, 4))
        assert (roll["coins"], roll["say"].startswith("Eight. Take all the coins on eight.")) == (2, True)


def test_a_name_that_is_erased_is_in_no_later_words(tmp_path):
    with open_table(tmp_path, StartGame(["Emma", "Noah"])) as bench:
        bench.enter((3, 4))
        Archive(tmp_path).erase_event(Archive(tmp_path).current_event().id)
        assert "Noah" not in str(bench.do(ReadNames()).state.as_json())
        bench.do(SayAgain())
        assert "Noah" not in bench.said[-1] and "Emma" not in bench.enter((3, 4))["say"]
