"""How fast a real `play` answers staff and its display follows a roll, alone and with a crowd of phones.

Needs Chromium and the test extra.
"""

import itertools
import json
import multiprocessing
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from multiprocessing.synchronize import Event
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

from glueckhaus_cam.web.pin import staff_pin

HOST = "127.0.0.1"
ROUNDS = 4
ROLLS_A_ROUND = 10
REST_SECONDS = 0.3
STALLS = (
    b"GET /api/state HTTP/1.1\r\nHo",
    b"POST /api/rolls HTTP/1.1\r\nHost: t\r\nContent-Length: 99\r\n\r\n{",
    b"GET /static/fonts/alegreya-latin.woff2 HTTP/1.1\r\nHost: t\r\n\r\n" * 100,
)
WATCH_THE_DICE = """() => {
    window.shown = new Promise((resolve) => {
        const observer = new MutationObserver(() => requestAnimationFrame(() => resolve(Date.now() / 1000)));
        observer.observe(document.getElementById("dice"), { childList: true });
    });
}"""

Timings = dict[str, list[float]]


@click.command(help=__doc__)
@click.option("--phones", default=30, show_default=True, help="This many watch, and as many again stall.")
def main(phones: int) -> None:
    alone: Timings = defaultdict(list)
    crowded: Timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as data, playing(Path(data)) as port, display(port) as page:
        staff = staff_connection(port, Path(data))
        for _ in range(ROUNDS):  # In turn, so that a busy machine slows both alike.
            measure(page, *staff, alone)
            with crowd(port, phones):
                measure(page, *staff, crowded)
    click.echo(f"{'median (worst), ms':<22}{'alone':>14}{'with the crowd':>18}{'ratio':>8}")
    for name in alone:
        ratio = statistics.median(crowded[name]) / statistics.median(alone[name])
        click.echo(f"{name:<22}{spread(alone[name]):>14}{spread(crowded[name]):>18}{ratio:>8.2f}")


def spread(seconds: list[float]) -> str:
    return f"{1000 * statistics.median(seconds):.0f} ({1000 * max(seconds):.0f})"


def measure(page: Page, staff: HTTPConnection, headers: dict[str, str], timings: Timings) -> None:
    def ask(method: str, path: str, body: str | None = None) -> float:
        began = time.time()
        staff.request(method, path, body, headers)
        answer = staff.getresponse()
        answer.read()
        if answer.status != 200:
            raise click.ClickException(f"{path} answered {answer.status}.")
        return time.time() - began

    for _ in range(ROLLS_A_ROUND):
        page.evaluate(WATCH_THE_DICE)
        time.sleep(REST_SECONDS)
        sent = time.time()
        timings["roll stored"].append(ask("POST", "/api/rolls", '{"faces": [4, 5]}'))
        timings["staff page"].append(ask("GET", "/staff"))  # At the worst moment: every phone is being answered.
        timings["roll on the display"].append(page.evaluate("() => window.shown") - sent)


@contextmanager
def playing(data: Path) -> Iterator[int]:
    (data / "settings.toml").write_text(f'[web]\nhost = "{HOST}"\n')
    flags = ["--source", "none", "--simulate", "--json", "--port", "0", "--data", str(data)]
    command = [sys.executable, "-m", "glueckhaus_cam", "play", *flags]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as play:
        try:
            port = next(line["port"] for line in map(json.loads, play.stdout or ()) if line["event"] == "pages")
            threading.Thread(target=list, args=(play.stdout,), daemon=True).start()
            yield port
        finally:
            play.terminate()
            play.wait()


@contextmanager
def display(port: int) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://{HOST}:{port}/")
        page.locator("#rules li").first.wait_for()
        yield page


def staff_connection(port: int, data: Path) -> tuple[HTTPConnection, dict[str, str]]:
    staff = HTTPConnection(HOST, port)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    staff.request("POST", "/staff/sign-in", f"pin={staff_pin(data)}", form)
    answer = staff.getresponse()
    answer.read()
    return staff, {"Cookie": answer.headers["Set-Cookie"].split(";")[0]}


@contextmanager
def crowd(port: int, phones: int) -> Iterator[None]:
    """In a process of its own, so that it does not slow the stopwatch."""
    spawn = multiprocessing.get_context("spawn")
    gathered = spawn.Event()
    process = spawn.Process(target=gather, args=(port, phones, gathered))
    process.start()
    try:
        if not gathered.wait(60):
            raise click.ClickException("The crowd could not connect.")
        yield
    finally:
        process.terminate()
        process.join()


def gather(port: int, phones: int, gathered: Event) -> None:
    stalled = [socket.create_connection((HOST, port)) for _ in range(phones)]
    for phone, stall in zip(stalled, itertools.cycle(STALLS)):
        phone.sendall(stall)
    watching = threading.Barrier(phones + 1, gathered.set)
    for _ in range(phones):
        threading.Thread(target=watch, args=(port, watching), daemon=True).start()
    watching.wait()
    threading.Event().wait()


def watch(port: int, watching: threading.Barrier) -> None:
    """Poll as the display does."""
    phone = HTTPConnection(HOST, port)

    def next_tag(tag: str) -> str:
        phone.request("GET", f"/api/state?after={tag}")
        return str(json.load(phone.getresponse())["tag"])

    tag = next_tag("none")
    watching.wait()
    while True:
        tag = next_tag(tag)


if __name__ == "__main__":
    main()
