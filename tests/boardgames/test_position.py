import dataclasses
import doctest
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.perft import REFERENCE, perft
from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.position import Ending, Outcome
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_BOARD_GAME_STEPS
from tests.boardgames.helpers import VARIANTS, names, random_game, set_up


@pytest.mark.parametrize(("name", "options", "counts"), REFERENCE)
def test_perft_matches_the_reference_counts(name, options, counts):
    quick = [count for count in counts if count < 1_000_000]
    assert [perft(start(name, **options), depth + 1) for depth in range(len(quick))] == quick


@pytest.mark.parametrize(
    ("name", "options", "points", "lines"),
    [
        ("morris", {}, 24, 32),
        ("alquerque", {}, 25, 56),
        ("fox-and-geese", {}, 33, 72),
        ("fox-and-geese", {"diagonals": False}, 33, 52),
    ],
)
def test_each_board_has_its_points_and_lines(name, options, points, lines):
    board = start(name, **options).game.board
    assert (len(board.points), len(board.lines)) == (points, lines)
    assert {point: board.around(point) for point in board.places} == board.neighbours


@pytest.mark.parametrize("name", GAMES)
def test_a_position_is_an_immutable_value(name):
    position = start(name)
    position.after(position.moves().pop())
    assert position == start(name)
    assert hash(position) == hash(start(name))
    assert position.moves() == start(name).moves()
    with pytest.raises(dataclasses.FrozenInstanceError):
        position.turn = 1


def test_a_move_from_another_position_is_refused():
    move = start("morris").moves()[0]
    with pytest.raises(BadInputError, match="a1 is not allowed"):
        start("morris").after(move).after(move)


@pytest.mark.parametrize(
    ("name", "options", "cure"),
    [
        ("chess", {}, "morris, alquerque, fox-and-geese"),
        ("morris", {"diagonals": True}, "flying"),
        ("morris", {"name": True}, "flying"),
        ("morris", {"flying": "no"}, "true or false"),
    ],
)
def test_an_unknown_game_or_option_names_the_choices(name, options, cure):
    with pytest.raises(BadInputError, match=cure):
        start(name, **options)


@pytest.mark.parametrize(
    ("position", "there_and_back"),
    [
        (set_up("morris", "a1 b2 c3", "g7 f6 e5"), ["a1-d1", "g7-d7", "d1-a1", "d7-g7"]),
        (set_up("alquerque", "a1", "e5"), ["a1-b1", "e5-d5", "b1-a1", "d5-e5"]),
        (start("fox-and-geese"), ["a3-a4", "d4-d5", "a4-a3", "d5-d4"]),
    ],
)
def test_the_third_time_of_a_position_is_a_draw(position, there_and_back):
    assert position.play((there_and_back * 2)[:-1]).outcome() is None
    drawn = position.play(there_and_back * 2)
    assert (drawn.outcome(), drawn.moves()) == (Outcome(None, Ending.REPETITION), [])


def test_fifty_moves_each_without_a_capture_are_a_draw():
    position = set_up("alquerque", "a1 b1 c1", "c5 d5 e5")
    for _ in range(100):
        assert position.outcome() is None
        own_rows = "45" if position.side else "12"
        onward = [position.after(move) for move in position.moves() if move.name[-1] in own_rows]
        position = next(after for after in onward if after.layout not in position.history)
    assert position.outcome() == Outcome(None, Ending.NO_CAPTURES)


def test_a_capture_or_a_placing_starts_the_count_afresh():
    quiet = set_up("alquerque", "a1 b1", "c3 e5").play(["b1-c1", "c3-b2"])
    assert len(quiet.history) == 2
    assert quiet.play(["a1-c3"]).history == ()
    assert start("morris").play(["a1", "g7"]).history == ()


@pytest.mark.parametrize(("name", "most_captures"), [("morris", 13), ("alquerque", 23), ("fox-and-geese", 9)])
def test_no_game_outlasts_the_limit_on_requests(name, most_captures):
    placings = 18
    assert placings + most_captures * (2 * GAMES[name].quiet_limit + 1) <= MAX_BOARD_GAME_STEPS


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(VARIANTS), st.integers(0, 10_000))
def test_men_come_only_by_placing_and_go_only_by_capture(variant, seed):
    for before, move in random_game(*variant, seed):
        after, mover, enemy = before.after(move), before.side, 1 - before.side
        assert not after.mine & after.theirs
        assert after.huffable & after.theirs == after.huffable
        assert len(after.men(mover)) + after.unplaced(mover) == len(before.men(mover)) + before.unplaced(mover)
        assert len(before.men(enemy)) - len(after.men(enemy)) == move.captured.bit_count()
        assert len(names(before.moves())) == len(before.moves())


def test_the_manuals_example_is_true():
    manual = Path(__file__).parents[2] / "docs" / "board-games.md"
    results = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted) == (0, 5)
