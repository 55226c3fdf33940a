"""The pages, as one part of a running table."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from glueckhaus_cam.app.link import forget_link, store_link
from glueckhaus_cam.app.terminal import Terminal
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings import WebSettings
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.commands import ReportHealth
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.address import EVERY_INTERFACE, LOOPBACK, is_loopback, page_address, qr_text, served_host

if TYPE_CHECKING:
    from glueckhaus_cam.web.server import Server

RETRY_SECONDS = 10


class Pages:
    """Starts the web server. A busy port given with --port is an error; a service plays on and tries again."""

    def __init__(
        self,
        table: Table,
        data: Path,
        runner: SetupRunner,
        camera: CameraSupervisor | None,
        restarter: Restarter,
        web: WebSettings,
        port: int | None,
    ) -> None:
        self._table, self._data, self._runner, self._port = table, data, runner, port
        self._host, self._usual_port = served_host(web), web.port
        self._restarter = restarter
        self._live_view = camera.live_view if camera else None
        self._server: Server | None = None
        self._shown: tuple[str, str] | None = None
        self._tried_at = time.monotonic()
        self._try(insist=port is not None and not is_service())

    @property
    def port(self) -> int | None:
        return self._server.port if self._server else None

    @property
    def want_restart(self) -> bool:
        """A restart waits for the pages' long jobs, which it would cut off."""
        if self._restarter.wanted is None or self._server is None:
            return False
        return not any(job.state.running for job in self._server.app.extensions["jobs"])

    def tend(self, terminal: Terminal) -> None:
        """Try again if it is time to, follow the switch for phones, and show the address whenever it is new."""
        if self._server is None and time.monotonic() - self._tried_at >= RETRY_SECONDS:
            self._try(insist=False)
        if self._server is None:
            return
        if host := self._server.app.config.pop("MOVE_TO", None):
            self._move(self._server, host)
        elif self._shown != (shown := (self._server.host, self._server.app.extensions["auth"].sessions.pin)):
            self._shown = shown
            self._show(self._server, terminal)

    def close(self) -> None:
        forget_link(self._data)
        if self._server is not None:
            self._server.close()

    def _show(self, server: "Server", terminal: Terminal) -> None:
        auth = server.app.extensions["auth"]
        pin = None if is_service() else auth.sessions.pin  # The journal is no place for it.
        qr_code = "" if is_loopback(server.host) else qr_text(server.address)
        terminal.show_pages(server.address, server.port, pin, qr_code)
        if not is_service():
            own_address = page_address(LOOPBACK if server.host == EVERY_INTERFACE else server.host, server.port)
            store_link(self._data, f"{own_address}{auth.link}&next=/staff/start")

    def _move(self, server: "Server", host: str) -> None:
        try:
            server.move_to(host)
        except GlueckhausError as error:
            self.close()
            self._server, self._shown, self._host = None, None, LOOPBACK
            self._table.submit(ReportHealth("pages", str(error)))

    def _try(self, insist: bool) -> None:
        from glueckhaus_cam.web.app import create_app  # Flask takes time and memory that --no-web need not pay.
        from glueckhaus_cam.web.server import Server

        self._tried_at = time.monotonic()
        try:
            app = create_app(self._table, self._data, self._runner, self._live_view, self._restarter)
            port = self._usual_port if self._port is None else self._port
            self._server = Server(app, self._host, port, or_next=self._port is None)
        except (GlueckhausError, OSError) as error:
            if insist and isinstance(error, GlueckhausError):
                raise
            self._table.submit(ReportHealth("pages", str(error)))
            if not is_service():  # The laptop may have left the network of that address, or forbid that port.
                self._host, self._usual_port = LOOPBACK, 0
        else:
            self._table.submit(ReportHealth("pages", None))
