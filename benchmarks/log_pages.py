"""Each staff page on a log of 100,000 rolls against 10,000, and the memory that each export holds."""

import statistics
import sys
import tempfile
import time
import tracemalloc
from contextlib import ExitStack, closing
from pathlib import Path

import click
from flask.testing import FlaskClient

from benchmarks.fake_devices import fake_devices
from benchmarks.long_log import lengthen, play_a_day
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.app import create_app
from glueckhaus_cam.web.pin import staff_pin

SIZES = (10_000, 100_000)
ROUNDS = 15
MOST_RATIO = 3
LOG = "/staff/log"
FILTERS = ("", "before=500", "event=1", "day=2025-01-02", "game=2", "player=1", "player=1&show=undone")
PAGES = (
    "/staff",
    "/staff/new-game",
    "/staff/camera",
    *(f"{LOG}/?{query}" for query in FILTERS),
    *(f"{LOG}/?show={show}" for show in ("unsure", "corrected", "undone", "misread")),
    *(f"{LOG}/{page}" for page in ("rolls/500", "queue", "report", "report?event=", "events")),
)
EXPORTS = {"csv": "events/1.csv", "json": "rolls.json", "html": "events/1.html", "backup": "backup.zip"}


@click.command(help=__doc__)
@click.option("--days-an-event", type=click.IntRange(1), help="Of 1,000 rolls each. Without it, all is one event.")
@click.option(
    "--export", "exports", type=click.Choice(list(EXPORTS)), multiple=True, default=["csv"], show_default=True
)
def main(days_an_event: int | None, exports: tuple[str, ...]) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        play_a_day(folder / "day")
        for size in SIZES:
            lengthen(folder / "day", folder / str(size), size, days_an_event, pictures=True)
        clients = [staff_client(folder / str(size), stack) for size in SIZES]
        print(f"{'Median CPU time':42}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>7}")
        worst = max(compare_page(clients, page) for page in PAGES)
        print(f"The worst ratio is {worst:.2f}.")
        print(f"\n{'Export':8}{'rolls':>8}{'size':>11}{'first piece':>13}{'most memory':>13}")
        for export in exports:
            for size, client in zip(SIZES, clients, strict=True):
                print(f"{export:8}{size:8,}{download(client, f'{LOG}/{EXPORTS[export]}')}", flush=True)
    sys.exit(worst > MOST_RATIO)


def staff_client(data: Path, stack: ExitStack) -> FlaskClient:
    devices = fake_devices()
    table = Table(data, Settings(), stack.enter_context(Logbook(data)), devices)
    table.open(None)
    runner = stack.enter_context(closing(SetupRunner(None, data, devices, lambda _: None)))
    client = create_app(table, data, runner, None).test_client()
    client.post("/staff/sign-in", data={"pin": staff_pin(data)})
    return client


def compare_page(clients: list[FlaskClient], page: str) -> float:
    rounds = [[answer_seconds(client, page) for client in clients] for _ in range(ROUNDS)]
    short, long = map(statistics.median, zip(*rounds, strict=True))
    print(f"{page:42}{short * 1000:7.1f} ms{long * 1000:7.1f} ms{long / short:7.2f}", flush=True)
    return float(long / short)


def answer_seconds(client: FlaskClient, page: str) -> float:
    """CPU time: the log is in the system's cache, and on a busy machine the wall clock measures other programs."""
    started = time.thread_time()
    answer = client.get(page)
    assert answer.status_code == 200, page
    return time.thread_time() - started


def download(client: FlaskClient, export: str) -> str:
    """The memory is Python's own, at its peak, while the whole file is read."""
    started = time.perf_counter()
    client.get(export).close()  # The test client returns once it holds the first piece.
    first = time.perf_counter() - started
    tracemalloc.start()
    with client.get(export) as answer:
        size = sum(map(len, answer.iter_encoded()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{size / 1e6:8.1f} MB{first * 1000:10.0f} ms{peak / 1e6:10.1f} MB"


if __name__ == "__main__":
    main()
