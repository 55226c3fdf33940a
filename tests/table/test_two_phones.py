"""A command is meant for the game that its sender saw."""

import pytest

from glueckhaus_cam.table import commands
from glueckhaus_cam.table.commands import StaleCommandError
from tests.table.helpers import open_table, running


@pytest.fixture
def bench(tmp_path):
    with open_table(tmp_path, commands.StartGame(["A", "B", "C"], "open-table")) as bench:
        bench.enter((1, 2), (4, 5))
        yield bench


def name_of(command):
    return type(command).__name__


@pytest.mark.parametrize(
    "command",
    [
        commands.Lend("A", "B", 3),
        commands.Undo(),
        commands.Correct((4, 4)),
        commands.EnterRoll((3, 4)),
        commands.NewGame(),
    ],
    ids=name_of,
)
def test_of_two_phones_that_send_the_same_the_second_is_refused(bench, command):
    seen = bench.state["revision"]
    with running(bench.table):
        phones = [bench.table.submit(command, phone, seen) for phone in "ab"]
        assert [type(phone.exception(30)) for phone in phones] == [type(None), StaleCommandError]
    assert bench.state["revision"] == seen + 1


@pytest.mark.parametrize("command", [commands.SetCoins({3: 1, 7: 3}), commands.GiveTurn("B")], ids=name_of)
def test_a_retry_that_a_king_has_overtaken_changes_nothing(bench, command):
    seen = bench.state["revision"]
    bench.throw(6, 6)
    game = bench.table.state.game
    with pytest.raises(StaleCommandError, match="The game has moved on"):
        bench.do(command, id="tap", seen=seen)
    assert (bench.table.state.game, game.board) == (game, {})


@pytest.mark.parametrize(
    "command",
    [commands.Pause(True), commands.SayAgain(), commands.SetVoice(volume=9), commands.ShutDown()],
    ids=name_of,
)
def test_what_does_not_depend_on_the_game_is_done_after_a_roll(bench, command):
    seen = bench.state["revision"]
    bench.throw(6, 6)
    before = bench.table.state
    assert bench.do(command, seen=seen).state != before
