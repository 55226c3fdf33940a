"""What a request waits for before it is answered: a new state of the table, and a free thread."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

# The first prefix that fits chooses the threads, so that a crowd or a slow export can use up only its own.
THREADS = {
    "/staff/log": 3,
    "/staff/backups": 3,
    "/staff/api/estimate": 1,
    "/staff": 4,
    "/api/rolls": 1,
    "/games": 2,
    "/speech": 1,
    "": 2,
}
HOLD_SECONDS = 3.0  # Short enough for a page to notice soon that the table has gone.
NEWS_SECONDS = 0.025  # How often to look for a new state while pages wait for one; they must show it within 0.2 s.


class Threads:
    """Lends one thread at a time, because a download reads from SQLite, whose cursors must stay on their thread."""

    def __init__(self) -> None:
        self._all: list[ThreadPoolExecutor] = []
        self._free: dict[str, asyncio.Queue[ThreadPoolExecutor]] = {prefix: asyncio.Queue() for prefix in THREADS}
        for prefix, count in THREADS.items():
            for _ in range(count):
                self._all.append(ThreadPoolExecutor(1, "pages"))
                self._all[-1].submit(int)  # Starts the thread now, so that the table does not grow during the day.
                self._free[prefix].put_nowait(self._all[-1])

    @asynccontextmanager
    async def one_for(self, path: str) -> AsyncIterator[ThreadPoolExecutor]:
        free = next(free for prefix, free in self._free.items() if path.startswith(prefix))
        thread = await free.get()
        try:
            yield thread
        finally:
            free.put_nowait(thread)

    def close(self) -> None:
        for thread in self._all:
            thread.shutdown(wait=False)


class News:
    """A page polls with `?after=TAG`. While that is still the state's tag, the request waits here, on no thread.

    So pages follow a roll at once, and cost next to nothing between rolls.
    """

    def __init__(self, tag: Callable[[], str]) -> None:
        self._tag = tag
        self._held: dict[asyncio.Event, tuple[int, str]] = {}
        self._next_look: asyncio.TimerHandle | None = None

    async def wait(self, query: str, rank: int) -> None:
        """Of those that wait, the lowest rank hears the news first."""
        if query != f"after={self._tag()}":
            return
        news = asyncio.Event()
        self._held[news] = (rank, query)
        self._next_look = self._next_look or asyncio.get_running_loop().call_later(NEWS_SECONDS, self._look)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD_SECONDS):
                    await news.wait()
        finally:
            del self._held[news]

    def _look(self) -> None:
        unchanged = f"after={self._tag()}"
        for news, (_, query) in sorted(self._held.items(), key=lambda held: held[1]):
            if query != unchanged:
                news.set()
        self._next_look = asyncio.get_running_loop().call_later(NEWS_SECONDS, self._look) if self._held else None
