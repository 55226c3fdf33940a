from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.position import Ending, Outcome
from tests.boardgames.helpers import names, set_up

GEESE, FOX = 0, 1
FOX_TO_MOVE = 1
BYSTANDERS = "c7 d7 e7 g5"


def test_thirteen_geese_move_first_and_the_fox_starts_on_the_centre():
    position = start("fox-and-geese")
    assert (len(position.men(GEESE)), position.men(FOX), position.side) == (13, ["d4"], GEESE)


def test_with_a_free_start_the_fox_picks_any_empty_point_before_the_geese_move():
    position = start("fox-and-geese", free_start=True)
    assert (position.side, len(position.moves())) == (FOX, 20)
    placed = position.play(["c7"])
    assert (placed.men(FOX), placed.side) == (["c7"], GEESE)


def test_geese_step_backwards_too_but_never_jump():
    moves = names(set_up("fox-and-geese", f"d4 {BYSTANDERS}", "d5").moves())
    assert {"d4-d3", "d4-c3"} <= moves
    assert "d4-d6" not in moves


def test_the_fox_may_jump_on_or_stop_or_not_jump_and_is_never_huffed():
    position = set_up("fox-and-geese", f"d2 d4 a3 {BYSTANDERS}", "d1", turn=FOX_TO_MOVE)
    assert names(position.moves()) == {"d1-c1", "d1-e1", "d1-d3", "d1-d3-d5"}
    assert [position.after(move).huffs() for move in position.moves()] == [[]] * 4


def test_the_geese_win_when_the_fox_can_neither_step_nor_jump():
    over = set_up("fox-and-geese", "d1 e1 c2 c3 d2 f3", "c1").play(["f3-e3"])
    assert over.outcome() == Outcome(GEESE, Ending.BLOCKED)


def test_a_surrounded_fox_with_a_jump_plays_on():
    assert names(set_up("fox-and-geese", "d1 e1 c2 c3 d2", "c1", turn=FOX_TO_MOVE).moves()) == {"c1-e3"}


def test_without_diagonals_fewer_geese_trap_the_fox():
    geese = "d1 e1 c2 c3 g5"
    assert set_up("fox-and-geese", geese, "c1", turn=FOX_TO_MOVE).outcome() is None
    assert set_up("fox-and-geese", geese, "c1", turn=FOX_TO_MOVE, diagonals=False).outcome().winner == GEESE


def test_the_fox_wins_at_four_geese_and_not_at_five():
    position = set_up("fox-and-geese", f"d2 d4 {BYSTANDERS}", "d1", turn=FOX_TO_MOVE)
    assert position.play(["d1-d3"]).outcome() is None
    assert position.play(["d1-d3-d5"]).outcome() == Outcome(FOX, Ending.TOO_FEW)


def test_the_fox_wins_when_the_geese_cannot_move():
    everywhere_else = " ".join(set(start("fox-and-geese").game.board.points) - {"d4"})
    assert set_up("fox-and-geese", everywhere_else, "d4").outcome() == Outcome(FOX, Ending.BLOCKED)
