import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.changes import give_turn, join, leave, lend, reseat, set_coins
from glueckhaus_cam.rules.game import Loan
from tests.rules.helpers import A, B, C, D, after, game_of, walk_up


def open_table(*purses, **changes):
    return game_of(*purses, rules="open-table", **changes)


def test_a_newcomer_to_an_open_table_antes_and_throws_last():
    game = join(open_table(5, 5), C)
    assert (game.purses, game.board, game.turn) == ({A: 5, B: 5, C: 9}, {7: 1}, A)


@pytest.mark.parametrize("rules", ["classroom", "handout"])
def test_elsewhere_a_newcomer_waits_for_the_next_game(rules):
    game = join(game_of(5, 5, rules=rules), C)
    assert (game.players, game.roster, game.board) == ((A, B), (A, B, C), {})
    assert leave(game, C).roster == (A, B)


def test_a_leaver_takes_their_purse_and_passes_the_dice():
    game = leave(open_table(5, 6, 7, board={7: 3}), A)
    assert (game.purses, game.board, game.turn) == ({B: 6, C: 7}, {7: 3}, B)


def test_a_lone_player_at_an_open_table_waits_for_another():
    game = leave(open_table(5, 5), B)
    assert (game.waiting, game.over) == (True, False)
    with pytest.raises(BadInputError, match="lone player"):
        game.roll((3, 4))
    assert after(join(game, C), 4).turn == C


def test_an_open_table_that_everyone_left_fills_again():
    game = leave(leave(open_table(5, 5), A), B)
    assert join(join(game, C), D).turn == C


def test_the_last_one_left_in_a_classroom_wins():
    assert leave(game_of(5, 1), A).winners == (B,)


def test_a_loan_brings_back_a_player_who_sat_out():
    game = lend(after(open_table(1, 5, 5), 7), lender=B, borrower=A, coins=2)
    assert (game.purses, game.playing, game.loans) == ({A: 2, B: 3, C: 5}, (A, B, C), (Loan(B, A, 2),))


def test_lending_back_pays_the_debt_and_a_gift_makes_none():
    game = lend(open_table(5, 5), A, B, 3)
    assert lend(game, B, A, 1).loans == (Loan(A, B, 2),)
    assert lend(game, B, A, 3).loans == ()
    assert lend(game, B, A, 4).loans == (Loan(B, A, 1),)
    assert lend(game, A, B, 1, gift=True).loans == game.loans


def test_reseating_leaves_the_dice_with_their_holder_once_the_game_has_begun():
    assert reseat(game_of(5, 5, 5), [C, B, A]).turn == C
    game = reseat(after(game_of(5, 5, 5), 4), [C, B, A])
    assert (game.turn, after(game, 4).turn) == (B, A)


def test_play_goes_on_from_whoever_is_given_the_turn():
    assert after(give_turn(game_of(5, 5, 5), C), 4).turn == A


def test_squares_and_purses_are_set_to_match_the_wooden_board():
    game = set_coins(after(game_of(1, 5, 5, board={5: 1}), 7), {5: 0, 9: 2}, {A: 3, B: 0})
    assert (game.board, game.purses, game.playing, game.turn) == ({7: 1, 9: 2}, {A: 3, B: 0, C: 5}, (A, C), C)


def test_emptying_all_purses_but_one_ends_the_game():
    assert set_coins(game_of(5, 5), {}, {A: 0}).winners == (B,)


def test_when_staff_end_a_game_the_richest_wins():
    assert open_table(5, 7, 6).end().winners == (B,)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: join(walk_up(), A), "no players"),
        (lambda: join(open_table(*[5] * 12), 13), "12 at most"),
        (lambda: lend(game_of(5, 5), A, B, 1), "no loans"),
        (lambda: lend(open_table(5, 5), A, B, 5), "from 1 to 4"),
        (lambda: lend(open_table(5, 5), A, A, 1), "two different"),
        (lambda: lend(after(game_of(1, 5, 5, loans=True), 7), B, A, 1), "out until the next game"),
        (lambda: give_turn(after(game_of(1, 5, 5), 7), A), "no coins"),
        (lambda: reseat(game_of(5, 5, 5), [A, B, B]), "every player once"),
        (lambda: set_coins(walk_up(), {12: 1}, {}), "No coin can lie on 12"),
        (lambda: set_coins(walk_up(), {4: 1}, {}), "No coin can lie on 4"),
        (lambda: set_coins(game_of(5, 5), {}, {A: -1}), "from 0 to 999"),
        (lambda: set_coins(game_of(5, 5).end(), {7: 1}, {}), "is over"),
    ],
)
def test_a_change_against_the_rules_is_refused(change, cause):
    with pytest.raises(BadInputError, match=cause):
        change()


def test_a_throw_out_of_turn_is_the_throwers_and_leaves_the_turn():
    game, ruling = game_of(5, 5, 5).roll((3, 4), thrower=C)
    assert (ruling.player, game.purses, game.turn) == (C, {A: 5, B: 5, C: 4}, A)


@pytest.mark.parametrize(
    "throw", [lambda game: game.roll((2, 2), thrower=C)[0], lambda game: after(give_turn(game, C), 4)]
)
def test_the_last_round_waits_for_those_whom_the_last_seat_came_before(throw):
    game = throw(game_of(5, 5, 5, equal_turns=True, end_after_rolls=3))
    assert (game.last_round, game.turn, after(game, 4).turn, after(game, 4, 4).over) == (True, A, B, True)


def test_with_equal_turns_an_extra_throw_is_that_players_next():
    game = after(game_of(5, 5, equal_turns=True, end_after_rolls=4), 4).roll((2, 2), thrower=A)[0]
    assert (game.turn, after(game, 4).turn, after(game, 4, 4).over) == (B, B, True)
