from glueckhaus_cam.rules.school_class import plan_class
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.commands import Correct, NewGame, ShowChart, StartGame, Undo
from glueckhaus_cam.table.controller import WINNER_SECONDS
from tests.table.helpers import open_table

CLASS = StartGame(["Lions", "Owls"], "classroom", plan_class(3, 1).house_rules({}), children=3)


def test_each_child_is_called_and_a_tie_is_thrown_off_through_a_restart(tmp_path):
    with open_table(tmp_path, CLASS, live=False) as bench:
        calls = [bench.said[-1], *(bench.enter((2, 2))["say"] for _ in range(4))]
    assert [call.partition("Next to throw: ")[2] for call in calls[:4]] == [
        "Lions. Child number one.",
        "Owls. Child number one.",
        "Lions. Child number two.",
        "Owls. Child number one.",
    ]
    assert Line.THROW_OFF in calls[4]
    with open_table(tmp_path, live=False) as bench:
        first = bench.enter((3, 4))
        assert (first["action"], first["lit"], first["say"].split()[0]) == ("throw-off", [], "Seven.")
        bench.enter((6, 6))
        bench.wait(2 * WINNER_SECONDS)
        assert (bench.state["winners"], bench.state["board"]) == (["Owls"], {"7": 2})


def test_the_chart_holds_the_rolls_that_stand_in_this_game_alone(tmp_path):
    with open_table(tmp_path) as bench:
        bench.enter((6, 6))
        bench.do(CLASS)
        bench.enter((4, 5), (3, 4), (1, 2))
        for command in (Undo(), Correct((3, 6)), ShowChart(True)):
            bench.do(command)
        assert (bench.state["totals"], bench.state["chart"]) == ({"9": 2}, True)
        bench.do(NewGame())
        assert (bench.state["totals"], bench.state["chart"], bench.state["child"]) == ({}, False, 1)
