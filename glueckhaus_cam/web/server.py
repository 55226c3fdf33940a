"""Serves the pages with Tornado, on a thread beside the table."""

import asyncio
import errno
import socket
import threading
import time
from collections import Counter
from concurrent.futures import Future
from typing import Any, Self

from flask import Flask
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPConnection, HTTPMessageDelegate
from tornado.web import Application

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web import handler
from glueckhaus_cam.web.address import page_address
from glueckhaus_cam.web.waiting import News, Threads

SPARE_PORTS = 20
LAST_ANSWER_SECONDS = 2.0  # The request that restarts the table is still answered.


class Server:
    """Serves an app from the moment it is made until it is closed."""

    def __init__(self, app: Flask, host: str, port: int, or_next: bool = False) -> None:
        self.app = app
        self._start(host, port, SPARE_PORTS if or_next else 0)

    @property
    def address(self) -> str:
        return page_address(self.host, self.port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def move_to(self, host: str) -> None:
        """Drop every connection, and serve the same pages on another of this computer's addresses."""
        self._stop()
        self._start(host, self.port, SPARE_PORTS)

    def close(self) -> None:
        self._stop()
        while closers := self.app.extensions["closers"]:
            closers.pop()()

    def _start(self, host: str, port: int, spare: int) -> None:
        listener = _listen(host, port, spare)
        listener.setblocking(False)
        self.host = host
        self.port: int = listener.getsockname()[1]
        self.app.config["LISTENING"] = (host, self.port)
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener)], name="pages", daemon=True)
        self._thread.start()

    def _stop(self) -> None:
        if not self._closing.done():
            self._closing.set_result(None)
            self._thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        site = handler.Site(self.app, Threads(), News(self.app.extensions.get("tag", str)))
        server = _CappedServer(
            Application([(".*", handler.FlaskHandler, {"site": site})], log_function=lambda _: None),
            max_header_size=handler.READ_BYTES,
            max_body_size=handler.READ_BYTES,
            max_buffer_size=4 * handler.READ_BYTES,
            idle_connection_timeout=handler.STALLED_SECONDS,
            body_timeout=handler.STALLED_SECONDS,
        )
        server.idle_since = site.connections
        server.add_socket(listener)
        await asyncio.wrap_future(self._closing)
        server.stop()
        if site.changes:
            await asyncio.wait(site.changes, timeout=LAST_ANSWER_SECONDS)
        await server.close_all_connections()
        site.threads.close()


class _CappedServer(HTTPServer):
    """Takes every new connection. When full, it drops the quietest connection of the address that has the most."""

    idle_since: dict[Any, float]

    def start_request(self, server_conn: object, request_conn: HTTPConnection) -> HTTPMessageDelegate:
        idle_since = self.idle_since
        idle_since[server_conn] = time.monotonic()
        if len(idle_since) > limits.MAX_CONNECTIONS:
            counts = Counter(other.context.remote_ip for other in idle_since)
            quietest = max(idle_since, key=lambda other: (counts[other.context.remote_ip], -idle_since[other]))
            del idle_since[quietest]
            quietest.stream.close()
        return super().start_request(server_conn, request_conn)

    def on_close(self, server_conn: object) -> None:
        self.idle_since.pop(server_conn, None)
        super().on_close(server_conn)


def _listen(host: str, port: int, spare: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        busy = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        if busy and spare:
            return _listen(host, port + 1, spare - 1)
        cause = "another program uses it" if busy else f"this computer does not allow it on {host}"
        raise BadInputError(
            f"Cannot serve the pages on port {port}: {cause}. Choose another with --port, or use --no-web."
        ) from error
