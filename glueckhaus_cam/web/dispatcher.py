"""Decides when, and on which threads, each request is answered."""

import threading
import time
from collections.abc import Callable
from typing import Any

from waitress.task import ThreadedTaskDispatcher

Channel = Any  # One connection, with its whole requests in `.requests`. Waitress's stubs leave half of it out.

# The first prefix that fits names the lane. A crowd or a slow export can fill only its own.
THREADS = {"/staff/log": 3, "/staff/api/estimate": 1, "/staff": 3, "/api/rolls": 1, "/games": 2, "/speech": 1, "": 2}
HOLD_SECONDS = 3.0  # Short enough for a page to notice soon that the table has gone.


class Dispatcher:
    """Stands in for waitress's single pool of threads.

    A page polls with `?after=TAG`. While that is still the state's tag, the request is held here, on no thread at
    all. So pages follow a roll at once, and cost next to nothing between rolls.
    """

    def __init__(self, tag: Callable[[], str]) -> None:
        self._tag = tag
        self._held: list[tuple[Channel, str, float]] = []
        self._lock = threading.Lock()
        self._pools = {prefix: ThreadedTaskDispatcher() for prefix in THREADS}
        for prefix, pool in self._pools.items():
            pool.set_thread_count(THREADS[prefix])

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def add_task(self, channel: Channel) -> None:
        query = getattr(channel.requests[0], "query", "")  # A malformed request has neither query nor path.
        if len(channel.requests) > 1 or channel.total_outbufs_len:  # It asks without reading, as no browser does.
            channel.cancel()
        elif query == self._unchanged():
            with self._lock:
                self._held.append((channel, query, time.monotonic() + HOLD_SECONDS))
        else:
            self._answer(channel)

    def release(self, seconds: float) -> None:
        """Answer the held requests that have news, or have waited long enough."""
        unchanged = self._unchanged()
        with self._lock:
            # The oldest connection first: that is the table's own display, not a passing phone.
            held, self._held = sorted(self._held, key=lambda waiting: waiting[0].creation_time), []
            for channel, query, until in held:
                if query == unchanged and seconds < until:
                    self._held.append((channel, query, until))
                else:
                    self._answer(channel)

    def shutdown(self) -> None:
        for pool in self._pools.values():
            pool.set_thread_count(0)
        for pool in self._pools.values():
            pool.shutdown(timeout=1)

    def _unchanged(self) -> str:
        return f"after={self._tag()}"

    def _answer(self, channel: Channel) -> None:
        path = getattr(channel.requests[0], "path", "")
        next(pool for prefix, pool in self._pools.items() if path.startswith(prefix)).add_task(channel)
