"""Time a roll at a quiet table, and while thirty phones play the hard computer, against a real `play`.

    python -m benchmarks.board_game_crowd

Quiet and crowded spells alternate, so that other work on the machine weighs on both alike.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, OpenerDirector, ProxyHandler, Request, build_opener

from glueckhaus_cam.web.pin import staff_pin

PHONES = 30
SPELLS = 3
ROLLS_A_SPELL = 40
ROLL_SECONDS = 0.1
DRAIN_SECONDS = 9  # For the searches that a crowd leaves in the queue.
FIRST_POLL_SECONDS, SLOWEST_POLL_SECONDS, POLL_GROWTH = 0.06, 1.5, 1.4  # As the page polls.
SEEDS = count()


def new_browser() -> OpenerDirector:
    return build_opener(ProxyHandler({}), HTTPCookieProcessor())


def post(browser: OpenerDirector, url: str, body: object) -> Any:
    with browser.open(Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})) as answer:
        return json.load(answer)


def keep_asking(url: str, stop: threading.Event) -> int:
    """Returns the number of moves that this phone was given."""
    browser, moves = new_browser(), 0
    while True:
        question, wait = {"level": "hard", "seed": next(SEEDS)}, FIRST_POLL_SECONDS
        while not post(browser, f"{url}/games/api/morris/think", question)["move"]:
            if stop.wait(wait):
                return moves
            wait = min(wait * POLL_GROWTH, SLOWEST_POLL_SECONDS)
        moves += 1


def time_rolls(staff: OpenerDirector, url: str) -> list[float]:
    seconds = []
    for _ in range(ROLLS_A_SPELL):
        time.sleep(ROLL_SECONDS)
        began = time.perf_counter()
        post(staff, f"{url}/api/rolls", {"faces": [4, 5]})
        seconds.append(time.perf_counter() - began)
    return seconds


def measure(url: str, pin: str) -> None:
    staff = new_browser()
    staff.open(f"{url}/staff/sign-in", urlencode({"pin": pin}).encode()).close()
    quiet, crowded, moves = [], [], 0
    for _ in range(SPELLS):
        quiet += time_rolls(staff, url)
        stop = threading.Event()
        with ThreadPoolExecutor(PHONES) as pool:
            phones = [pool.submit(keep_asking, url, stop) for _ in range(PHONES)]
            try:
                crowded += time_rolls(staff, url)
            finally:
                stop.set()
        moves += sum(phone.result() for phone in phones)
        time.sleep(DRAIN_SECONDS)
    for label, seconds in (("quiet", quiet), ("crowded", crowded)):
        print(f"{label:8} median {1000 * statistics.median(seconds):.1f} ms, worst {1000 * max(seconds):.0f} ms")
    print(f"ratio of medians {statistics.median(crowded) / statistics.median(quiet):.2f}; {moves} moves answered")


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        Path(data, "settings.toml").write_text('[web]\nhost = "127.0.0.1"\n')
        flags = ["--source", "none", "--simulate", "--port", "0", "--json", "--data", data]
        command = [sys.executable, "-m", "glueckhaus_cam", "play", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as play:
            try:
                assert play.stdout
                port = next(event["port"] for event in map(json.loads, play.stdout) if "port" in event)
                threading.Thread(target=play.stdout.read, daemon=True).start()
                measure(f"http://127.0.0.1:{port}", staff_pin(Path(data)))
            finally:
                play.terminate()


if __name__ == "__main__":
    main()
