"""Hands questions to one low-priority search process, so that thinking never holds up a roll or a page."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import glueckhaus_cam
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.limits import MAX_WAITING_SEARCHES

IDLE_SECONDS = 300.0  # After this long with no question, the process gives its memory back.
KEPT_ANSWERS = 4 * MAX_WAITING_SEARCHES  # Enough that a slow phone still finds its own.


@dataclass(frozen=True)
class SearchRequest:
    game: str
    options: dict[str, bool]
    moves: tuple[str, ...]
    level: str
    seed: int


class SearchProcess:
    """Starts nothing until it is first asked."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()
        self._waiting: list[str] = []  # The first is being thought about.
        self._answers: dict[str, str] = {}
        self._thread: threading.Thread | None = None
        self._process: subprocess.Popen[str] | None = None
        self._closed = False

    def ask(self, question: SearchRequest) -> str | None:
        """The name of the chosen move, or None for "ask again soon". Never waits."""
        line = json.dumps(asdict(question))
        with self._changed:
            if line in self._answers:
                return _move_in(self._answers[line])
            if line not in self._waiting and len(self._waiting) < MAX_WAITING_SEARCHES and not self._closed:
                self._waiting.append(line)
                self._changed.notify()
                if self._thread is None:
                    self._thread = threading.Thread(target=self._work, name="thinker", daemon=True)
                    self._thread.start()
        return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
            thread = self._thread
            if self._process:
                self._process.kill()
        if thread:
            thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _work(self) -> None:
        while line := self._next_question():
            # A process that died while idle is replaced without the phone's noticing.
            answer = self._exchange(line) or self._exchange(line)
            with self._changed:
                self._answers[self._waiting.pop(0)] = answer
                if len(self._answers) > KEPT_ANSWERS:
                    del self._answers[next(iter(self._answers))]

    def _next_question(self) -> str | None:
        with self._changed:
            if self._changed.wait_for(lambda: self._waiting or self._closed, self._idle_seconds) and not self._closed:
                return self._waiting[0]
            self._end_process()
            self._thread = None
            return None

    def _exchange(self, line: str) -> str:
        """The process's answer, or nothing if it has died or cannot start."""
        answer = ""
        with suppress(OSError):
            if not self._closed:
                process = self._process = self._process or _start_process()
                assert process.stdin and process.stdout
                print(line, file=process.stdin, flush=True)
                answer = process.stdout.readline()
        if not answer:
            self._end_process()
        return answer

    def _end_process(self) -> None:
        with self._changed:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # Leaving the block closes the pipes and collects the exit status.
                process.kill()


def _start_process() -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(glueckhaus_cam.__file__).parent.parent,  # So that -m finds this very copy of the package.
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _move_in(line: str) -> str:
    if not line:
        raise GlueckhausError("The computer player has stopped. Try again, or play with a friend.")
    answer: dict[str, str] = json.loads(line)
    if "error" in answer:
        raise BadInputError(answer["error"])
    return answer["move"]
