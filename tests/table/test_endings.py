"""Games end well, and whatever ends or replaces one can be undone."""

import json
from dataclasses import replace

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.rules.house import TEN_MINUTE_GAME
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.buttons import UNDO
from glueckhaus_cam.table.commands import Correct, NewGame, StartGame
from glueckhaus_cam.table.controller import IDLE_SECONDS, WINNER_SECONDS
from glueckhaus_cam.table.stored_game import MOST_UNDOS
from tests.table.helpers import open_table

TEAMS = StartGame(["Lions", "Dragons"])
OTHERS = StartGame(["Bears", "Wolves"], "handout")


def test_no_square_stays_lit_after_staff_end_the_game(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.enter((4, 5))
        assert bench.state["lit"] == [9]
        bench.do(commands.EndGame())
        assert bench.state["lit"] == []


def test_a_timed_game_shows_its_clock_and_plays_its_last_round_out(tmp_path):
    with open_table(tmp_path, StartGame(["A", "B", "C"], changes=TEN_MINUTE_GAME)) as bench:
        bench.wait(100)
        assert bench.state["clock"] == {"seconds_left": 600, "running": False}
        for _ in range(3):
            bench.throw(2, 2, after=20)
        bench.wait(60)
        assert bench.state["clock"] == {"seconds_left": 500, "running": True}
        bench.throw(2, 2, after=500)
        assert bench.said[-1] == "Four. Pass the dice. Last round! Next to throw: B."
        bench.throw(2, 2)
        assert (bench.state["last_round"], bench.state["over"]) == (True, False)
        bench.throw(6, 6)
        assert (bench.state["winners"], bench.state["clock"]) == (["C"], None)


def test_with_a_live_camera_the_end_says_the_scores_and_waits_even_through_a_restart(tmp_path):
    with open_table(tmp_path, replace(TEAMS, changes={"coins": 2})) as bench:
        bench.throw(3, 4)
        assert f"The scores. Dragons: one coin. Lions: no coins. {Line.FOR_NEW_GAME}" in bench.said[-1]
        bench.wait(IDLE_SECONDS)
        bench.throw(6, 6)
        assert (bench.logged(), bench.said[-1].endswith(Line.FOR_NEW_GAME)) == ([(3, 4)], True)
    with open_table(tmp_path) as bench:
        assert (bench.state["winners"], bench.state["ready"]) == (["Dragons"], False)
        assert bench.enter((2, 2))["purses"] == {"Lions": 1, "Dragons": 1}


@pytest.mark.parametrize(("live", "wait"), [(True, 0), (False, WINNER_SECONDS)])
def test_correcting_the_last_roll_of_a_timed_game_gives_the_corrected_winner(tmp_path, live, wait):
    with open_table(tmp_path, replace(TEAMS, changes={"end_after_minutes": 1}), live=live) as bench:
        bench.throw(2, 2)
        bench.throw(3, 4, after=61)
        assert bench.state["winners"] == ["Lions"]
        bench.wait(wait)
        bench.do(Correct((6, 6)))
        assert bench.state["winners"] == bench.lines[-1]["winners"] == ["Dragons"]


@pytest.mark.parametrize(
    "command",
    [NewGame(), OTHERS, StartGame(), commands.EndGame(), commands.Leave("Lions"), commands.SetCoins({}, {"Lions": 0})],
    ids=lambda command: type(command).__name__,
)
@pytest.mark.parametrize("live", [True, False])
def test_whatever_ends_or_replaces_a_game_is_undone_by_one_press_even_after_a_restart(tmp_path, command, live):
    with open_table(tmp_path, TEAMS, live=live) as bench:
        bench.enter((4, 5), (3, 4))
        before = bench.table.state
        bench.do(command)
    with open_table(tmp_path, live=live) as bench:
        assert bench.state["undo"] in ("start", "end", "leave", "set-board")
        bench.push(UNDO)
        now = bench.table.state
        assert (now.game, now.next_rules, now.undo) == (before.game, before.next_rules, before.undo)
        assert bench.said[-1].endswith("Next to throw: Lions.")
        bench.push(UNDO)
        assert bench.logged() == [(4, 5)]


def test_a_replaced_game_comes_back_once_the_new_games_rolls_are_undone(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        bench.enter((4, 5))
        before = bench.table.state.game
        for command in (NewGame(), OTHERS, commands.EnterRoll((6, 6))):
            bench.do(command)
        for _ in range(3):
            bench.push(UNDO)
        assert (bench.table.state.game, bench.logged()) == (before, [(4, 5)])


def test_starting_again_and_again_does_not_grow_the_stored_game(tmp_path):
    with open_table(tmp_path, TEAMS) as bench:
        for _ in range(2 * MOST_UNDOS):
            bench.do(NewGame())
        assert json.dumps(bench.logbook.state()).count('"game"') == MOST_UNDOS + 1


@pytest.mark.parametrize("last", [commands.EnterRoll((1, 2)), commands.EndGame(), OTHERS], ids=["roll", "end", "start"])
def test_no_undo_reaches_into_a_closed_event(tmp_path, last):
    with open_table(tmp_path, TEAMS) as bench:
        bench.enter((3, 4))
        bench.do(last)
        logged, game = bench.logged(), bench.table.state.game
        Archive(tmp_path).start_event("The next fair")
        for command in (commands.Undo(), Correct((6, 6))):
            with pytest.raises(BadInputError):
                bench.do(command)
        bench.push(UNDO)
        assert (bench.logged(), bench.table.state.game, bench.said[-1]) == (logged, game, Line.NOTHING_TO_UNDO)
