"""The search process: one line of JSON in for each question, one line out for each answer.

It ends when its input closes, so it never outlives the server.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from random import Random

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.computer import Level, choose, thinking_time
from glueckhaus_cam.errors import BadInputError

NICENESS = 10  # A tenth of a core that something else wants. At 19, a busy laptop would starve it for seconds.


def answer(line: str) -> dict[str, str]:
    question = json.loads(line)
    try:
        position = start(question["game"], **question["options"]).play(question["moves"])
    except BadInputError as error:
        return {"error": str(error)}
    if position.outcome():
        return {"error": "The game is over. Start a new one."}
    move = choose(position, Level(question["level"]), thinking_time(time.monotonic), Random(question["seed"]))
    return {"move": move.name}


def main() -> None:
    if sys.platform != "win32":  # On Windows, the parent sets the priority.
        os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches this process too, and needs no traceback.
    with suppress(BrokenPipeError):
        for line in sys.stdin:
            os.write(sys.stdout.fileno(), json.dumps(answer(line)).encode() + b"\n")


if __name__ == "__main__":
    main()
