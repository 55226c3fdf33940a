"""python -m benchmarks.board [--boards 50] [--changes 50] [--games 8]"""

from collections import Counter

import click
import cv2

from benchmarks.board.changes import try_changes
from benchmarks.board.games import play
from benchmarks.board.setups import BoardSetup, is_right
from glueckhaus_cam.simulation.board_stage import BoardStage

FIRST_SEED = 100  # The tests use the seeds below it.


@click.command()
@click.option("--boards", default=50, help="Boards to set up by their LEDs, each in its own style and turn.")
@click.option("--changes", default=50, help="Boards to find from other heights, each with a coin in its bare picture.")
@click.option("--games", default=8, help="Games with purses, each on its own board.")
@click.option("--throws", default=25, help="In each game.")
def main(boards: int, changes: int, games: int, throws: int) -> None:
    cv2.setNumThreads(1)
    outcomes: Counter[str] = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + boards):
        setup = BoardSetup(stage := BoardStage(seed))
        layout = setup.run()
        outcomes[outcome := "refused" if layout is None else "right" if is_right(layout, stage) else "wrong"] += 1
        if outcome != "right":
            click.echo(f"Board {seed}: {outcome}. {' '.join(problem.text for problem in setup.dialogue.problems)}")
    click.echo(f"Setups: {dict(outcomes)}")
    changed = sum((try_changes(seed) for seed in range(FIRST_SEED, FIRST_SEED + changes)), Counter[str]())
    click.echo(f"Changes: {dict(changed)}")
    tally: Counter[str] = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        tally.update(play(seed, throws))
    click.echo(f"Games: { {name: int(count) for name, count in tally.items()} }")


if __name__ == "__main__":
    main()
