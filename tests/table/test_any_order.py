"""Whatever two phones, three buttons, the camera and the clock do, in whatever order, and through restarts."""

import json
import random
import sqlite3
from contextlib import ExitStack, closing

import pytest

from glueckhaus_cam.camera.messages import BoardSighting
from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.rules.school_class import plan_class
from glueckhaus_cam.settings.saved_rules import save_rules
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.buttons import AGAIN, UNDO
from glueckhaus_cam.table.snapshot import Snapshot
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table

NAMES = ["A", "B", "C"]
MAKES_COINS = {"set-board", "join", "leave"}  # Beside a new game, an undo, and a slip that no purse explains.


def every_command(chance, question):
    """Each with its weight."""
    faces = (chance.randint(1, 6), chance.randint(1, 6))
    name, other = chance.sample(NAMES, 2)
    rules = chance.choice(["classroom", "open-table", "open-table", "handout"])
    changes = {"coins": chance.randint(3, 6), "four": chance.choice(["house", "square", "again"])}
    changes |= {"equal_turns": chance.random() < 0.5, "end_after_rolls": chance.choice([0, 6])}
    return [
        (commands.StartGame(NAMES[: chance.randint(2, 3)], rules, changes), 3),
        (commands.StartGame(NAMES, "classroom", plan_class(3, 1, 3).house_rules({}), children=3), 1),
        (commands.StartGame(), 0.5),
        (commands.ChangeRules(rules, changes), 1),
        (commands.EndGame(), 1),
        (commands.NewGame(), 1),
        (commands.Join(name), 1),
        (commands.Leave(name), 1),
        (commands.Reseat(chance.sample(NAMES, 3)), 1),
        (commands.GiveTurn(name), 2),
        (commands.Lend(name, other, 1, gift=chance.random() < 0.5), 2),
        (commands.SetCoins({9: chance.randint(0, 2)}, {name: chance.randint(0, 3)}), 2),
        (commands.EnterRoll(faces), 4),
        (commands.Undo(), 8),
        (commands.UndoSlip(), 4),
        (commands.Correct(faces, chance.choice([None, name])), 3),
        (commands.Confirm(question, chance.choice([None, faces])), 2),
        (commands.Dismiss(question), 1),
        (commands.Pause(chance.random() < 0.2), 4),
        (commands.LockButtons(chance.random() < 0.2), 1),
        (commands.ShowChart(True), 0.3),
        (commands.SetVoice(chance.choice(["voice", "voice", "chime"])), 0.3),
        (commands.ReportHealth("camera", chance.choice([None, None, None, "No camera."])), 1),
        (commands.ShowSetup((Line.CLEAR_BOARD,)), 0.3),
        (commands.Recalibrate(), 0.3),
        (commands.StopSetup(), 2),
        (commands.SayAgain(), 0.5),
        (commands.Introduce(), 0.3),
        (commands.ReadNames(), 0.3),
        (commands.ShutDown(), 0.1),
        (commands.Stop(), 0.1),
    ]


def coins_in(game):
    return sum(game.board.values()) + sum(game.purses.values()) + game.house


