"""Serves the pages with waitress, beside the table and never in its way."""

import errno
import logging
import socket
import threading
import time
from collections import Counter
from typing import Any, Self

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web.address import page_address
from glueckhaus_cam.web.dispatcher import Channel, Dispatcher

NEWS_SECONDS = 0.025  # How often to look for a new state while pages wait for one; they must show it within 0.2 s.
IDLE_SECONDS = 1.0
STALLED_SECONDS = 30.0  # A phone that has neither sent nor read for this long has walked away.
SPARE_PORTS = 20
UNSENT_BYTES = 4_000_000  # An export pauses with this much unread. No open page is as large, so none holds a thread.

log = logging.getLogger(__name__)


class Server:
    """Serves from the moment it is made until it is closed."""

    def __init__(self, app: Flask, host: str, port: int, or_next: bool = False) -> None:
        listener = _listen(host, port, SPARE_PORTS if or_next else 0)
        self.port: int = listener.getsockname()[1]
        self._host = host
        self._closers = app.extensions["closers"]
        self._dispatcher = Dispatcher(app.extensions.get("tag", str))
        self._sockets: dict[int, Any] = {}
        self._waitress = _waitress(app, listener, self._sockets, self._dispatcher)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="pages", daemon=True)
        self._thread.start()

    @property
    def address(self) -> str:
        return page_address(self._host, self.port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._waitress.pull_trigger()
        self._thread.join()
        for channel in self._channels():
            channel.handle_close()  # Frees any thread that waits for a reader.
        self._dispatcher.shutdown()
        wasyncore.close_all(self._sockets)
        for close in self._closers:
            close()

    def _serve(self) -> None:
        next_sweep = 0.0
        while not self._closing.is_set():
            try:
                wait = NEWS_SECONDS if self._dispatcher.holding else IDLE_SECONDS
                wasyncore.loop(wait, use_poll=True, map=self._sockets, count=1)
                self._dispatcher.release(time.monotonic())
                self._make_room()
                if time.monotonic() >= next_sweep:
                    next_sweep = time.monotonic() + IDLE_SECONDS
                    self._drop_stalled()
            except Exception:
                log.exception("The pages failed, and start again.")
                self._closing.wait(IDLE_SECONDS)

    def _drop_stalled(self) -> None:
        """Waitress closes a connection only once it can write to it, which a stalled one never allows."""
        cutoff = time.time() - STALLED_SECONDS  # Waitress notes activity by the wall clock.
        for channel in self._channels():
            waits_for_us = channel.requests and not channel.total_outbufs_len
            if channel.last_activity < cutoff and not waits_for_us:
                channel.handle_close()

    def _make_room(self) -> None:
        """When full, drop the quietest connection of whoever has the most, so that a newcomer always gets in."""
        channels = self._channels()
        if len(channels) > limits.MAX_CONNECTIONS:
            counts = Counter(channel.addr[0] for channel in channels)
            max(channels, key=lambda channel: (counts[channel.addr[0]], -channel.last_activity)).handle_close()

    def _channels(self) -> list[Channel]:
        return list(self._waitress.active_channels.values())


def _waitress(app: Flask, listener: socket.socket, sockets: dict[int, Any], dispatcher: Any) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A queue in a lane is as meant.
    return create_server(
        app,
        map=sockets,
        _dispatcher=dispatcher,
        sockets=[listener],
        connection_limit=2 * limits.MAX_CONNECTIONS,  # Never reached: at its limit waitress would shut out staff too.
        max_request_header_size=limits.MAX_HEADER_BYTES,
        max_request_body_size=2 * limits.MAX_REQUEST_BYTES,  # A near miss gets the app's clearer answer.
        outbuf_high_watermark=UNSENT_BYTES,
        log_socket_errors=False,
        ident="glueckhaus-cam",
    )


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
