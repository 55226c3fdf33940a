"""Passes each request to the Flask app. Tornado's `FallbackHandler` would hold uploads and downloads in memory."""

import asyncio
import copy
import tempfile
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from flask import Flask
from tornado.iostream import StreamClosedError
from tornado.web import RequestHandler, stream_request_body
from tornado.wsgi import WSGIContainer
from werkzeug.wsgi import ClosingIterator

from glueckhaus_cam import limits
from glueckhaus_cam.web import guards, uploads
from glueckhaus_cam.web.waiting import News, Threads

STALLED_SECONDS = 30.0  # A phone that has neither sent nor read for this long has walked away.
READ_BYTES = 2 * limits.MAX_REQUEST_BYTES  # More is read only of an upload. A near miss gets a clearer answer.
PAGE_BYTES = 4_000_000  # A longer answer, or one of unknown length, is a download.


@dataclass(frozen=True)
class Site:
    """What the requests to one server share."""

    app: Flask
    threads: Threads
    news: News
    connections: dict[Any, float] = field(default_factory=dict)  # The oldest first, with the time of its last answer.
    changes: set[asyncio.Task[Any]] = field(default_factory=set)  # The answers to changes that are under way.


@stream_request_body
class FlaskHandler(RequestHandler):
    def initialize(self, site: Site) -> None:
        self._site = site
        self._http: Any = self.request.connection
        self._answering: asyncio.Task[Any] | None = None
        self._body = tempfile.SpooledTemporaryFile(READ_BYTES, dir=site.app.config["UPLOAD_FOLDER"])  # noqa: SIM115

    async def prepare(self) -> None:
        """Runs before the body is read. A large one is read only if the app's guards let its headers pass."""
        request = self.request
        length = request.headers.get("Content-Length", "")
        header_bytes = len(request.uri or "") + sum(len(name + value) for name, value in request.headers.get_all())
        # A copy, since `environ` takes headers away that Tornado still needs to read the body.
        own = copy.copy(request)
        own.headers = request.headers.copy()
        self._environ: dict[str, Any] = WSGIContainer(self._site.app).environ(own) | {"wsgi.input": self._body}
        if header_bytes > limits.MAX_HEADER_BYTES:
            self.send_error(431)
        elif length.isdecimal() and float(length) > READ_BYTES:
            if await asyncio.to_thread(uploads.admits, self._site.app, self._environ):
                self._http.set_max_body_size(int(length))
                self._http.set_body_timeout(limits.MAX_UPLOAD_SECONDS)
            else:
                await self._answer()  # The guards refuse it again, and say why.

    async def data_received(self, chunk: bytes) -> None:
        if self._body.tell() + len(chunk) <= READ_BYTES:
            self._body.write(chunk)
        else:  # A slow card must not hold up the other phones.
            await asyncio.to_thread(self._body.write, chunk)

    async def get(self) -> None:
        self._environ["CONTENT_LENGTH"] = str(self._body.tell())
        self._environ.pop("HTTP_TRANSFER_ENCODING", None)  # Tornado has joined the chunks.
        self._body.seek(0)
        await self._answer()

    head = post = put = patch = delete = options = get

    def compute_etag(self) -> None:
        """That is left to Flask."""

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self._answering:
            self._answering.cancel()
        else:
            self._body.close()

    async def _answer(self) -> None:
        site = self._site
        task = self._answering = asyncio.current_task()
        if task and self.request.method not in guards.READING_METHODS:
            site.changes.add(task)
            task.add_done_callback(site.changes.discard)
        try:
            # The oldest connection hears first: that is the table's own display, not a passing phone.
            rank = [*site.connections, self.request.server_connection].index(self.request.server_connection)
            await site.news.wait(self.request.query, rank)
            await self._write_answer()
            await asyncio.wait_for(self.finish(), STALLED_SECONDS)
        except BaseException as error:
            self._http.close()  # So a download that broke off does not look whole.
            self._auto_finish = False
            if not isinstance(error, asyncio.CancelledError | TimeoutError | StreamClosedError):
                raise

    async def _write_answer(self) -> None:
        """A page is sent after its thread is free again. A download keeps its thread, and is made as it is read."""
        loop = asyncio.get_running_loop()
        async with self._site.threads.one_for(self._environ["PATH_INFO"]) as thread:
            pieces = self._run_app()
            try:
                while (piece := await loop.run_in_executor(thread, next, pieces, None)) is not None:
                    if piece:  # Tornado refuses even an empty body for some statuses.
                        self.write(piece)
                    if not self._is_download:
                        return
                    await asyncio.wait_for(self.flush(), STALLED_SECONDS)
            finally:
                thread.submit(pieces.close)

    def _run_app(self) -> Generator[bytes, None, None]:
        with self._body, closing(ClosingIterator(self._site.app(self._environ, self._start_response))) as pieces:
            yield from pieces if self._is_download else [b"".join(pieces)]

    def _start_response(self, status: str, headers: list[tuple[str, str]], exc_info: object = None) -> Any:
        self.set_status(int(status.split()[0]))
        for default in ("Content-Type", "Date", "Server"):
            self.clear_header(default)
        for name, value in headers:
            self.add_header(name, value)
        length = int(dict(headers).get("Content-Length", PAGE_BYTES))
        self._is_download = self.get_status() == 200 and length >= PAGE_BYTES
