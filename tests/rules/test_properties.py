import contextlib
import json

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
