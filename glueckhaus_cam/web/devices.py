"""The page on which staff say what this table has: which camera, if any, and whether lights and buttons."""

import base64
import time
from typing import Any

from flask import Blueprint, render_template

from glueckhaus_cam.camera.choices import CameraChoice, camera_choices, choice_behind, picture_from
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.devices.pi import is_pi
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.settings.sections import PinSettings
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.jobs import Job

VIEW_TRIES, VIEW_SECONDS = 50, 0.2  # A camera that the table has only just opened needs a moment.


def devices_blueprint(table: Table, camera: CameraSupervisor | None) -> Blueprint:
    """A choice is saved through the settings page's route."""
    pages = Blueprint("devices", __name__, url_prefix="/staff")
    job = Job("Looking for cameras", pages, "/api/cameras/job")

    @pages.get("/devices")
    def page() -> str:
        has_pins = is_pi() or table.state.simulated
        return render_template("devices.html", settings=table.settings, has_pins=has_pins, pins=PinSettings())

    @pages.post("/api/cameras/look")
    def look() -> dict[str, Any]:
        """A second phone joins the look that is under way."""
        return job.as_json() if job.state.running else job.start(lambda progress: _cameras(camera, progress))

    return pages


def _cameras(camera: CameraSupervisor | None, progress: Progress) -> list[dict[str, object]]:
    choices = camera_choices()
    in_use = choice_behind(camera.source, choices) if camera else None
    found: list[dict[str, object]] = []
    for choice in choices:
        progress(len(found) / len(choices), f"Looking through {choice.name}…")
        seen = _look_through(choice, camera if choice == in_use else None)
        found.append({"source": choice.source, "name": choice.name, "in_use": choice == in_use} | seen)
    return found


def _look_through(choice: CameraChoice, running: CameraSupervisor | None) -> dict[str, str]:
    """The table's own camera is not opened a second time, which would fail, or undo its focus."""
    try:
        return {"picture": picture_from(choice) if running is None else _live_view(running)}
    except DeviceError as error:
        return {"problem": str(error)}


def _live_view(camera: CameraSupervisor) -> str:
    for _ in range(VIEW_TRIES):
        if picture := camera.live_view():
            return base64.b64encode(picture).decode()
        time.sleep(VIEW_SECONDS)
    raise DeviceError("It gives no picture. Close other programs that use it, or plug it in again.")
