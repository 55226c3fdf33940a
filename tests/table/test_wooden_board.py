from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.camera.messages import BoardSighting
from glueckhaus_cam.devices.lights import Pattern
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.rules.slips import adopt, differences, find_slips, take_back
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.table.buttons import AGAIN, UNDO
from glueckhaus_cam.table.commands import Confirm, EnterRoll, Pause, StaleCommandError, StartGame, Undo, UndoSlip
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table

NINE, FIVE, FOUR, SEVEN = (4, 5), (2, 3), (1, 3), (3, 4)
HIDDEN = None


class Wood:
    def __init__(self, bench, coins):
        self.bench, self.coins = bench, dict.fromkeys(SQUARES, 0)
        self.show(coins)

    def show(self, changes=(), seconds=4):
        self.coins.update(changes)
        seen = {square: coins for square, coins in self.coins.items() if coins is not HIDDEN}
        for _ in range(seconds):
            self.bench.table.see(BoardSighting(SQUARES, seen, self.bench.now + 1))
            self.bench.wait(1)

    def throw(self, faces):
        self.bench.throw(*faces, after=0)
        return self.bench.state["roll"]["action"]

    @property
    def remarks(self):
        return [line["say"] for line in self.bench.lines if line["event"] == "board"]

    @property
    def purses(self):
        return list(self.bench.state["purses"].values())


@pytest.fixture
def walk_up(tmp_path):
    with open_table(tmp_path) as bench:
        yield Wood(bench, {})


@pytest.fixture
def teams(tmp_path):
    with ExitStack() as stack:
        yield Wood(stack.enter_context(open_table(tmp_path, StartGame(["Lions", "Owls"]))), {7: 2})


def test_in_walk_up_play_the_call_follows_the_wood_and_nobody_is_reminded(walk_up):
    assert walk_up.throw(NINE) == "pay"
    walk_up.show({5: 1}, seconds=20)
    assert walk_up.remarks == []
    assert walk_up.throw(FIVE) == "take"
    assert [line["board"] for line in walk_up.bench.lines[-2:]] == [{"5": 1}, {}]
    assert walk_up.remarks == [BoardLine.FOLLOWED]


def test_a_hidden_square_goes_by_the_last_clear_look_and_the_moves_called_since(walk_up):
    walk_up.throw(NINE)
    walk_up.show({5: 1}, seconds=1)
    walk_up.show({9: HIDDEN, 5: HIDDEN})
    assert walk_up.throw(NINE) == "take"
    walk_up.show()
    assert walk_up.throw(FIVE) == "take"


def test_a_throw_that_overtakes_the_move_is_no_slip(walk_up):
    walk_up.throw(NINE)
    walk_up.show(seconds=2)
    walk_up.throw(NINE)
    walk_up.show(seconds=2)
    assert (walk_up.bench.state["roll"]["action"], walk_up.remarks) == ("take", [])


def test_a_coin_that_moved_before_its_roll_was_typed_is_not_taken_again(walk_up):
    walk_up.show({5: 1}, seconds=15)
    walk_up.show({9: 1})
    assert walk_up.bench.enter(NINE)["board"] == {"5": 1, "9": 1}


def test_a_right_move_steadies_the_light(teams):
    teams.throw(NINE)
    teams.show(seconds=2)
    assert teams.bench.devices.lights.scene.pattern is Pattern.PAY
    teams.show({9: 1}, seconds=30)
    assert (teams.bench.devices.lights.scene.pattern, teams.remarks) == (Pattern.DONE, [])


def test_a_forgotten_coin_is_asked_for_once_and_then_goes_back_to_its_purse(teams):
    teams.throw(NINE)
    teams.show(seconds=5)
    assert teams.remarks == []
    teams.show(seconds=60)
    assert teams.remarks == ["Nine still needs a coin."] == teams.bench.said[-1:]
    assert teams.purses == [8, 9]
    teams.throw(FOUR)
    assert (teams.purses, teams.bench.state["board"]) == ([9, 9], {"7": 2})


def test_a_king_who_is_still_clearing_the_squares_is_not_reminded(teams):
    for faces in (NINE, FIVE, (4, 4)):
        teams.throw(faces)
        teams.show({sum(faces): 1})
    teams.throw((6, 6))
    teams.show(seconds=3)
    for square in (9, 5, 7, 8):
        teams.show({square: 0}, seconds=2)
    teams.show(seconds=20)
    assert teams.remarks == []


