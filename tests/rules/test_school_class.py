import random
from collections import Counter
from dataclasses import replace

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.rules.records import game_from_json, game_to_json
from glueckhaus_cam.rules.school_class import plan_class
from tests.rules.helpers import A, B, C, after


def class_game(children, minutes, teams=None, **settings):
    plan = plan_class(children, minutes, teams)
    rules = house_rules("classroom", settings | plan.house_rules(settings))
    return plan, Game.start(replace(rules, children=children), range(1, len(plan.sizes) + 1))


def test_a_class_of_28_with_20_minutes_gets_six_teams_and_sixty_coins():
    plan = plan_class(28, 20)
    assert (plan.sizes, plan.throws, plan.coins, plan.minutes) == ((5, 5, 5, 5, 4, 4), 13, 60, 20)


@pytest.mark.parametrize(("children", "minutes", "teams"), [(1, 9, None), (500, 9, None), (20, 0, None), (3, 9, 4)])
def test_a_class_that_cannot_play_is_refused(children, minutes, teams):
    with pytest.raises(BadInputError, match="in that range"):
        plan_class(children, minutes, teams)


@pytest.mark.parametrize("seed", range(40))
def test_every_team_throws_equally_often_every_child_throws_and_one_team_wins(seed):
    chance = random.Random(seed)
    settings = {"four": chance.choice(["again", "house"]), "when_broke": "game-ends", "end_after_kings": 1}
    plan, game = class_game(chance.randint(2, 60), chance.choice([1, 10, 45]), **settings)
    children, throws = set(), Counter()
    while not game.over:
        if not game.throw_off:
            children.add((game.turn, game.next_child))
            throws[game.turn] += 1
        game, _ = game.roll((chance.randint(1, 6), chance.randint(1, 6)))
        assert game.playing == game.players and game_from_json(game_to_json(game)) == game
        assert sum(game.purses.values()) + sum(game.board.values()) + game.house == plan.coins
    assert (len(children), len(game.winners), sum(game.totals.values())) == (game.rules.children, 1, game.rolls)
    assert throws == dict.fromkeys(game.players, plan.throws)


def test_a_tie_is_thrown_off_until_one_total_is_highest_and_no_coin_moves():
    tied = after(class_game(3, 1, teams=3)[1], 4, 4, 7)
    assert (tied.over, list(tied.throw_off), tied.turn) == (False, [A, B], A)
    won = after(tied, 9, 9, 3, 12)
    assert (won.winners, won.purses, won.board) == ((B,), tied.purses, tied.board)
    with pytest.raises(BadInputError, match="throw-off"):
        changes.give_turn(tied, C)
    assert tied.end().winners == (A, B)
    assert changes.leave(tied, A).winners == changes.set_coins(tied, {}, {B: 9}).winners == (B,)
