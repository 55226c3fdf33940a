"""What differs when systemd runs the table: nobody reads a terminal, and nobody is there to mend anything."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glueckhaus_cam.app.lock import FolderInUseError
from glueckhaus_cam.devices.devices import open_devices
from glueckhaus_cam.devices.lights import Scene, Status
from glueckhaus_cam.devices.notify import Notifier
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings import last_good_settings
from glueckhaus_cam.speech.phrases import Line

ALARM_SECONDS = 25  # Then systemd tries again. Well within the 90 s that it allows a start.


@contextmanager
def failing_aloud(data: Path, simulate: bool) -> Iterator[None]:
    """A service that cannot run says so and flashes its status light. Otherwise it would restart in silence all day."""
    try:
        yield
    except GlueckhausError as error:
        # Whoever holds the folder is at a terminal, and needs the pins and the speaker.
        if is_service() and not isinstance(error, FolderInUseError):
            Notifier().status(str(error))
            with open_devices(last_good_settings(data), simulate, data) as devices:
                devices.lights.show(Scene(status=Status.TROUBLE))
                devices.speaker.say([Line.CANNOT_START])
                time.sleep(ALARM_SECONDS)
        raise