def test_a_stray_coin_that_is_pocketed_some_throws_later_is_asked_for(teams):
    teams.show({5: 1})
    for _ in range(2):
        teams.throw(FOUR)
        teams.show()
    teams.show({5: 0}, seconds=10)
    assert teams.remarks[-1] == "Five still needs a coin."


def test_a_coin_that_comes_after_the_next_throw_is_paid_by_whoever_owed_it(teams):
    teams.throw(NINE)
    teams.show()
    teams.throw(FOUR)
    teams.show({9: 1}, seconds=10)
    teams.throw(FOUR)
    assert (teams.purses, teams.remarks) == ([8, 9], [BoardLine.FOLLOWED] * 2)


def test_a_coin_on_the_wrong_square_changes_no_purse(teams):
    teams.throw(NINE)
    teams.show({5: 1}, seconds=10)
    assert teams.remarks == ["Nine still needs a coin. Five should have no coins."]
    teams.throw(FOUR)
    assert (teams.purses, teams.bench.state["board"]) == ([8, 9], {"5": 1, "7": 2})


def test_a_coin_that_nobody_was_seen_to_take_is_not_lost_in_silence(teams):
    teams.throw(NINE)
    teams.show({9: 1})
    teams.show({9: 0})
    teams.throw(FOUR)
    teams.show(seconds=8)
    assert teams.purses == [8, 9]
    assert teams.bench.said[-1].endswith(BoardLine.COINS_GONE)


@pytest.mark.parametrize(("looks", "remarks"), [([2], ["Seven still needs a coin."]), ([HIDDEN, 2], []), ([3, 1], [])])
def test_a_gift_is_missed_only_if_nothing_has_touched_the_heap(teams, looks, remarks):
    teams.throw(SEVEN)
    for coins in looks:
        teams.show({7: coins}, seconds=10)
    assert teams.remarks == remarks


def test_staff_undo_a_slip_and_the_camera_does_not_insist(teams):
    teams.throw(NINE)
    teams.show()
    teams.throw(FOUR)
    slip = teams.bench.state["wood"]["slip"]
    assert (slip["player"], slip["coins"], slip["squares"]) == ("Lions", 1, {"9": {"counted": 1, "seen": 0}})
    teams.bench.do(UndoSlip())
    with pytest.raises(StaleCommandError):
        teams.bench.do(UndoSlip())
    teams.show(seconds=30)
    assert (teams.purses, teams.throw(NINE)) == ([8, 9], "take")


def test_a_slip_whose_square_has_been_played_since_cannot_be_undone(teams):
    teams.throw(NINE)
    teams.show()
    teams.throw(NINE)
    teams.show({9: 1})
    teams.throw(NINE)
    with pytest.raises(StaleCommandError):
        teams.bench.do(UndoSlip())


def test_a_slip_that_was_undone_with_its_roll_is_never_offered_again(teams):
    teams.throw(NINE)
    teams.show()
    teams.throw(FOUR)
    steps = []
    while step := teams.bench.state["undo"]:
        steps.append(step)
        teams.bench.push(UNDO)
    teams.show()
    teams.throw(FOUR)
    assert (steps, teams.bench.state["wood"]["slip"]) == (["roll", "slip", "roll"], None)
    assert (teams.purses, teams.bench.state["board"]) == ([9, 9], {"7": 2})


def test_a_slip_can_be_undone_after_a_restart_and_that_can_be_undone_too(tmp_path):
    with open_table(tmp_path, StartGame(["Lions", "Owls"])) as bench:
        teams = Wood(bench, {7: 2})
        teams.throw(NINE)
        teams.show()
        teams.throw(FOUR)
    with open_table(tmp_path) as bench:
        assert bench.state["wood"]["slip"]["player"] == "Lions"
        for command, purse, board in [(UndoSlip(), 8, {"7": 2, "9": 1}), (Undo(), 9, {"7": 2})] * 2:
            bench.do(command)
            assert (bench.state["purses"]["Lions"], bench.state["board"]) == (purse, board)


