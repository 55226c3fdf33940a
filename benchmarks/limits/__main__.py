"""Try each limit under a cap on memory and time. Exits with 1 unless each works, or is refused in one line."""

import multiprocessing
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.limits.cap import CAP_BYTES, CAP_CPU_SECONDS, Ending
from benchmarks.limits.commands import QUICK, SLOW
from benchmarks.limits.pages import try_pages

TRIALS = QUICK | SLOW


@click.command(help=__doc__)
@click.option("--only", default="", metavar="WORDS", help="Only the trials with these words in their name.")
def main(only: str) -> None:
    print(f"The cap is {CAP_BYTES / 1e6:.0f} MB and {CAP_CPU_SECONDS} s of CPU time.")
    names = [name for name in (*TRIALS, "The pages") if only.lower() in name.lower()]
    # A command inherits its parent's peak of memory, so each trial has a parent of its own.
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        results = list(pool.imap(run, names))
    sys.exit(not all(results))


def run(name: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        passed, ending = TRIALS[name].run(Path(folder)) if name in TRIALS else run_pages(Path(folder))
    verdict = f"FAILED, status {ending.status}: {ending.complaint[-200:]}"
    if passed:
        verdict = "refused" if ending.status else "works"
    print(f"{name:48}{ending.cpu_seconds:6.1f} s{ending.megabytes:6.0f} MB  {verdict}", flush=True)
    return passed


def run_pages(folder: Path) -> tuple[bool, Ending]:
    statuses, ending = try_pages(folder)
    for name, (status, wanted) in statuses.items():
        print(f"  {name}: {status}" + (f", not {wanted}" if status != wanted else ""))
    return ending.status == 0 and all(status == wanted for status, wanted in statuses.values()), ending


if __name__ == "__main__":
    main()
