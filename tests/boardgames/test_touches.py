import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.position import Ending, Outcome
from glueckhaus_cam.boardgames.touches import Draft
from glueckhaus_cam.boardgames.wording import prompt, refusal, result
from tests.boardgames.helpers import VARIANTS, random_game, set_up

MORRIS = set_up("morris", "a1 d1 g4 a4", "b6 d6 f6 d2")
CHAIN = set_up("alquerque", "a1 e1 e2", "b1 c2 a5")
FORCED_CHAIN = set_up("alquerque", "a1 e1 e2", "b1 c2 a5", compulsory_captures=True)
MISSED_JUMP = CHAIN.play(["e2-e3"])
FOX = start("fox-and-geese")


def touch(position, points):
    draft = Draft(position)
    for point in points.split():
        draft = draft.touch(point)
    return draft


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.sampled_from(VARIANTS), st.integers(0, 10_000))
def test_every_move_and_huff_can_be_made_by_touch(variant, seed):
    for position, move in random_game(*variant, seed):
        made = touch(position, " ".join(move.points))
        assert (made.touch(made.held) if isinstance(made, Draft) else made) == move


def test_a_picked_man_can_be_put_down_or_swapped_for_another():
    assert touch(CHAIN, "a1 a1") == Draft(CHAIN)
    assert touch(CHAIN, "a1 e1") == Draft(CHAIN, ("e1",))


def test_a_jumped_man_leaves_at_once():
    mine, theirs = touch(CHAIN, "a1 c1").men()
    assert (mine, theirs) == (CHAIN.game.board.named("c1 e1 e2"), CHAIN.game.board.named("c2 a5"))


def test_a_flying_man_takes_nobody_on_its_way():
    position = set_up("morris", "a1 g4 g7", "d1 b6 c3", flying=True)
    assert touch(position, "a1 g1").men()[1] == position.theirs


def test_a_huff_may_be_claimed_with_a_man_picked_but_not_once_it_has_jumped():
    assert touch(MISSED_JUMP, "a5 a1").name == "xa1"
    position = set_up("alquerque", "a1 b4 d4 e1", "b1 a5").play(["e1-e2"])
    assert touch(position, "a5 c3 a1") is None


@pytest.mark.parametrize(
    ("position", "before", "point", "reason"),
    [
        (start("morris").play(["a1"]), "", "a1", "That point is taken"),
        (MORRIS, "", "g1", "First touch one of your men"),
        (MORRIS, "", "d2", "belongs to the other side"),
        (MORRIS, "", "a1", "hemmed in"),
        (MORRIS, "d1", "d2", "taken. Touch an empty one"),
        (MORRIS, "d1", "d3", "Nobody jumps"),
        (MORRIS, "g4", "c3", "too far"),
        (MORRIS, "g4 g1", "d6", "safe in a mill"),
        (MORRIS, "g4 g1", "a1", "You closed a mill"),
        (CHAIN, "e2", "d3", "No line joins"),
        (CHAIN, "e1", "e3", "over your own men"),
        (CHAIN, "a1", "a3", "nobody to jump over"),
        (CHAIN, "a1", "b1", "the empty point behind it"),
        (CHAIN, "a1 c1", "d1", "only another jump may follow. Touch a marked point, or stop here."),
        (FORCED_CHAIN, "a1 c1", "c1", "only another jump may follow. Touch a marked point."),
        (FORCED_CHAIN, "", "e1", "Another of your men can jump"),
        (FORCED_CHAIN, "a1", "a2", "in this game you must"),
        (MISSED_JUMP, "", "e1", "missed no jump"),
        (FOX, "c3", "e5", "Only the fox may jump"),
        (FOX.play(["a3-a4"]), "", "d5", "First touch the fox"),
        (set_up("alquerque", "a1", "b2").play(["a1-c3"]), "", "c3", "The game is over"),
    ],
)
def test_a_refused_touch_says_why(position, before, point, reason):
    draft = touch(position, before)
    assert draft.touch(point) is None
    assert reason in refusal(draft, point)


@pytest.mark.parametrize(
    ("position", "touched", "words"),
    [
        (start("morris"), "", "White: place a man."),
        (MORRIS, "g4 g1", "White: a mill!"),
        (CHAIN, "a1 c1", "White: jump again, or stop here."),
        (FORCED_CHAIN, "", "White: you must jump."),
        (MISSED_JUMP, "", "Black: a jump was missed!"),
        (FOX, "", "Geese: touch a goose."),
        (start("fox-and-geese", free_start=True), "", "Fox: pick a point"),
    ],
)
def test_the_prompt_says_what_to_do_next(position, touched, words):
    assert prompt(touch(position, touched)).startswith(words)


@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("morris", Outcome(1, Ending.TOO_FEW), "Black wins! White has only two men left."),
        ("alquerque", Outcome(0, Ending.TOO_FEW), "White wins! Black has no men left."),
        ("alquerque", Outcome(0, Ending.BLOCKED), "White wins! Black cannot move."),
        ("fox-and-geese", Outcome(0, Ending.BLOCKED), "The geese win! The fox cannot move."),
        ("fox-and-geese", Outcome(None, Ending.NO_CAPTURES), "A draw: 100 moves each with no capture."),
    ],
)
def test_the_result_names_the_winner_and_the_reason(name, outcome, words):
    assert result(start(name).game, outcome) == words
