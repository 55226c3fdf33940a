"""What the table has learnt about its own dice, behind the PIN."""

import io
from typing import Any

from flask import Blueprint, Response, abort
from PIL import Image

from glueckhaus_cam.setup.dialogue import SetupState
from glueckhaus_cam.setup.runner import SetupRunner


def lessons_blueprint(runner: SetupRunner) -> Blueprint:
    pages = Blueprint("lessons", __name__, url_prefix="/staff")
    lessons = runner.play_lessons

    @pages.get("/api/lessons")
    def state() -> dict[str, Any]:
        known = lessons.known()
        return {
            "faces": {each.face: each.lessons for each in known.faces},
            "version": "-".join(map(str, known.stamp)),
            "notes": lessons.notes,
            "can_teach": runner.can_teach,
        }

    @pages.get("/lessons/<int:face>.png")
    def picture(face: int) -> Response:
        pictures = {each.face: each.picture for each in lessons.known().faces}
        if face not in pictures:
            abort(404, "That face has had no lesson.")
        png = io.BytesIO()
        Image.fromarray(pictures[face][..., ::-1]).save(png, "PNG")
        return Response(png.getvalue(), mimetype="image/png")

    @pages.post("/api/lessons/teach")
    def teach() -> SetupState:
        runner.teach()
        return runner.state()

    @pages.post("/api/lessons/forget")
    def forget() -> dict[str, Any]:
        lessons.forget()
        return state()

    @pages.post("/api/lessons/dismiss")
    def dismiss() -> dict[str, Any]:
        lessons.dismiss_notes()
        return state()

    return pages
