"""The films of the demo: fair throws and the odd cocked die; with the board, also a visitor who forgets coins."""

import itertools
from collections.abc import Iterable, Mapping

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.simulation.board_stage import BoardStage
from glueckhaus_cam.simulation.stage import Film, Stage
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.vision.tray.calibration import Calibration, sketched

FPS = 15
COCKED_EVERY = 7  # Throws.
FORGOTTEN_EVERY = 5
LOOK_SECONDS = 2.0  # Dice lie this long, so that a viewer can compare them with the cue.
ASK_SECONDS = 3.5  # Long enough for the table to say that a die is cocked.
FORGET_SECONDS = 7.0  # The same for a coin that was forgotten.
BARE_SECONDS = 2.0
PLAYERS, RULES, CHANGES = 3, "classroom", {"coins": 5}  # Few coins, so that a winner is seen within minutes.


def demo_frames(throws: int | None, seed: int = 0) -> Film:
    """A film of the tray, with this many throws or endless."""
    stage = Stage(seed, FPS)
    yield from stage.hold(0.5)
    for number in _numbers(throws):
        yield from _throw(stage, number)
        yield from _pick_up(stage)


def demo_calibration() -> Calibration:
    return sketched(CORNERS, _board_stage().layout)


def board_demo_frames(throws: int | None, seed: int = 0) -> Film:
    """The same beside a board. The visitor plays the demo's game, and makes up for a slip once reminded."""
    stage, board = Stage(seed, FPS), _board_stage()
    game = new_game = Game.start(house_rules(RULES, CHANGES), range(PLAYERS))
    yield from board.beside(stage.hold(BARE_SECONDS))
    for number in _numbers(throws):
        if game.over or number == 1:
            yield from _move_coins(board, (game := new_game).board)
            yield from board.hold(1)
        yield from board.beside(_throw(stage, number))
        game, ruling = game.roll([die.face for die in stage.dice.values()])
        if ruling.coins and number % FORGOTTEN_EVERY == FORGOTTEN_EVERY // 2:
            yield from board.hold(FORGET_SECONDS)
        yield from _move_coins(board, game.board)
        yield from board.beside(_pick_up(stage))


def _board_stage() -> BoardStage:
    return BoardStage(seed=8, fps=FPS, degrees=0)


def _numbers(throws: int | None) -> Iterable[int]:
    return itertools.count(1) if throws is None else range(1, throws + 1)


def _throw(stage: Stage, number: int) -> Film:
    first, second = stage.rng.integers(1, 7, 2).tolist()
    cocked = number % COCKED_EVERY == COCKED_EVERY // 2
    yield from stage.throw(first, second, cocked=cocked)
    if cocked:
        yield from stage.hold(ASK_SECONDS)
        yield from stage.reach(take=[1])
        yield from stage.throw(second, first=1)
    yield from stage.hold(LOOK_SECONDS)


def _pick_up(stage: Stage) -> Film:
    yield from stage.reach(take=[0, 1])
    yield from stage.hold(0.3)


def _move_coins(board: BoardStage, wanted: Mapping[int, int]) -> Film:
    for square, coins in board.coins.items():
        if change := wanted.get(square, 0) - len(coins):
            yield from board.reach(square, change)
