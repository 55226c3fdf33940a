"""Eight hours and 3,000 rendered throws through camera loop, reader, table, log, voice and pages. Needs Linux.

Exits with 1 if a wrong roll is announced, if the log differs from what was thrown, or if anything leaks.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
import cv2

from benchmarks.fair_day.day import CAMERA_FAULTS, Day
from benchmarks.fair_day.gauges import Gauges, grow_the_table_of_names, keep_no_freed_buffers
from benchmarks.fair_day.table import FairTable
from benchmarks.fair_day.volunteer import WRONG
from glueckhaus_cam.logbook import Archive, Selection

SAMPLES = 80
FEWEST_THROWS = 30  # One for each kind of turn, and some plain ones.


@click.command(help=__doc__)
@click.option("--throws", type=click.IntRange(FEWEST_THROWS), default=3000, show_default=True)
@click.option("--fps", type=click.IntRange(5, 60), default=10, show_default=True, help="Frames a second.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(throws: int, fps: int, seed: int) -> None:
    cv2.setNumThreads(1)  # The renderer's threads would count as the table's.
    keep_no_freed_buffers()
    began, gauges = time.monotonic(), Gauges()
    with tempfile.TemporaryDirectory() as folder:
        with ExitStack() as stack:
            running_table = FairTable(Path(folder), stack)
            day = Day(running_table, seed, fps)
            run(day, throws, gauges)
        print(f"\nA day of {running_table.seconds / 3600:.1f} hours and {throws:,} throws, at {fps} frames a second")
        report_cost(time.monotonic() - began)
        print("Turns: " + "; ".join(f"{name} {count:,}" for name, count in day.happened.most_common()) + ".\n")
        faults = report_rolls(day, running_table.data, throws) + report_resources(gauges, running_table.data)
    print("\nFailed: " + "; ".join(faults) + "." if faults else "\nPassed.")
    sys.exit(bool(faults))


def run(day: Day, throws: int, gauges: Gauges) -> None:
    day.open()
    grow_the_table_of_names()
    for number, (name, turn) in enumerate(day.programme(throws), start=1):
        day.take_turn(number, name, turn)
        if number > max(CAMERA_FAULTS) * throws + 2 and number % max(1, throws // SAMPLES) == 0:
            gauges.read()
        while day.volunteer.notes:
            print(day.volunteer.notes.pop(0), file=sys.stderr)
        if number % (throws // 10) == 0:
            print(f"{number:,} of {throws:,} throws", file=sys.stderr)


def report_cost(seconds: float) -> None:
    times = os.times()
    camera, rest = times.children_user + times.children_system, times.user + times.system
    print(
        f"Took {seconds / 60:.1f} minutes. CPU time: camera's process {camera:.0f} s, table and renderer {rest:.0f} s"
    )


def report_rolls(day: Day, data: Path, throws: int) -> list[str]:
    thrown, steps, delays = day.volunteer.thrown, day.volunteer.steps, sorted(day.film_player.delays)
    logged = [tuple(sorted(roll.faces)) for roll in Archive(data).rolls(Selection())]
    wrong = sum(steps[how] for how in WRONG)
    print(f"Log: {len(logged):,} rolls, {'equal to' if logged == thrown else 'NOT'} the {len(thrown):,} that count")
    print(f"Wrong rolls announced: {wrong}")
    print(f"The volunteer stepped in for the reader: {steps.total()} times, {steps.total() / throws:.1%} of throws")
    for how, count in steps.most_common():
        print(f"  {how}: {count}")
    median, nearly_worst = statistics.median(delays), delays[int(0.99 * len(delays))]
    print(f"From rest to cue: median {median:.2f} s, 99th percentile {nearly_worst:.2f} s, worst {delays[-1]:.2f} s")
    return ["the log differs from what was thrown"] * (logged != thrown) + ["a wrong roll was announced"] * bool(wrong)


def report_resources(gauges: Gauges, data: Path) -> list[str]:
    total, pictures = megabytes(data), megabytes(data / "pictures")
    print(f"Disk: {total:.1f} MB, of which pictures {pictures:.1f} MB")
    print(f"{'':22}{'early':>7}{'late':>7}")
    for (name, gauge), (early, late) in gauges.early_and_late().items():
        print(f"{name + ': ' + gauge:22}{early:7.1f}{late:7.1f}")
    return [f"growth in {what}" for what in gauges.grown()]


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


if __name__ == "__main__":
    main()
