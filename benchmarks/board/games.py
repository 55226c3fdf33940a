"""Plays a game with purses on a rendered board, with visitors who slip. The real table and board watcher follow it."""

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.camera.messages import BoardSighting, Sighting
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.rules.board import KING, PIG, WEDDING
from glueckhaus_cam.rules.slips import Slip
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.simulation.board_stage import BoardStage
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.table.events import BoardEvent, TableEvent
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.coins.board_tracker import BoardCutter, bare_jpeg
from glueckhaus_cam.vision.coins.board_watcher import BoardWatcher
from glueckhaus_cam.vision.coins.finder import CoinFinder
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.events import Throw

FPS = 5
PLAYERS, STAKE = ("Lions", "Dragons", "Owls"), 40
SLIP_SHARE = 0.3
PATIENCE_SECONDS = 7  # After a slip, before the next throw.


class SloppyGame:
    """Half the visitors who are reminded put their slip right."""

    def __init__(self, seed: int, table: Table, events: list[TableEvent]) -> None:
        self.tally: Counter[str] = Counter()
        self._table, self._events = table, events
        self._stage, self._rng, self._frames = BoardStage(seed, FPS), np.random.default_rng([seed, 1]), 0
        layout = self._stage.layout
        bare = bare_jpeg([BoardCutter(layout.squares, layout.coin_px).cut(self._stage.frame())])
        self._watcher = BoardWatcher(dataclasses.replace(layout, bare=bare), CoinFinder(), WEDDING)
        self._unclaimed: list[Slip] = []  # Those whose coins, the table said, no purse accounts for.
        self._show(self._stage.reach(WEDDING, len(PLAYERS)))
        self._show(self._stage.hold(3))

    def throw(self) -> None:
        before = {square: len(coins) for square, coins in self._stage.coins.items()}
        dice = tuple(Die(int(face), 0, 0, 40, 1) for face in self._rng.integers(1, 7, 2))
        self._table.see(Sighting(Throw(dice, delay=0), self._frames, self._frames / FPS, None, 0))
        self._table.step()
        state = self._table.state.as_json()
        roll, total = state["roll"], state["roll"]["total"]
        slip = self._table.state.wood and self._table.state.wood.slip
        if slip and slip.player is None and not any(slip is known for known in self._unclaimed):
            self._unclaimed.append(slip)
        counted = sum(state["purses"].values()) + sum(state["board"].values()) + sum(s.coins for s in self._unclaimed)
        self.tally.update(throws=1, totals_wrong=counted != STAKE * len(PLAYERS))
        if total in (PIG, KING):
            due = {square: -coins for square, coins in before.items() if coins and (total == KING or square != WEDDING)}
        else:
            due = {total: -before[total] if before[total] and total != WEDDING else 1} if total in before else {}
            self.tally.update(calls_wrong=bool(due) and (roll["action"] == "pay") != (due[total] > 0))
        self._stage.lit = roll["lit"]
        self._play(due)

    def _play(self, due: dict[int, int]) -> None:
        self._events.clear()
        self._show(self._stage.hold(1))
        done = self._slip(due) if due and self._rng.random() < SLIP_SHARE else due
        self._move(done)
        self._show(self._stage.hold(2 if done == due and self._rng.random() < 0.7 else PATIENCE_SECONDS))
        reminded = any(isinstance(event, BoardEvent) for event in self._events)
        self.tally.update({"slips": 1, "reminded": reminded} if done != due else {"needless": int(reminded)})
        if reminded and self._rng.random() < 0.5:
            self._move({square: due.get(square, 0) - done.get(square, 0) for square in {*due, *done}})
            self._show(self._stage.hold(1))

    def _slip(self, due: dict[int, int]) -> dict[int, int]:
        """The move is forgotten, a coin goes on the wrong square, or another is pocketed."""
        others = [square for square in self._stage.coins if square not in (*due, PIG, WEDDING, KING)]
        full = [square for square in others if self._stage.coins[square]]
        bare = [square for square in others if square not in full]
        slips: list[dict[int, int]] = [{}]
        slips += [{int(self._rng.choice(bare)): 1}] if bare and list(due.values()) == [1] else []
        slips += [due | {int(self._rng.choice(full)): -1}] if full else []
        return slips[self._rng.integers(len(slips))]

    def _move(self, move: dict[int, int]) -> None:
        for square, coins in move.items():
            if coins:
                self._show(self._stage.reach(square, coins, linger=0.4))

    def _show(self, film: Iterable[Frame]) -> None:
        for frame in film:
            self._frames += 1
            self._watcher.see(frame, self._frames / FPS)
            self._table.see(BoardSighting(tuple(self._stage.squares), self._watcher.coins, self._frames / FPS))
            self._table.step()


def play(seed: int, throws: int) -> Counter[str]:
    events: list[TableEvent] = []
    with tempfile.TemporaryDirectory() as data, Logbook(Path(data)) as logbook:
        table = Table(Path(data), Settings(), logbook, fake_devices(), report=lambda event, _: events.append(event))
        table.open(StartGame(PLAYERS, "classroom", {"coins": STAKE}))
        game = SloppyGame(seed, table, events)
        for _ in range(throws):
            game.throw()
    return game.tally
