import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import Action
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from tests.rules.helpers import A, B, C, after, faces_of, game_of, walk_up


@pytest.mark.parametrize(
    ("total", "action", "coins", "lit", "board"),
    [
        (4, "pass", 0, (), {5: 1, 7: 3}),
        (7, "pay", 1, (7,), {5: 1, 7: 4}),
        (2, "pig", 1, (2, 5), {7: 3}),
        (12, "king", 4, (5, 7, 12), {}),
        (5, "take", 1, (5,), {7: 3}),
        (9, "pay", 1, (9,), {5: 1, 7: 3, 9: 1}),
    ],
)
def test_each_total_has_its_ruling(total, action, coins, lit, board):
    game, ruling = walk_up(board={5: 1, 7: 3}).roll(faces_of(total))
    assert (ruling.action, ruling.coins, ruling.lit, game.board) == (action, coins, lit, board)


@pytest.mark.parametrize("total", [2, 12])
def test_a_pig_or_king_on_a_bare_board_wins_nothing(total):
    game, ruling = game_of(5, 5).roll(faces_of(total))
    assert (ruling.coins, ruling.lit, game.purses) == (0, (total,), {A: 5, B: 5})


def test_a_four_costs_no_later_turn():
    assert [after(game_of(5, 5, 5), *[4] * rolls).turn for rolls in range(4)] == [A, B, C, A]


@pytest.mark.parametrize(
    ("rules", "changes", "purse", "board"),
    [
        ("classroom", {}, 9, {7: 3}),
        ("open-table", {}, 9, {7: 3}),
        ("handout", {}, 10, {}),
        ("handout", {"pot": 20}, 6, {}),
        ("classroom", {"coins": 5, "ante": 2}, 3, {7: 6}),
    ],
)
def test_each_rule_set_starts_as_it_says(rules, changes, purse, board):
    game = Game.start(house_rules(rules, changes), [A, B, C])
    assert (game.purses, game.board, game.turn) == ({A: purse, B: purse, C: purse}, board, A)


@pytest.mark.parametrize("rules", ["classroom", "open-table"])
def test_a_broke_player_is_skipped_and_the_last_with_coins_wins(rules):
    game, ruling = game_of(1, 1, 5, rules=rules).roll((3, 4))
    assert (ruling.broke, game.over, after(game, 4, 4).turn) == ((A,), False, B)
    assert after(game, 7).winners == (C,)


def test_the_handout_game_ends_with_the_first_empty_purse_and_ties_share():
    game = after(game_of(1, 4, 4, 3, rules="handout", board={7: 20}), 9)
    assert (game.over, game.winners) == (True, (B, C))


def test_walk_up_play_has_no_purses_and_never_ends():
    game = after(walk_up(end_after_rolls=5, end_after_kings=1), *[7] * 30, 12)
    assert (game.over, game.turn, game.purses) == (False, None, {})


def test_a_four_may_throw_again():
    game, ruling = game_of(5, 5, four="again").roll((2, 2))
    assert (ruling.action, game.turn) == (Action.AGAIN, A)


def test_a_four_may_pay_the_house_and_the_king_does_not_rob_it():
    game = after(game_of(5, 5, four="house"), 4, 12)
    assert (game.house, game.purses) == (1, {A: 4, B: 5})


def test_a_four_may_be_an_ordinary_square():
    game = after(game_of(5, 5, four="square"), 4)
    assert game.board == {4: 1}
    assert after(game, 4).purses == after(game, 2).purses == {A: 4, B: 6}


def test_everyone_may_ante_again_after_the_king():
    game, ruling = game_of(5, 5, 1, board={7: 2}, ante_after_king=True).roll((6, 6))
    assert (ruling.coins, ruling.anted, ruling.broke) == (2, 3, (C,))
    assert (game.board, game.purses) == ({7: 3}, {A: 6, B: 4, C: 0})


def test_an_ante_that_ruins_everyone_is_a_shared_win():
    assert after(game_of(1, 1, ante_after_king=True), 12).winners == (A, B)


def test_an_empty_purse_may_play_on_until_it_cannot_pay():
    game = after(game_of(1, 5, out_when="unable-to-pay"), 9, 4)
    assert after(game, 9).purses[A] == 1
    game, ruling = game.roll((3, 4))
    assert (ruling.coins, ruling.broke, game.board, game.winners) == (0, (A,), {9: 1}, (B,))


@pytest.mark.parametrize(
    ("limit", "totals"), [({"end_after_rolls": 3}, (7, 4, 4)), ({"end_after_kings": 2}, (7, 12, 12))]
)
def test_a_game_may_end_after_so_many_rolls_or_kings(limit, totals):
    assert not after(game_of(5, 5, **limit), *totals[:-1]).over
    assert after(game_of(5, 5, **limit), *totals).winners == (B,)


def test_a_timed_game_counts_from_its_first_roll():
    game, _ = game_of(5, 5, end_after_minutes=10).roll((3, 4), seconds=5000)
    game, _ = game.roll((2, 2), seconds=599)
    assert not game.over
    assert game.roll((2, 2), seconds=1)[0].winners == (B,)


@pytest.mark.parametrize("faces", [(9, 1), (0, 3), (3,), (1, 2, 3), ("3", "4"), (True, 2), (1.0, 2), None, "34"])
def test_only_two_real_faces_are_a_roll(faces):
    with pytest.raises(BadInputError, match="from 1 to 6"):
        walk_up().roll(faces)


@pytest.mark.parametrize(
    ("rules", "changes", "players", "cause"),
    [
        ("classroom", {}, [A], "2 to 12 players"),
        ("classroom", {}, range(13), "2 to 12 players"),
        ("classroom", {}, [A, A], "twice"),
        ("classroom", {"coins": 1}, [A, B], "at least 2 coins"),
        ("handout", {"pot": 2}, [A, B, C], "at least 1 coin"),
        ("walk-up", {}, [A, B], "no players"),
        ("poker", {}, [A, B], "classroom, open-table, handout or walk-up"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused(rules, changes, players, cause):
    with pytest.raises(BadInputError, match=cause):
        Game.start(house_rules(rules, changes), players)
