from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.position import Ending, Outcome
from tests.boardgames.helpers import names, set_up

WHITE, BLACK = 0, 1


def jumps(position):
    return names(move for move in position.moves() if move.captured)


def test_each_side_has_the_two_middle_points_on_its_right():
    position = start("alquerque")
    assert [name for name in position.men(WHITE) if name[1] == "3"] == ["d3", "e3"]
    assert [name for name in position.men(BLACK) if name[1] == "3"] == ["a3", "b3"]


def test_men_step_in_any_direction_but_only_along_lines():
    assert len(set_up("alquerque", "c3", "a5").moves()) == 8
    assert names(set_up("alquerque", "c2", "a5").moves()) == {"c2-c1", "c2-c3", "c2-b2", "c2-d2"}


def test_a_chain_of_jumps_may_turn_and_may_stop_anywhere():
    position = set_up("alquerque", "a1", "b1 c2 d4 a5")
    assert jumps(position) == {"a1-c1", "a1-c1-c3", "a1-c1-c3-e5"}
    assert position.play(["a1-c1-c3"]).men(BLACK) == ["a5", "d4"]


def test_a_chain_may_end_where_it_began_and_jumps_no_man_twice():
    position = set_up("alquerque", "a1", "b1 c2 b2 e5")
    after = position.play(["a1-c1-c3-a1"])
    assert (after.men(WHITE), after.men(BLACK)) == (["a1"], ["e5"])
    assert max(move.captured.bit_count() for move in position.moves()) == 3


def test_a_man_that_stepped_instead_of_jumping_is_huffed_where_it_now_stands():
    position = set_up("alquerque", "a1 e1", "b2 e5").play(["a1-a2"])
    assert names(position.huffs()) == {"xa2"}
    assert not any(move.is_huff for move in position.moves())


def test_one_of_several_idle_men_is_huffed_and_then_the_huffer_moves():
    position = set_up("alquerque", "a1 c1 e5", "b2 a5").play(["e5-e4"])
    assert names(position.huffs()) == {"xa1", "xc1"}
    huffed = position.play(["xc1"])
    assert (huffed.side, huffed.huffs(), huffed.men(WHITE)) == (BLACK, [], ["a1", "e4"])


def test_a_man_that_stops_with_a_jump_open_may_be_huffed():
    position = set_up("alquerque", "a1 e1", "b1 c2 a5")
    assert names(position.play(["a1-c1"]).huffs()) == {"xc1"}
    assert position.play(["a1-c1-c3"]).huffs() == []


def test_any_finished_capture_is_safe_though_a_longer_one_was_open():
    assert set_up("alquerque", "a1 e5", "b1 c2 d5 a4").play(["e5-c5"]).huffs() == []


def test_a_huff_that_is_not_claimed_lapses():
    assert set_up("alquerque", "a1 e1", "b2 e5").play(["a1-a2", "e5-e4"]).huffs() == []


def test_compulsory_captures_must_be_made_and_finished():
    position = set_up("alquerque", "a1 e1", "b1 c2 a5", compulsory_captures=True)
    assert names(position.moves()) == {"a1-c1-c3"}


def test_taking_the_last_man_wins():
    assert set_up("alquerque", "a1", "b2").play(["a1-c3"]).outcome() == Outcome(WHITE, Ending.TOO_FEW)


def test_huffing_the_last_man_wins():
    over = set_up("alquerque", "a1", "b2").play(["a1-a2", "xa2"])
    assert (over.outcome(), over.moves()) == (Outcome(BLACK, Ending.TOO_FEW), [])


def test_a_side_that_can_neither_step_nor_jump_loses():
    assert set_up("alquerque", "a1", "a2 a3 b1 c1 b2 c3").outcome() == Outcome(BLACK, Ending.BLOCKED)
    assert names(set_up("alquerque", "a1", "a2 a3 b1 c1 b2").moves()) == {"a1-c3"}


def test_a_blocked_side_may_huff_its_way_out():
    blocked = set_up("alquerque", "a1 a4 b2 c2 b3", "a2").play(["b3-a3"])  # The man on a1 could have jumped.
    assert (blocked.outcome(), blocked.moves()) == (None, [])
    assert names(blocked.play(["xa1"]).moves()) == {"a2-a1"}
