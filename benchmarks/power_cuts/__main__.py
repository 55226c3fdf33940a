"""Kill `play`, `setup` and `restore` at random moments. Exits with 1 if anything is lost, doubled or changed."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.power_cuts.cuts import Cuts
from benchmarks.power_cuts.process import BrokenPromiseError

COUNT = click.IntRange(0)


@click.command(help=__doc__)
@click.option("--typed", type=COUNT, default=170, show_default=True, help="Kills of `play` with typed rolls.")
@click.option("--filmed", type=COUNT, default=30, show_default=True, help="Kills of `play` with a camera.")
@click.option("--setups", type=COUNT, default=12, show_default=True, help="Kills of `setup`.")
@click.option("--restores", type=COUNT, default=20, show_default=True, help="Kills of `restore`.")
@click.option("--seed", type=COUNT, default=0, show_default=True)
def main(typed: int, filmed: int, setups: int, restores: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        try:
            cuts = Cuts(Path(folder), seed, stack)
            cuts.calibrate()
            repeat(cuts.setup, setups, "`setup`: the calibration is the old or the new, and whole")
            repeat(cuts.filmed, filmed, "`play` with a camera")
            repeat(cuts.restore, restores, "`restore`: all of the old data or all of the new")
            repeat(cuts.typed, typed, "`play` with typed rolls")
            cuts.play_through()
        except BrokenPromiseError as error:
            raise click.ClickException(str(error)) from error
    replay = cuts.replay
    print(f"{replay.announced:,} rolls were announced. Each is in the log, once.")
    print(f"{replay.unannounced} more were stored in the moment before a kill, and not announced.")
    print(f"{cuts.while_starting} kills came while `play` was starting.")
    print(f"{replay.resumes} starts resumed a game, each with the same board, purses and turn.")
    print(f"{cuts.left_lying} starts found dice on the tray, and none counted them.")
    print(f"Restores that left the old data: {cuts.old_kept}. The new: {cuts.new_kept}.")


def repeat(cut: Callable[[], bool], kills: int, what: str) -> None:
    """A run that ends before its kill is checked too, but does not count."""
    done = 0
    while done < kills:
        done += cut()
    print(f"{done:4} kills of {what}", flush=True)


if __name__ == "__main__":
    main()
