"""One browser's connection. Tornado speaks HTTP; this sets the limits, and passes each request to the dispatcher."""

import asyncio
import logging
import time
from typing import Any

from tornado import httputil
from tornado.http1connection import HTTP1ConnectionParameters, HTTP1ServerConnection
from tornado.iostream import IOStream, StreamClosedError
from tornado.wsgi import WSGIContainer
from werkzeug.datastructures import Headers

from glueckhaus_cam import limits
from glueckhaus_cam.web.dispatcher import Dispatcher

STALLED_SECONDS = 30.0  # A phone that has neither sent nor read for this long has walked away.
READ_BYTES = 2 * limits.MAX_REQUEST_BYTES  # More of a request is never read. A near miss gets a clearer answer.

log = logging.getLogger(__name__)


class Connection(httputil.HTTPServerConnectionDelegate):
    """Tornado reads the next request only when the last is answered, so pipelined requests are answered in order."""

    def __init__(self, stream: IOStream, address: str, wsgi: WSGIContainer, dispatcher: Dispatcher) -> None:
        self.address = address
        self.opened_at = self.asked_at = time.monotonic()
        self.closed: asyncio.Future[None] = asyncio.Future()
        self.wsgi, self.dispatcher, self._stream = wsgi, dispatcher, stream
        stream.set_nodelay(True)
        parameters = HTTP1ConnectionParameters(
            max_header_size=READ_BYTES,
            max_body_size=READ_BYTES,
            header_timeout=STALLED_SECONDS,
            body_timeout=STALLED_SECONDS,
        )
        HTTP1ServerConnection(stream, parameters).start_serving(self)

    def close(self) -> None:
        self._stream.close()

    def on_close(self, server_conn: object) -> None:
        self.closed.set_result(None)

    def start_request(self, server_conn: object, request_conn: httputil.HTTPConnection) -> "_Exchange":
        return _Exchange(self, request_conn)


class _Exchange(httputil.HTTPMessageDelegate):
    """One request and its answer."""

    def __init__(self, connection: Connection, http: httputil.HTTPConnection) -> None:
        self.closed = connection.closed
        self._connection, self._http = connection, http

    def headers_received(self, start_line: Any, headers: httputil.HTTPHeaders) -> None:
        self._connection.asked_at = time.monotonic()
        self._request = httputil.HTTPServerRequest(start_line=start_line, headers=headers)
        self._request.remote_ip = self._connection.address
        length = headers.get("Content-Length", "")
        if len(start_line.path) + sum(len(name + value) for name, value in headers.get_all()) > limits.MAX_HEADER_BYTES:
            self._refuse("431 Request Header Fields Too Large")
        elif length.isdecimal() and float(length) > READ_BYTES:
            self._refuse("413 Content Too Large")

    def data_received(self, chunk: bytes) -> None:
        self._request.body += chunk

    def finish(self) -> None:
        self._answering = asyncio.create_task(self._answer())

    async def _answer(self) -> None:
        connection = self._connection
        try:
            await connection.dispatcher.wait_for_news(self._request.query, connection.opened_at)
            environ = connection.wsgi.environ(self._request)
            environ["CONTENT_LENGTH"] = str(len(self._request.body))
            environ.pop("HTTP_TRANSFER_ENCODING", None)  # Tornado has joined the chunks.
            await connection.dispatcher.answer(environ, self)
            if not self.closed.done():
                self._http.finish()
        except StreamClosedError:
            connection.close()
        except Exception:
            log.exception("A page broke off.")
            connection.close()

    def _refuse(self, status: str) -> None:
        text = f"{status}. Send less.\n".encode()
        self._write_headers(status, Headers({"Content-Length": len(text), "Connection": "close"}), text)
        self._http.finish()

    def _write_headers(self, status: str, headers: Headers, body: bytes) -> asyncio.Future[None]:
        fields = httputil.HTTPHeaders()
        for name, value in headers:
            fields.add(name, value)
        return self._http.write_headers(httputil.parse_response_start_line(f"HTTP/1.1 {status}"), fields, body)

    async def begin(self, status: str, headers: Headers, body: bytes) -> None:
        await self._sent(self._write_headers(status, headers, body))

    async def write(self, piece: bytes) -> None:
        await self._sent(self._http.write(piece))

    async def _sent(self, written: asyncio.Future[None]) -> None:
        await asyncio.wait([written, self.closed], timeout=STALLED_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if not written.done() or written.exception():
            raise StreamClosedError
