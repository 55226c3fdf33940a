"""Serves the pages with Tornado, on a thread beside the table."""

import asyncio
import errno
import socket
import threading
from collections import Counter
from concurrent.futures import Future
from typing import Any, Self

from flask import Flask
from tornado.iostream import IOStream
from tornado.tcpserver import TCPServer
from tornado.wsgi import WSGIContainer

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web.address import page_address
from glueckhaus_cam.web.connection import READ_BYTES, Connection
from glueckhaus_cam.web.dispatcher import Dispatcher

SPARE_PORTS = 20


class Server:
    """Serves an app from the moment it is made until it is closed."""

    def __init__(self, app: Flask, host: str, port: int, or_next: bool = False) -> None:
        listener = _listen(host, port, SPARE_PORTS if or_next else 0)
        listener.setblocking(False)
        self.port: int = listener.getsockname()[1]
        self._host, self._app = host, app
        self._dispatcher = Dispatcher(app)
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener)], name="pages", daemon=True)
        self._thread.start()

    @property
    def address(self) -> str:
        return page_address(self._host, self.port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._closing.done():
            return
        self._closing.set_result(None)
        self._thread.join()
        self._dispatcher.close()
        for close in self._app.extensions["closers"]:
            close()

    async def _serve(self, listener: socket.socket) -> None:
        acceptor = _Acceptor(self._app, self._dispatcher)
        acceptor.add_socket(listener)
        await asyncio.wrap_future(self._closing)
        acceptor.stop()
        for connection in acceptor.connections:
            connection.close()
        await asyncio.gather(*(connection.closed for connection in acceptor.connections))


class _Acceptor(TCPServer):
    """Takes every new connection. When full, it drops the quietest connection of the address that has the most."""

    def __init__(self, app: Flask, dispatcher: Dispatcher) -> None:
        super().__init__(max_buffer_size=4 * READ_BYTES)
        self.connections: set[Connection] = set()
        self._wsgi, self._dispatcher = WSGIContainer(app), dispatcher

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        if len(self.connections) >= limits.MAX_CONNECTIONS:
            counts = Counter(other.address for other in self.connections)
            quietest = max(self.connections, key=lambda other: (counts[other.address], -other.asked_at))
            self.connections.remove(quietest)
            quietest.close()
        connection = Connection(stream, address[0], self._wsgi, self._dispatcher)
        self.connections.add(connection)
        connection.closed.add_done_callback(lambda _: self.connections.discard(connection))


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
