"""The computer's moves are searched for in one low-priority process, so that they never hold up a roll or a page."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from random import Random

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.computer import Level, choose, thinking_time
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.limits import MAX_WAITING_SEARCHES
from glueckhaus_cam.processes import lower_priority

IDLE_SECONDS = 300.0  # After this long with no request, the process ends, to free its memory.
KEPT_ANSWERS = 4 * MAX_WAITING_SEARCHES  # Enough that a slow phone still finds its own.


@dataclass(frozen=True)
class SearchRequest:
    game: str
    options: tuple[tuple[str, bool], ...]
    moves: tuple[str, ...]
    level: str
    seed: int
    touched: tuple[str, ...] = ()  # For a hint in mid-move.


class SearchProcess:
    """Queues requests for a move, and keeps the latest answers until the phones fetch them. It starts on first use."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._idle_timer = threading.Timer(idle_seconds, self._stop)
        self._lock = threading.RLock()
        self._searches: dict[SearchRequest, Future[str]] = {}
        self._retried: deque[SearchRequest] = deque(maxlen=KEPT_ANSWERS)
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False

    def ask(self, request: SearchRequest) -> str | None:
        """The name of the chosen move, or None for "ask again soon". Never waits."""
        with self._lock:
            try:
                search = self._searches.get(request)
                if search is None:
                    self._submit(request)
                elif search.done() and isinstance(search.exception(), BrokenExecutor) and request not in self._retried:
                    self._retried.append(request)  # A process that died is replaced without the phone's noticing.
                    self._submit(request)
                elif search.done():
                    return search.result()
            except (BrokenExecutor, OSError) as error:
                self._searches.pop(request, None)
                raise GlueckhausError("The computer player has stopped. Try again, or play with a friend.") from error
        return None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()

    def _waiting(self) -> int:
        return sum(not search.done() for search in self._searches.values())

    def _submit(self, request: SearchRequest) -> None:
        if self._closed or self._waiting() >= MAX_WAITING_SEARCHES:
            return
        try:
            self._searches[request] = (self._pool or self._start()).submit(_search, request)
        except BrokenExecutor:  # The process has died since the last request.
            self._stop()
            self._searches[request] = self._start().submit(_search, request)
        if len(self._searches) > KEPT_ANSWERS:
            del self._searches[next(iter(self._searches))]
        self._stop_when_idle()

    def _stop_when_idle(self) -> None:
        def check() -> None:
            with self._lock:
                if self._waiting():
                    self._stop_when_idle()
                else:
                    self._stop()

        self._idle_timer.cancel()
        self._idle_timer = threading.Timer(self._idle_seconds, check)
        self._idle_timer.daemon = True
        self._idle_timer.start()

    def _start(self) -> ProcessPoolExecutor:
        child_end, self._parent_end = multiprocessing.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_process, (child_end,))
        return self._pool

    def _stop(self) -> None:
        with self._lock:
            self._idle_timer.cancel()
            if self._pool:
                self._parent_end.close()
                self._pool.shutdown()
                self._pool = None


def _prepare_process(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        wait([pipe])
        os._exit(0)

    # The pipe also closes if the table is killed. A pool's process would otherwise live on.
    threading.Thread(target=exit_when_closed, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C stops the table, which then stops this process.
    lower_priority()


def _search(request: SearchRequest) -> str:
    position = start(request.game, **dict(request.options)).play(request.moves)
    if position.outcome():
        raise BadInputError("The game is over. Start a new one.")
    budget = thinking_time(time.monotonic)
    return choose(position, Level(request.level), budget, Random(request.seed), request.touched).name