class Day:
    def __init__(self, data, seed, stack):
        self.data, self.chance, self.stack, self.live = data, random.Random(seed), stack, seed % 4 != 3
        self.lines, self.wood, self.bench = [], {}, None
        self.sent = []  # What the phones have sent, or hold back: each command with its id and revision.
        self.steps = []  # The game and the next rules before each step that has not been undone.
        self.row, self.stored, self.undone = 0, None, set()
        save_rules(data, "Ours", house_rules("open-table", {"coins": 4}))
        self.restart()

    def restart(self):
        now = self.bench.now if self.bench else 0
        self.lines += self.bench.lines if self.bench else []
        self.stack.close()
        self.bench = self.stack.enter_context(open_table(self.data, live=self.live))
        self.bench.now = now

    def tap(self):
        """A phone sends a command. Now and then it is held back, and sent only as a retry."""
        question = self.bench.state["question"]
        [command] = self.chance.choices(
            *zip(*every_command(self.chance, question["id"] if question else 0), strict=True)
        )
        self.sent.append((command, f"tap {len(self.sent)}", self.bench.state["revision"]))
        if self.chance.random() < 0.85:
            self.deliver(*self.sent[-1])

    def retry(self):
        if self.sent:
            self.deliver(*self.chance.choice(self.sent[-6:]))

    def other_phone(self):
        if self.sent:
            command, id, seen = self.sent[-1]
            self.deliver(command, f"{id}, other phone", seen)

    def deliver(self, command, id, seen):
        revision = self.bench.state["revision"]
        too_late = seen != revision and not isinstance(command, commands.AnyTimeCommand)
        answer = self.bench.table.submit(command, id, seen)
        states = []
        answer.add_done_callback(lambda _: states.append(self.bench.table.state))
        self.bench.table.step()
        refusal = answer.exception(0)
        assert refusal is None or isinstance(refusal, BadInputError)
        if too_late:
            assert isinstance(refusal, commands.StaleCommandError) and states[0].revision == revision
        elif isinstance(command, commands.AnyTimeCommand):
            assert refusal is None or isinstance(refusal, commands.AlreadyDoneError)

    def throw(self):
        self.bench.throw(self.chance.randint(1, 6), self.chance.randint(1, 6), after=self.chance.choice([1, 3, 8, 8]))

    def doubt(self):
        self.bench.doubt(self.chance.choice([Reason.UNCERTAIN] * 6 + list(Reason)), 2, self.chance.randint(1, 6))

    def move_coins(self):
        """Visitors do as they were told, or forget, or put a coin astray. A hand hides a square."""
        if self.chance.random() < 0.6:
            self.wood = dict(self.bench.table.state.game.board)
        if self.chance.random() < 0.3:
            self.wood[self.chance.choice([5, 6, 8, 9])] = self.chance.randint(0, 1)
        hidden = self.chance.choice(SQUARES)
        for _ in range(2):
            self.bench.now += 3
            coins = {square: self.wood.get(square, 0) for square in SQUARES if square != hidden}
            self.bench.table.see(BoardSighting(SQUARES, coins, self.bench.now))
            self.bench.table.step()

    def press(self):
        self.bench.push(self.chance.choice([1, 1, 2, 2, 3]), self.chance.choice([Gesture.PRESS] * 6 + [Gesture.HOLD]))

    def wait(self):
        self.bench.devices.speaker.speaking = self.chance.random() < 0.3
        self.bench.wait(self.chance.choice([4, 20, 400]))

    def answer(self):
        """An open question can always be answered: on a phone, and if it was put aloud, by the buttons."""
        state = self.bench.table.state
        if state.question is None:
            return
        by_buttons = state.question.cue and not state.buttons_locked and state.topic.name not in ("MENU", "SETUP")
        if not (by_buttons and self.chance.random() < 0.7):
            assert self.bench.do(commands.Confirm(state.question.id, (2, 3))).roll["faces"] == [2, 3]
        elif self.chance.random() < 0.3:
            self.bench.push(UNDO)
        else:
            self.bench.push(AGAIN)
            if self.bench.table.state.question == state.question:
                self.bench.push(AGAIN)
            assert self.bench.table.state.revision > state.revision
        assert self.bench.table.state.question != state.question

    def act(self):
        actions = {self.tap: 14, self.retry: 2, self.other_phone: 2, self.throw: 8, self.doubt: 2, self.answer: 4}
        actions |= {self.move_coins: 7, self.press: 3, self.wait: 1, self.restart: 0.5}
        self.chance.choices(list(actions), list(actions.values()))[0]()
        if self.bench.table.stopped:
            self.restart()

    def check(self):
        """The table shows what the log's last row holds, and each new row follows from the one before."""
        with closing(sqlite3.connect(self.data / "log.sqlite")) as log:
            query = "SELECT id, kind, detail, player, ruling, state FROM entries WHERE id > ? AND state IS NOT NULL"
            for row, kind, detail, player, ruling, state in log.execute(query, (self.row,)).fetchall():
                self.row = row
                was, self.stored = self.stored, Snapshot.from_json(json.loads(state))
                if was:
                    self.check_row(kind, detail or "", player, json.loads(ruling or "{}"), was, self.stored)
        state = self.bench.table.state
        assert (state.game, state.revision) == (self.stored.game, self.stored.revision)
        assert json.loads(json.dumps(self.bench.state)) == self.bench.state
        assert (
            state.game.over or state.game.waiting or state.game.rules.walk_up or state.game.turn in state.game.playing
        )
        assert not (state.ready and state.question and state.question.cue)

    def check_row(self, kind, detail, player, ruling, was, now):
        if now.undos_left < was.undos_left:
            assert (now.game, now.choice, now.slips) == self.steps.pop()
            self.undone.add(was.previous.what if was.previous else "roll")
            return
        if now.revision == was.revision:
            assert now.game == was.game
            return
        by_itself = kind == "start" and (now.previous is None or now.previous.before.revision != was.revision)
        if not (by_itself or kind == "correction" or (kind == "slip" and now.game.rules.walk_up)):
            self.steps.append((was.game, was.choice, was.slips))
        if kind in ("start", "correction") or detail in MAKES_COINS or now.game.rules.walk_up:
            return
        if detail == "slip-undone":
            assert coins_in(now.game) - coins_in(was.game) == (0 if was.slips[-1].player else was.slips[-1].coins)
            return
        assert coins_in(was.game) - coins_in(now.game) == (ruling["coins"] if kind == "slip" and not player else 0)
        if kind in ("roll", "slip") and player:
            assert abs(now.game.purses[player] - was.game.purses[player]) == abs(ruling["coins"])


def standing_by(lines):
    rolls = {}
    for line in lines:
        if line["event"] in ("roll", "correction"):
            rolls[line["id"]] = tuple(line["faces"])
        elif line["event"] == "undo":
            del rolls[line["id"]]
    return list(rolls.values())


def test_every_kind_of_command_is_sent():
    kinds = {kind for kind in vars(commands).values() if isinstance(kind, type) and issubclass(kind, commands.Command)}
    sent = {type(command) for command, _ in every_command(random.Random(0), 0)}
    assert kinds - sent == {commands.Command, commands.AnyTimeCommand}


@pytest.mark.parametrize("seed", range(4))
def test_the_table_its_log_and_all_who_use_it_agree_about_the_game(tmp_path, caplog, seed):
    with ExitStack() as stack:
        day = Day(tmp_path, seed, stack)
        for _ in range(400):
            day.act()
            day.check()
        assert day.bench.logged() == standing_by(day.lines + day.bench.lines) != []
        assert len(day.undone) >= 3 and caplog.text == ""
