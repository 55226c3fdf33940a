from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.morris import MILLS
from glueckhaus_cam.boardgames.position import Ending, Outcome
from tests.boardgames.helpers import names, set_up

WHITE, BLACK = 0, 1


def removals(position, move):
    return {name.partition("x")[2] for name in names(position.moves()) if name.partition("x")[0] == move}


def test_there_are_sixteen_mills():
    assert len(MILLS) == 16


def test_a_mill_takes_one_enemy_man_of_the_players_choice():
    position = start("morris").play(["a1", "a7", "d1", "d7"])
    assert removals(position, "g1") == {"a7", "d7"}
    assert position.play(["g1xd7"]).men(BLACK) == ["a7"]


def test_three_off_a_drawn_line_are_no_mill():
    assert removals(set_up("morris", "a1 b2", "g7 f6", turn=4), "c3") == {""}
    assert removals(set_up("morris", "d2 d3", "g7 f6", turn=4), "d5") == {""}


def test_a_double_mill_takes_only_one_man():
    position = set_up("morris", "d1 g1 a4 a7", "b2 d6 f4 e5", turn=8)
    assert removals(position, "a1") == {"b2", "d6", "f4", "e5"}
    assert len(position.play(["a1xb2"]).men(BLACK)) == 3


def test_a_man_in_a_mill_is_safe_unless_no_other_is_left():
    assert removals(set_up("morris", "a1 d1 g4", "b6 d6 f6 c3"), "g4-g1") == {"c3"}
    assert removals(set_up("morris", "a1 d1 g4", "b6 d6 f6"), "g4-g1") == {"b6", "d6", "f6"}


def test_a_man_cannot_make_a_mill_with_the_point_that_it_leaves():
    assert removals(set_up("morris", "a1 d1 c5", "b6 d6 e3"), "d1-g1") == {""}


def test_a_mill_may_be_opened_and_closed_again():
    opened = set_up("morris", "a1 d1 g1", "b6 d6 e3 c5").play(["d1-d2", "e3-e4"])
    assert removals(opened, "d2-d1") == {"b6", "d6", "e4", "c5"}


def test_men_slide_only_once_all_are_placed():
    assert not any("-" in name for name in names(set_up("morris", "a1 b2 c3", "g7 f6 e5", turn=17).moves()))
    assert names(set_up("morris", "a1 b2 c3", "g7 f6 e5", turn=18).moves()) == {
        *("a1-a4", "a1-d1", "b2-b4", "b2-d2", "c3-c4", "c3-d3")
    }


def test_flying_is_an_option_and_only_for_three_men():
    assert "a1-g4" not in names(set_up("morris", "a1 b2 c3", "g7 f6 e5").moves())
    assert len(set_up("morris", "a1 b2 c3", "g7 f6 e5", flying=True).moves()) == 3 * 18
    assert "a1-g4" not in names(set_up("morris", "a1 b2 c3 d5", "g7 f6 e5", flying=True).moves())


def test_a_side_loses_at_two_men():
    over = set_up("morris", "a1 d1 g4", "b6 d6 e3").play(["g4-g1xe3"])
    assert (over.outcome(), over.moves()) == (Outcome(WHITE, Ending.TOO_FEW), [])


def test_unplaced_men_count_towards_the_three():
    assert set_up("morris", "a1 d1 g1", "b6 d6", turn=17).outcome() is None
    assert set_up("morris", "a1 d1 g1", "b6", turn=17).outcome() == Outcome(WHITE, Ending.TOO_FEW)


def test_a_side_that_cannot_move_loses_but_only_on_its_turn():
    corners, sides = "a1 g1 a7 g7", "d1 a4 g4 d7"
    assert set_up("morris", corners, sides).outcome() == Outcome(BLACK, Ending.BLOCKED)
    assert set_up("morris", corners, sides, turn=19).outcome() is None
