"""Decides when, and on which thread, each request is answered."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from flask import Flask
from werkzeug.datastructures import Headers
from werkzeug.test import run_wsgi_app

# The first prefix that fits chooses the threads, so that a crowd or a slow export can use up only its own.
THREADS = {"/staff/log": 3, "/staff/api/estimate": 1, "/staff": 3, "/api/rolls": 1, "/games": 2, "/speech": 1, "": 2}
HOLD_SECONDS = 3.0  # Short enough for a page to notice soon that the table has gone.
NEWS_SECONDS = 0.025  # How often to look for a new state while pages wait for one; they must show it within 0.2 s.


class Client(Protocol):
    closed: asyncio.Future[None]

    async def begin(self, status: str, headers: Headers, body: bytes) -> None: ...

    async def write(self, piece: bytes) -> None: ...


class Dispatcher:
    """Runs the Flask app for the server's event loop.

    A page polls with `?after=TAG`. While that is still the state's tag, the request waits here, on no thread at
    all. So pages follow a roll at once, and cost next to nothing between rolls.
    """

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._tag: Callable[[], str] = app.extensions.get("tag", str)
        self._held: dict[asyncio.Event, tuple[float, str]] = {}
        self._next_look: asyncio.TimerHandle | None = None
        # One thread each, because a download reads from SQLite, whose cursors must stay on their thread.
        self._threads: list[ThreadPoolExecutor] = []
        self._free: dict[str, asyncio.Queue[ThreadPoolExecutor]] = {prefix: asyncio.Queue() for prefix in THREADS}
        for prefix, count in THREADS.items():
            for _ in range(count):
                self._threads.append(ThreadPoolExecutor(1, "pages"))
                self._threads[-1].submit(int)  # Starts the thread now, so that the table does not grow during the day.
                self._free[prefix].put_nowait(self._threads[-1])

    async def wait_for_news(self, query: str, connected_at: float) -> None:
        if query != self._unchanged():
            return
        news = asyncio.Event()
        self._held[news] = (connected_at, query)
        loop = asyncio.get_running_loop()
        self._next_look = self._next_look or loop.call_later(NEWS_SECONDS, self._look_for_news)
        give_up = loop.call_later(HOLD_SECONDS, news.set)
        await news.wait()
        give_up.cancel()
        del self._held[news]

    async def answer(self, environ: dict[str, Any], client: Client) -> None:
        """A page is sent after its thread is free again. A download keeps its thread, and is made as it is read."""
        free = next(free for prefix, free in self._free.items() if environ["PATH_INFO"].startswith(prefix))
        thread, loop = await free.get(), asyncio.get_running_loop()
        try:
            if client.closed.done():
                return
            status, headers, body = await loop.run_in_executor(thread, self._run, environ)
            if not isinstance(body, bytes):
                try:
                    await client.begin(status, headers, b"")
                    pieces = iter(body)
                    while (piece := await loop.run_in_executor(thread, next, pieces, None)) is not None:
                        await client.write(piece)
                    return
                finally:
                    thread.submit(_close, body)
        finally:
            free.put_nowait(thread)
        await client.begin(status, headers, body)

    def close(self) -> None:
        for thread in self._threads:
            thread.shutdown(wait=False)

    def _run(self, environ: dict[str, Any]) -> tuple[str, Headers, bytes | Iterable[bytes]]:
        body, status, headers = run_wsgi_app(self._app, environ)
        if "Content-Length" not in headers:
            return status, headers, body
        try:
            return status, headers, b"".join(body)
        finally:
            _close(body)

    def _look_for_news(self) -> None:
        unchanged = self._unchanged()
        # The oldest connection first: that is the table's own display, not a passing phone.
        for news, (_, query) in sorted(self._held.items(), key=lambda held: held[1]):
            if query != unchanged:
                news.set()
        loop = asyncio.get_running_loop()
        self._next_look = loop.call_later(NEWS_SECONDS, self._look_for_news) if self._held else None

    def _unchanged(self) -> str:
        return f"after={self._tag()}"


def _close(body: Iterable[bytes]) -> None:
    if hasattr(body, "close"):  # WSGI leaves it to the app whether there is one.
        body.close()
