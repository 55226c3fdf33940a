"""The live view and the steps of setup, behind the PIN."""

from collections.abc import Callable

from flask import Blueprint, Response, render_template

from glueckhaus_cam.setup.dialogue import SetupState
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.web.bodies import json_body

LiveView = Callable[[], bytes | None]  # The latest JPEG, if there is one yet.


def camera_blueprint(runner: SetupRunner, live_view: LiveView | None) -> Blueprint:
    pages = Blueprint("camera", __name__, url_prefix="/staff")
    pages.add_url_rule("/api/setup", "progress", runner.state)

    @pages.get("/camera")
    def camera() -> str:
        return render_template("camera.html", has_camera=live_view is not None)

    @pages.get("/live.jpg")
    def live() -> Response:
        picture = live_view() if live_view else None
        return Response(picture, mimetype="image/jpeg") if picture else Response(status=204)

    @pages.post("/api/setup/start")
    def start() -> SetupState:
        runner.start(guided=True)
        return runner.state()

    @pages.post("/api/setup/redo")
    def redo() -> SetupState:
        runner.redo(json_body().fields.get("part"))
        return runner.state()

    @pages.post("/api/setup/skip")
    def skip() -> SetupState:
        runner.skip(json_body().fields.get("step"))
        return runner.state()

    @pages.post("/api/setup/answer")
    def answer() -> SetupState:
        fields = json_body().fields
        runner.answer(fields.get("question"), fields.get("choice"), fields.get("corners"))
        return runner.state()

    @pages.post("/api/setup/cancel")
    def cancel() -> SetupState:
        runner.cancel()
        return runner.state()

    return pages
