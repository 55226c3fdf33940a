"""One Undo takes back whatever happened last."""

import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.buttons import UNDO
from glueckhaus_cam.table.commands import Correct, StartGame, Undo
from tests.table.helpers import open_table

OPEN = StartGame(["A", "B", "C"], "open-table")
STEPS = {
    "loan": (commands.Lend("A", "B", 3), Line.LOAN_UNDONE),
    "gift": (commands.Lend("A", "B", 3, gift=True), Line.LOAN_UNDONE),
    "set-board": (commands.SetCoins({5: 2}, {"A": 1}), f"{Line.COINS_UNDONE} Five should have no coins."),
    "reseat": (commands.Reseat(["C", "B", "A"]), Line.PLAYERS_UNDONE),
    "leave": (commands.Leave("B"), Line.PLAYERS_UNDONE),
    "join": (commands.Join("D"), f"{Line.PLAYERS_UNDONE} Seven should have three coins."),
    "turn": (commands.GiveTurn("A"), Line.PLAYERS_UNDONE),
    "rules": (commands.ChangeRules("handout"), Line.RULES_UNDONE),
    "end": (commands.EndGame(), f"{Line.GAME_IS_BACK} Seven should have three coins."),
}


@pytest.mark.parametrize("step", STEPS)
def test_any_change_is_named_and_undone_after_a_restart_and_then_the_roll_before_it(tmp_path, step):
    command, words = STEPS[step]
    with open_table(tmp_path, OPEN) as bench:
        bench.enter((4, 5))
        before = bench.table.state
        bench.do(command)
    with open_table(tmp_path) as bench:
        assert bench.state["undo"] == step
        bench.push(UNDO)
        assert (bench.table.state.game, bench.table.state.next_rules) == (before.game, before.next_rules)
        assert bench.said[-1].startswith(words)
        bench.push(UNDO)
        assert (bench.logged(), bench.state["undo"]) == ([], None)


def test_a_paused_game_that_was_replaced_comes_back_paused(tmp_path):
    with open_table(tmp_path, OPEN) as bench:
        bench.do(commands.Pause(True))
        assert not bench.do(StartGame()).state.paused
        bench.do(Undo())
        assert (bench.state["paused"], bench.camera.calls.count("pause"), Line.PAUSED in bench.said[-1]) == (
            True,
            2,
            True,
        )
    with open_table(tmp_path) as bench:
        assert bench.state["paused"]


def test_an_undo_neither_ends_a_pause_nor_brings_back_an_old_one(tmp_path):
    with open_table(tmp_path, OPEN) as bench:
        bench.enter((4, 5))
        for command in (commands.Pause(True), commands.Lend("A", "B", 1), commands.Pause(False)):
            bench.do(command)
        assert not bench.do(Undo()).state.paused
        bench.do(commands.Pause(True))
        assert bench.do(Undo()).state.paused


def test_correct_gives_a_throw_to_whoever_threw_out_of_turn(tmp_path):
    with open_table(tmp_path, OPEN) as bench:
        bench.enter((4, 5))
        roll = bench.do(Correct((4, 5), "C")).roll
        assert (roll["player"], roll["purses"], bench.state["turn"]) == ("C", {"A": 9, "B": 9, "C": 8}, "A")
        assert bench.do(Correct((4, 4))).roll["player"] == "C"
        with pytest.raises(BadInputError, match="already"):
            bench.do(Correct((4, 4), "C"))


def test_a_throw_out_of_turn_by_the_last_seat_does_not_end_the_last_round(tmp_path):
    with open_table(tmp_path, StartGame(["A", "B", "C"], changes={"equal_turns": True, "end_after_rolls": 3})) as bench:
        bench.enter((2, 2))
        bench.do(Correct((2, 2), "C"))
        assert [bench.enter((2, 2))["player"] for _ in range(2)] == ["A", "B"]
        assert bench.state["over"]


def test_rolls_that_an_earlier_release_stored_can_still_be_undone(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "samples/log-2.sqlite", tmp_path / "log.sqlite")
    with open_table(tmp_path) as bench:
        logged = bench.logged()
        assert (bench.do(Undo()).state.game.rolls, bench.logged()) == (3, logged[:-1])
