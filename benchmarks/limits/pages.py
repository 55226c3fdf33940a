"""The limits that the pages meet, all in one run of `play`, which must still take a roll at the end."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

from benchmarks.limits.cap import CAP_SECONDS, Ending, finish, start
from glueckhaus_cam import limits

HOST = "127.0.0.1"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
ROLL = json.dumps({"faces": [3, 4]})


def try_pages(folder: Path) -> tuple[dict[str, tuple[int, int]], Ending]:
    """For each request, the status that it got and the one that it should get."""
    (folder / "settings.toml").write_text(f'[web]\nhost = "{HOST}"\n')
    table = start(folder, "play", "--data", ".", "--rolls", "-", "--port", 0, "--simulate", "--json")
    try:
        pages = next(line for line in map(json.loads, table.stdout) if line["event"] == "pages")
        statuses = _statuses(pages["port"], pages["pin"])
    finally:
        ending = finish(table)
    return statuses, ending


def _statuses(port: int, pin: str) -> dict[str, tuple[int, int]]:
    def post(path: str, body: str, headers: dict[str, str]) -> HTTPResponse:
        with closing(HTTPConnection(HOST, port, timeout=CAP_SECONDS)) as connection:
            connection.request("POST", path, body, headers)
            answer = connection.getresponse()
            answer.body = answer.read()
            return answer

    cookie = {"Cookie": post("/staff/sign-in", f"pin={pin}", FORM).getheader("Set-Cookie").split(";")[0]}
    as_json, size = cookie | {"Content-Type": "application/json"}, limits.MAX_REQUEST_BYTES
    roll = json.loads(post("/api/rolls", ROLL, as_json).body)["id"]
    note = "verdict=right&note=" + "n" * limits.MAX_NOTE_CHARACTERS
    steps = json.dumps({"moves": ["a1"] * (limits.MAX_BOARD_GAME_STEPS + 1)})
    requests = {
        "The largest request": ("/api/rolls", ROLL.ljust(size), as_json, 200),
        "A request too large": ("/api/rolls", ROLL.ljust(size + 1), as_json, 413),
        "The largest request, nested": ("/api/rolls", "[" * size, as_json, 400),
        "Headers too large": ("/api/rolls", ROLL, as_json | {"Padding": "x" * limits.MAX_HEADER_BYTES}, 431),
        "The longest note": (f"/staff/log/rolls/{roll}", note, cookie | FORM, 303),
        "A note too long": (f"/staff/log/rolls/{roll}", note + "n", cookie | FORM, 400),
        "A board game too long": ("/games/api/morris/touch", steps, as_json, 400),
    }
    statuses = {name: (post(*request).status, wanted) for name, (*request, wanted) in requests.items()}
    guesses = [post("/staff/sign-in", "pin=0", FORM).status for _ in range(limits.MAX_PIN_GUESSES + 1)]
    statuses |= {"The last guess at the PIN": (guesses[-2], 403), "One guess too many": (guesses[-1], 429)}
    with ExitStack() as crowd:
        for _ in range(limits.MAX_CONNECTIONS + 50):
            crowd.enter_context(socket.create_connection((HOST, port), CAP_SECONDS))
        return statuses | {"A roll among too many connections": (post("/api/rolls", ROLL, as_json).status, 200)}
