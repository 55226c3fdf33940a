"""The first page: the four steps from a download to a game, and the demo."""

import json
import subprocess
import threading
from pathlib import Path
from typing import Any

from flask import Blueprint, current_app, render_template, request

from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.processes import is_service, start_module
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.settings import last_good_settings
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.vision.tray.calibration import FILE_NAME as CALIBRATION_FILE
from glueckhaus_cam.web.address import is_loopback
from glueckhaus_cam.web.jobs import Job

DEMO_THROWS = 100  # A demo that was forgotten ends by itself.


class Demo:
    """`demo` in a process of its own, so that it touches neither this table's game nor its log."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._pages: dict[str, Any] = {}

    @property
    def pages(self) -> dict[str, Any]:
        """Its address and PIN, while it runs."""
        return self._pages if self._process and self._process.poll() is None else {}

    def start(self, progress: Progress) -> dict[str, Any]:
        self.stop()
        arguments = ("demo", "--json", "--port", "0", "--throws", str(DEMO_THROWS))
        process = self._process = start_module("glueckhaus_cam", *arguments)
        assert process.stdout is not None
        self._pages = next((line for line in map(json.loads, process.stdout) if line["event"] == "pages"), {})
        threading.Thread(target=process.communicate, name="demo", daemon=True).start()  # Reads the rest.
        if not self._pages:
            raise DeviceError("The demo did not start. The table's window says why.")
        return self._pages

    def stop(self) -> None:
        self._pages = {}
        if self._process:
            self._process.terminate()


def start_blueprint(data: Path, archive: Archive, restarter: Restarter) -> Blueprint:
    pages = Blueprint("start", __name__, url_prefix="/staff")
    demo, starting = Demo(), Job("Starting the demo", pages, "/api/demo/job")

    def verdict(app: Any) -> object:
        """The latest on the owner's dice. Choosing a camera restarts the table, which drops their pictures."""
        trial = app.extensions.get("dice_trial")
        restarter.kept["verdict"] = (trial and trial.verdict()) or restarter.kept.get("verdict")
        return restarter.kept["verdict"]

    pages.record_once(lambda setup: setup.app.extensions["closers"].extend([demo.stop, lambda: verdict(setup.app)]))

    @pages.get("/start")
    def page() -> str:
        return render_template(
            "start.html",
            verdict=verdict(current_app),
            camera=last_good_settings(data).camera.source,
            is_set_up=(data / CALIBRATION_FILE).exists(),
            has_played=any(event.rolls for event in archive.events()),
            demo=demo.pages,
            offers_demo=is_loopback(request.remote_addr or "") and not is_service(),  # The demo serves no phones.
        )

    @pages.post("/api/demo/start")
    def start_demo() -> dict[str, Any]:
        if is_service():
            raise BadInputError("The demo would slow this table down. Start it on a laptop.")
        return starting.start(demo.start)

    @pages.post("/api/demo/stop")
    def stop_demo() -> dict[str, Any]:
        demo.stop()
        return {}

    return pages
