from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.strength import at_random, child, computer, match
from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.computer import Level, choose, thinking_time
from tests.boardgames.helpers import VARIANTS, random_game, set_up


def best(position, positions=3000):
    return choose(position, Level.HARD, lambda seen: seen < positions, Random(0)).name


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("side", [0, 1])
def test_the_hard_level_beats_random_moves(name, side):
    assert match(name, computer(Level.HARD, positions=1500), at_random, side, games=1) == {"won": 1}


@pytest.mark.parametrize("name", GAMES)
def test_the_easy_level_lets_a_child_win(name):
    assert match(name, child, computer(Level.EASY), side=1, games=3) == {"won": 3}


def test_it_blocks_a_mill():
    assert best(start("morris").play(["a1", "d6", "d1"])) == "g1"


def test_it_traps_the_fox():
    assert best(set_up("fox-and-geese", "d1 e1 c2 c3 d2 f3", "c1")) == "f3-e3"


def test_it_finishes_a_chain_of_jumps():
    assert best(set_up("alquerque", "a1 e1", "b1 c2 d4 a5")) == "a1-c1-c3-e5"


def test_it_huffs():
    assert best(set_up("alquerque", "a1 e1", "b2 e5").play(["a1-a2"])) == "xa2"


def test_it_repeats_a_position_when_it_is_losing():
    position = set_up("alquerque", "a1", "e5 d5 c5 e4").play(["a1-b1", "c5-b5", "b1-a1", "b5-c5"])
    assert best(position) == "a1-b1"


def test_the_hard_level_thinks_for_one_second_of_the_clock():
    hundredths = count()
    choose(start("morris"), Level.HARD, thinking_time(lambda: next(hundredths) / 100), Random(0))
    assert next(hundredths) == 101


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sampled_from(VARIANTS), st.sampled_from(Level), st.sampled_from([0, 200]), st.integers(0, 10_000))
def test_it_always_has_a_legal_answer_even_with_no_time(variant, level, budget, seed):
    positions = [position for position, _ in random_game(*variant, seed)]
    for position in positions[::25] + positions[-3:]:
        move = choose(position, level, lambda seen: seen < budget, Random(seed))
        assert move in position.moves() + position.huffs()
