"""How long a game will take, estimated by playing it many times."""

import functools
import random
import statistics
from dataclasses import dataclass

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import HouseRules

SECONDS_A_ROLL = 8  # A guess at visitors' pace: pick up, throw, listen, move a coin.
LONGEST_ROLLS = 3 * 3600 // SECONDS_A_ROLL  # Past three hours, the number no longer matters.
MOST_GAMES = 201
MOST_ROLLS = 10_000  # In all, so that a form on a Pi does not wait long for its answer.


@dataclass(frozen=True)
class Estimate:
    """The median length. None means more than three hours, or no end at all."""

    rolls: int | None
    minutes: int | None


@functools.lru_cache(maxsize=256)
def estimate(rules: HouseRules, players: int) -> Estimate:
    start = Game.start(rules, range(players))
    if rules.walk_up:
        return Estimate(None, None)
    dice = random.Random(0)
    lengths: list[int] = []
    while len(lengths) < MOST_GAMES and sum(lengths) < MOST_ROLLS:
        lengths.append(_length(start, dice))
    rolls = statistics.median_low(lengths)
    if rolls >= LONGEST_ROLLS:
        return Estimate(None, None)
    return Estimate(rolls, max(1, round(rolls * SECONDS_A_ROLL / 60)))


def _length(game: Game, dice: random.Random) -> int:
    while not game.over and game.rolls < LONGEST_ROLLS:
        game, _ = game.roll((dice.randint(1, 6), dice.randint(1, 6)), SECONDS_A_ROLL)
    return game.rolls
