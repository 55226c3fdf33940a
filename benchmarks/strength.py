"""Play the computer against random moves, against its middle level, and against a model of a child.

    python -m benchmarks.strength [--games N] [--positions N] [GAME...]

Searches have a fixed budget and games a fixed seed, so every machine gets the same results.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.computer import Level, choose
from glueckhaus_cam.boardgames.game import Move
from glueckhaus_cam.boardgames.position import Position
from glueckhaus_cam.boardgames.search import Search

Player = Callable[[Position, Random], Move]

POSITIONS = 8000  # A move's budget: a small part of what a second allows, so that a run takes minutes.
LEAST_WINS = 19 / 20
CHILD_SLIPS = 1 / 3


def computer(level: Level, positions: int = POSITIONS) -> Player:
    return lambda position, chance: choose(position, level, lambda seen: seen < positions, chance)


def at_random(position: Position, chance: Random) -> Move:
    return chance.choice(position.huffs() or position.moves())


def child(position: Position, chance: Random) -> Move:
    """Looks one move ahead, and plays a third of its moves at random."""
    moves = position.moves() + position.huffs()
    chance.shuffle(moves)
    if chance.random() < CHILD_SLIPS:
        return moves[0]
    return Search(position, lambda seen: seen < POSITIONS).best(moves, deepest=1)


def match(name: str, player: Player, opponent: Player, side: int, games: int) -> Counter[str]:
    """How many games the player won, drew and lost on this side."""
    results: Counter[str] = Counter()
    for seed in range(games):
        position, chance = start(name), Random(seed)
        while not (outcome := position.outcome()):
            position = position.after((player if position.side == side else opponent)(position, chance))
        results[{side: "won", None: "drawn"}.get(outcome.winner, "lost")] += 1
    return results


def both_sides(name: str, label: str, player: Player, opponent: Player, games: int) -> list[Counter[str]]:
    matches = []
    for side, side_name in enumerate(GAMES[name].sides):
        results = match(name, player, opponent, side, games)
        tally = "".join(f"{results[result]:4} {result}" for result in ("won", "drawn", "lost"))
        print(f"{name:14} {label:18} as {side_name:6}{tally}", flush=True)
        matches.append(results)
    return matches


def shortfalls(name: str, games: int, positions: int) -> list[str]:
    hard = computer(Level.HARD, positions)
    against_random = both_sides(name, "hard v. random", hard, at_random, games)
    against_medium = both_sides(name, "hard v. medium", hard, computer(Level.MEDIUM), max(1, games // 4))
    against_easy = both_sides(name, "child v. easy", child, computer(Level.EASY), games)
    targets = {
        "hard wins 19 in 20 against random moves": all(side["won"] >= LEAST_WINS * games for side in against_random),
        "hard beats medium": sum(side["won"] - side["lost"] for side in against_medium) > 0,
        "a child wins most games against easy": all(side["won"] > games / 2 for side in against_easy),
    }
    return [f"{name}: {target}" for target, met in targets.items() if not met]


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the computer's strength in the board games.")
    parser.add_argument("names", nargs="*", default=list(GAMES), metavar="GAME")
    parser.add_argument("--games", type=int, default=20, help="games on each side")
    parser.add_argument("--positions", type=int, default=POSITIONS, help="the hard level's budget for a move")
    arguments = parser.parse_args()
    missed = [line for name in arguments.names for line in shortfalls(name, arguments.games, arguments.positions)]
    print(f"{time.process_time():.0f} s of CPU")
    for line in missed:
        print(f"MISSED {line}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
