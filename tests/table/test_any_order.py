"""Whatever staff, children and the clock do, in whatever order, the table and its log agree."""

import contextlib
import json
import random

import pytest

from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.saved_game import SavedGame
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table

NAMES = ["A", "B", "C", "D"]


def act(bench, chance):
    faces = (chance.randint(1, 6), chance.randint(1, 6))
    name, other = chance.sample(NAMES, 2)
    rules = chance.choice(["classroom", "open-table", "handout"])
    changes = {"coins": chance.randint(2, 4), "four": chance.choice(["house", "square"]), "pot": chance.choice([0, 5])}
    changes |= {"equal_turns": chance.random() < 0.5, "end_after_rolls": chance.choice([0, 4])}
    roll = bench.state["undo"] or 0
    command = chance.choice(
        [
            commands.StartGame([name, other], rules, changes),
            commands.ChangeRules(rules, changes),
            commands.EndGame(),
            commands.UndoGame(),
            commands.NewGame(),
            commands.Pause(False),
            commands.Join(name),
            commands.Leave(name),
            commands.GiveTurn(name),
            commands.Lend(name, other, 1),
            commands.SetCoins({9: 2}, {name: chance.randint(0, 1)}),
            commands.Undo(roll),
            commands.Correct(roll, faces),
            commands.EnterRoll(faces),
        ]
    )
    actions = {
        lambda: bench.do(command): 8,
        lambda: bench.throw(*faces, after=chance.choice([1, 5, 5])): 8,
        lambda: bench.doubt(chance.choice(list(Reason)), *faces): 1,
        lambda: bench.push(chance.randint(1, 3), chance.choice([Gesture.PRESS] * 5 + [Gesture.HOLD])): 4,
        lambda: setattr(bench.devices.speaker, "speaking", chance.random() < 0.5): 1,
        lambda: bench.wait(chance.choice([20, 400])): 1,
    }
    chance.choices(list(actions), list(actions.values()))[0]()


def standing_by(lines):
    rolls = {}
    for line in lines:
        if line["event"] in ("roll", "correction"):
            rolls[line["id"]] = tuple(line["faces"])
        elif line["event"] == "undo":
            del rolls[line["id"]]
    return list(rolls.values())


@pytest.mark.parametrize("seed", range(2))
def test_the_log_holds_the_game_and_every_roll_that_was_announced(tmp_path, caplog, seed):
    chance = random.Random(seed)
    with open_table(tmp_path) as bench:
        for _ in range(300):
            with contextlib.suppress(BadInputError):
                act(bench, chance)
            assert SavedGame.from_json(bench.logbook.state()).game == bench.table.state.game
            assert json.loads(json.dumps(bench.state)) == bench.state
        assert bench.logged() == standing_by(bench.lines) != []
        assert caplog.text == ""
