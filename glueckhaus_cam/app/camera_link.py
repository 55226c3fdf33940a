"""The camera, as one part of a running table."""

import threading
from pathlib import Path

from glueckhaus_cam.camera import messages
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.table.commands import Stop
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.tray.calibration import Calibration


class CameraLink:
    """Brings the camera's news to the table, and stops the table where a film ends."""

    def __init__(
        self, table: Table, source: Source, calibration: Calibration | None, data: Path | None = None, cup: bool = False
    ) -> None:
        self.camera = CameraSupervisor(source, calibration, self._hear, data, cup)
        self._table = table
        self._heard = threading.Event()
        self._began = False
        self._error: str | None = None

    def start(self) -> None:
        """A file must show that it can be played before the open game is given up for it."""
        self.camera.start()
        if self.camera.source.is_file:
            self._heard.wait()
            if not self._began:
                self.check()

    def check(self) -> None:
        if self._error is not None:
            raise BadInputError(self._error)

    def _hear(self, event: messages.Event) -> None:
        if isinstance(event, messages.Ended):
            self._error = event.error
            self._table.submit(Stop())
        else:
            self._began = True
            self._table.see(event)
        self._heard.set()
