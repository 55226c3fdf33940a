import contextlib
import json
import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import OPTIONS, house_rules
from glueckhaus_cam.rules.records import game_from_json, game_to_json

players = st.integers(1, 5)
rolls = st.tuples(st.integers(1, 6), st.integers(1, 6))
house = st.fixed_dictionaries(
    {"coins": st.integers(3, 6), "ante": st.integers(0, 2)},
    optional={key: st.sampled_from(option.choices) for key, option in OPTIONS.items() if option.choices}
    | {key: st.booleans() for key, option in OPTIONS.items() if isinstance(option.default, bool)},
)
games = st.builds(
    lambda name, house, seats: Game.start(house_rules(name, house), range(1, seats + 1)),
    st.sampled_from(["classroom", "open-table", "handout"]),
    house,
    st.integers(2, 4),
)
interruptions = st.one_of(
    st.tuples(st.sampled_from([changes.join, changes.leave, changes.give_turn]), players),
    st.tuples(st.just(changes.lend), players, players, st.integers(0, 4)),
    st.tuples(st.just(changes.set_coins), st.just({}), st.dictionaries(players, st.integers(0, 2), max_size=2)),
)


def coins_in(game):
    return sum(game.board.values()) + sum(game.purses.values()) + game.house


def check_sound(game):
    assert all(purse >= 0 for purse in game.purses.values())
    assert all(coins > 0 and square in game.rules.coin_squares for square, coins in game.board.items())
    assert game.over or game.waiting or game.turn in game.playing
    assert game_from_json(json.loads(json.dumps(game_to_json(game)))) == game


@settings(derandomize=True, deadline=None, max_examples=120)
@given(games, st.lists(st.tuples(rolls, st.none() | interruptions), min_size=15, max_size=50))
def test_coins_are_conserved_and_no_purse_is_negative(game, turns):
    for faces, interruption in turns:
        if not (game.over or game.waiting):
            before, (game, _) = game, game.roll(faces)
            assert coins_in(game) == coins_in(before)
            check_sound(game)
        if interruption:
            change, *arguments = interruption
            with contextlib.suppress(BadInputError):
                before, game = game, change(game, *arguments)
                assert coins_in(game) == coins_in(before) or change not in (changes.lend, changes.give_turn)
            check_sound(game)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(2, 5),
    st.sampled_from(["end_after_rolls", "end_after_kings", "end_after_minutes"]),
    st.integers(1, 7),
    st.integers(0, 99),
)
def test_with_equal_turns_all_throw_equally_often_and_the_last_round_comes_first(seats, limit, number, seed):
    rules = house_rules("classroom", {"coins": 999, "four": "again", "equal_turns": True, limit: number})
    game, dice, turns = Game.start(rules, range(seats)), random.Random(seed), Counter()
    while not game.over:
        warned, (game, ruling) = game.last_round, game.roll((dice.randint(1, 6), dice.randint(1, 6)), 8)
        turns[ruling.player] += ruling.action != "again"
    assert warned and len(turns) == seats and len(set(turns.values())) == 1


def test_the_last_round_ends_when_its_last_thrower_leaves_or_is_set_broke():
    game = Game.start(house_rules("classroom", {"equal_turns": True, "end_after_rolls": 3}), [1, 2, 3])
    game = game.roll((2, 2))[0].roll((6, 6))[0]
    assert changes.leave(game, 3).winners == changes.set_coins(game, {}, {3: 0}).winners == (2,)
