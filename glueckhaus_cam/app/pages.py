"""The pages, as one part of a running table."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from glueckhaus_cam.app.service import is_service
from glueckhaus_cam.app.terminal import Terminal
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.settings import WebSettings
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.commands import ReportHealth
from glueckhaus_cam.table.restarter import Restarter
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.address import qr_text
from glueckhaus_cam.web.pin import staff_pin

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
        self._table, self._data, self._runner, self._web, self._port = table, data, runner, web, port
        self._restarter = restarter
        self._live_view = camera.live_view if camera else None
        self._server: Server | None = None
        self._shown = False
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
        """Try again if it is time to, and show the address once there is one."""
        if self._server is None and time.monotonic() - self._tried_at >= RETRY_SECONDS:
            self._try(insist=False)
        if self._server is not None and not self._shown:
            self._shown = True
            address = self._server.address
            pin = None if is_service() else self._pin  # The journal is no place for it.
            terminal.show_pages(address, self._server.port, pin, qr_text(address))

    def close(self) -> None:
        if self._server is not None:
            self._server.close()

    def _try(self, insist: bool) -> None:
        from glueckhaus_cam.web.app import create_app  # Flask takes time and memory that --no-web need not pay.
        from glueckhaus_cam.web.server import Server

        self._tried_at = time.monotonic()
        try:
            self._pin = staff_pin(self._data)
            app = create_app(self._table, self._data, self._runner, self._live_view, self._restarter)
            port = self._web.port if self._port is None else self._port
            self._server = Server(app, self._web.host, port, or_next=self._port is None)
        except (GlueckhausError, OSError) as error:
            if insist and isinstance(error, GlueckhausError):
                raise
            self._table.submit(ReportHealth("pages", str(error)))
        else:
            self._table.submit(ReportHealth("pages", None))