@pytest.mark.parametrize("reason", [Reason.UNCERTAIN, Reason.COCKED])
@pytest.mark.parametrize("wood", ["walk_up", "teams"])
def test_a_coin_that_is_laid_while_a_question_is_open_belongs_to_that_throw(request, wood, reason):
    wood = request.getfixturevalue(wood)
    wood.bench.doubt(reason, *NINE, after=0)
    wood.show({9: 1}, seconds=12)
    roll = wood.bench.do(Confirm(wood.bench.state["question"]["id"], NINE)).roll
    assert "Put a coin on nine." in roll["say"]


def test_a_roll_that_is_typed_in_answer_to_a_question_has_its_time_too(walk_up):
    walk_up.bench.doubt(Reason.UNCERTAIN, *NINE, after=0)
    walk_up.show({9: 1}, seconds=12)
    assert walk_up.bench.do(EnterRoll(NINE)).roll["action"] == "pay"


def test_a_remark_on_the_board_waits_until_the_question_is_answered(teams):
    teams.throw(NINE)
    teams.show()
    teams.bench.doubt(Reason.UNCERTAIN, *FIVE, after=0)
    teams.show(seconds=12)
    assert teams.bench.said[-1].startswith("Is that five?")
    teams.bench.push(AGAIN)
    teams.show({5: 1}, seconds=6)
    assert (teams.bench.logged(), teams.bench.said[-1]) == ([NINE, FIVE], BoardLine.FOLLOWED)


def test_after_setup_the_games_coins_are_asked_for_and_none_is_refunded_or_lost(teams):
    teams.throw(NINE)
    teams.show(dict.fromkeys(SQUARES, HIDDEN), seconds=35)
    for running in (True, False):
        teams.bench.runner.running = running
        teams.bench.wait(1)
    assert "board" not in teams.bench.state["health"]
    teams.show(dict.fromkeys(SQUARES, 0), seconds=8)
    assert "Seven should have two coins. Nine should have one coin." in teams.bench.said[-1]
    teams.throw(FOUR)
    assert (teams.purses, teams.bench.state["board"]) == ([8, 9], {"7": 2, "9": 1})
    assert BoardLine.IN_SIGHT not in teams.bench.said
    teams.show({7: 2, 9: 1})
    teams.show({9: 0})
    teams.throw(FOUR)
    assert teams.bench.state["board"] == {"7": 2}


def test_after_an_undo_the_table_sees_when_the_wood_is_right(teams):
    teams.throw(NINE)
    teams.show({9: 1})
    teams.bench.do(Undo())
    teams.show()
    assert teams.remarks == []
    teams.show({9: 0})
    assert teams.remarks == [BoardLine.RIGHT]


def test_what_was_seen_before_a_pause_does_not_count_after_it(walk_up):
    walk_up.show({9: 1})
    for paused in (True, False):
        walk_up.bench.do(Pause(paused))
    assert walk_up.throw(NINE) == "pay"


def test_a_board_out_of_sight_is_reported_and_the_table_plays_on(teams):
    teams.show(dict.fromkeys(SQUARES, HIDDEN), seconds=35)
    assert teams.bench.state["health"]["board"] and teams.bench.said[-1] == BoardLine.HIDDEN
    assert teams.throw(NINE) == "pay"
    teams.show(dict.fromkeys(SQUARES, 0) | {7: 2, 9: 1}, seconds=6)
    assert (teams.bench.state["health"]["board"], teams.remarks) == (None, [])


def test_a_table_with_no_board_in_view_knows_nothing_of_it(tmp_path):
    with open_table(tmp_path) as bench:
        bench.throw(*NINE)
        assert bench.state["wood"] is None and "board" not in bench.state["health"]


COINS = st.dictionaries(st.sampled_from([3, 5, 7, 9]), st.integers(0, 12))


@settings(derandomize=True, deadline=None)
@given(COINS, COINS, st.dictionaries(st.sampled_from([3, 5, 7, 9]), st.integers(1, 3)))
def test_every_coin_of_a_slip_is_in_a_purse_or_named_as_unclaimed_and_an_undo_is_exact(counted, wood, movers):
    def total(game):
        return sum(game.purses.values()) + sum(game.board.values())

    start = game = Game.start(house_rules("classroom"), [1, 2]).with_squares(counted)
    slips = find_slips(game, differences(game, wood), movers)
    for slip in slips:
        game = adopt(game, slip)
    assert differences(game, wood) == {} and min(game.purses.values()) >= 0
    assert total(game) + sum(slip.coins for slip in slips if slip.player is None) == total(start)
    for slip in reversed(slips):
        game = take_back(game, slip)
    assert game == start
