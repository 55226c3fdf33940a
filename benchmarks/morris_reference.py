"""Play random games of Morris here and in open_spiel at once, and compare every list of moves and every result.

    pip install "open_spiel>=2"
    python -m benchmarks.morris_reference [--games N]

open_spiel always flies at three men, so flying is on. It makes a removal a separate action, so its actions are joined
into whole turns. Its only draw comes at 200 turns, so a game ends at the first draw by either side's rule.
"""

import argparse
import re
import sys
from collections import Counter
from random import Random
from typing import Any

import pyspiel

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.morris import BOARD

# open_spiel numbers the points in reading order, from the top left.
POINTS = sorted(BOARD.points, key=lambda name: (-int(name[1]), name[0]))
THEIR_LAST_TURN = 200


def points_of(state: Any, action: int) -> list[str]:
    return [POINTS[int(number)] for number in re.findall(r"\d+", state.action_to_string(action))]


def whole_turns(state: Any) -> dict[str, Any]:
    """The state after each of open_spiel's turns, under our name for that move."""
    turns = {}
    for action in state.legal_actions():
        name, child = "-".join(points_of(state, action)), state.child(action)
        if child.current_player() != state.current_player():
            turns[name] = child
            continue
        for removal in child.legal_actions():
            turns[f"{name}x{points_of(child, removal)[0]}"] = child.child(removal)
    return turns


def compare_game(seed: int) -> tuple[str, int]:
    """How one game ended, or where the engines differ; and the number of turns compared."""
    position, state, chance = (
        start("morris", flying=True),
        pyspiel.load_game("nine_mens_morris").new_initial_state(),
        Random(seed),
    )
    while not (outcome := position.outcome()) and not state.is_terminal():
        theirs = whole_turns(state)
        if difference := set(theirs) ^ {move.name for move in position.moves()}:
            return f"DIFFERENT moves in game {seed}: {sorted(difference)}\n{state}", position.turn
        # The path is drawn first. Otherwise a mill counts once for each removal, and few games stay crowded.
        path = chance.choice(sorted({move.path for move in position.moves()}))
        move = chance.choice([move for move in position.moves() if move.path == path])
        position, state = position.after(move), theirs[move.name]
    if outcome and outcome.winner is not None and state.returns()[outcome.winner] > 0:
        return f"same winner ({outcome.ending})", position.turn
    if not any(state.returns()):
        if position.turn >= THEIR_LAST_TURN:
            return "open_spiel's draw at 200 turns", position.turn
        if outcome and outcome.winner is None:
            return f"our draw ({outcome.ending})", position.turn
    return f"DIFFERENT result in game {seed}: {outcome} and {state.returns()}\n{state}", position.turn


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare Morris with open_spiel on random games.")
    parser.add_argument("--games", type=int, default=1000)
    games = [compare_game(seed) for seed in range(parser.parse_args().games)]
    for ending, count in Counter(ending for ending, _ in games).most_common():
        print(f"{count:5} {ending}")
    print(f"{sum(turns for _, turns in games):,} turns compared")
    return 1 if any(ending.startswith("DIFFERENT") for ending, _ in games) else 0


if __name__ == "__main__":
    sys.exit(main())
