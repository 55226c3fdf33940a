"""Start-up and one roll on a log of a million rolls, against an empty log. Needs about 1 GB of temporary space."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.fake_devices import fake_devices
from benchmarks.long_log import PICTURE, ROLLS_A_DAY, lengthen, play_a_day
from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.events import Throw

ROUNDS = 9
THROWS_A_ROUND = 12
MOST_RATIO = 2


@click.command(help=__doc__)
@click.option("--rolls", type=click.IntRange(ROLLS_A_DAY), default=1_000_000, show_default=True)
def main(rolls: int) -> None:
    rolls -= rolls % ROLLS_A_DAY
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        play_a_day(folder / "day")
        lengthen(folder / "day", folder / "long", rolls, days_an_event=2)
        size = (folder / "long" / "log.sqlite").stat().st_size
        empty, long = defaultdict(list), defaultdict(list)
        for number in range(ROUNDS):  # In turn, so that a busy machine slows both alike.
            Logbook(folder / f"empty-{number}").close()  # Making the file is not counted against the empty log.
            measure(folder / f"empty-{number}", empty)
            measure(folder / "long", long)
    print(f"{rolls:,} rolls take {size / 1e6:,.0f} MB without pictures. Median times:")
    print(f"{'':38}{'empty':>10}{'long':>10}{'ratio':>7}")
    ratios = []
    for step in empty:
        before, after = statistics.median(empty[step]), statistics.median(long[step])
        ratios.append(after / before)
        print(f"{step:38}{before * 1000:7.1f} ms{after * 1000:7.1f} ms{ratios[-1]:7.2f}")
    sys.exit(max(ratios) > MOST_RATIO)


def measure(data: Path, seconds: dict[str, list[float]]) -> None:
    play = [sys.executable, "-m", "glueckhaus_cam", "play", "--rolls", "-", "--simulate", "--no-web", "--data", data]
    started = time.perf_counter()
    subprocess.run(play, input=b"3 4\n", capture_output=True, check=True)
    seconds["`play`, from start through one roll"].append(time.perf_counter() - started)

    started = time.perf_counter()
    with Logbook(data) as logbook:
        table = Table(data, Settings(), logbook, fake_devices())
        table.open(None)
        seconds["Opening the log and resuming"].append(time.perf_counter() - started)
        table.do(StartGame(("Lions", "Dragons", "Bears", "Eagles")))
        for number in range(THROWS_A_ROUND):
            dice = tuple(Die(face, 100 * face, 100, 40, 0.99) for face in (number % 6 + 1, 3))
            started = time.perf_counter()
            table.see(Sighting(Throw(dice, 0.3), frame=0, seconds=10 * number, picture=PICTURE))
            table.step()
            seconds["One throw, stored and announced"].append(time.perf_counter() - started)
        assert table.state.game.rolls == THROWS_A_ROUND


if __name__ == "__main__":
    main()
