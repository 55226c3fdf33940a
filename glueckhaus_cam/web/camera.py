"""The live view and the steps of setup, behind the PIN."""

from collections.abc import Callable

from flask import Blueprint, Response, render_template

from glueckhaus_cam.setup.desk import SetupDesk
from glueckhaus_cam.setup.dialogue import State
from glueckhaus_cam.web.bodies import json_body

LiveView = Callable[[], bytes | None]  # The latest JPEG, if there is one yet.


def camera_blueprint(desk: SetupDesk, live_view: LiveView | None) -> Blueprint:
    pages = Blueprint("camera", __name__, url_prefix="/staff")

    @pages.get("/camera")
    def camera() -> str:
        return render_template("camera.html", has_camera=live_view is not None)

    @pages.get("/live.jpg")
    def live() -> Response:
        picture = live_view() if live_view else None
        return Response(picture, mimetype="image/jpeg") if picture else Response(status=204)

    @pages.get("/api/setup")
    def progress() -> State:
        return desk.state()

    @pages.post("/api/setup/start")
    def start() -> State:
        desk.start(guided=True)
        return desk.state()

    @pages.post("/api/setup/answer")
    def answer() -> State:
        fields = json_body().fields
        desk.answer(fields.get("question"), fields.get("choice"), fields.get("corners"))
        return desk.state()

    @pages.post("/api/setup/cancel")
    def cancel() -> State:
        desk.cancel()
        return desk.state()

    return pages
