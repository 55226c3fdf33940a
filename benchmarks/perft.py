"""Count every sequence of whole turns in each board game, and compare with the reference counts.

    python -m benchmarks.perft

The Morris counts are published ones. The others come from two programs that were written apart from this one.
"""

import sys
import time

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.position import Position

# A game, its options, and its counts from depth 1.
REFERENCE: list[tuple[str, dict[str, bool], list[int]]] = [
    ("morris", {}, [24, 552, 12_144, 255_024, 5_140_800, 99_274_176]),
    ("alquerque", {}, [4, 8, 33, 219, 1_537]),
    ("alquerque", {"compulsory_captures": True}, [4, 5, 6, 12, 29, 109, 541, 2_730]),
    ("fox-and-geese", {}, [10, 54, 860, 4_252, 74_128]),
    ("fox-and-geese", {"diagonals": False}, [6, 18, 188, 634, 7_282]),
]


def perft(position: Position, depth: int) -> int:
    moves = position.moves()
    if depth == 1:
        return len(moves)
    return sum(perft(position.after(move), depth - 1) for move in moves)


def main() -> int:
    wrong = 0
    for name, options, counts in REFERENCE:
        for depth, expected in enumerate(counts, start=1):
            began = time.process_time()
            found = perft(start(name, **options), depth)
            seconds = time.process_time() - began
            wrong += found != expected
            verdict = "ok" if found == expected else f"WRONG, expected {expected:,}"
            print(f"{name} {options or ''} depth {depth}: {found:,} {verdict} ({seconds:.1f} s of CPU)", flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
