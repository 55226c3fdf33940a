"""What the table has learnt about its own dice, behind the PIN."""

import struct
from typing import Any

from flask import Blueprint, Response, abort

from glueckhaus_cam.setup.dialogue import SetupState
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.vision.dice.reading import Frame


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

    @pages.get("/lessons/<int:face>.bmp")
    def picture(face: int) -> Response:
        pictures = {each.face: each.picture for each in lessons.known().faces}
        if face not in pictures:
            abort(404, "That face has had no lesson.")
        return Response(_bitmap(pictures[face]), mimetype="image/bmp")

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


def _bitmap(picture: Frame) -> bytes:
    """The table's process has no OpenCV, and a BMP needs no encoder. The width must be a multiple of four."""
    height, width = picture.shape[:2]
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + picture.nbytes, 54, 40, width, height, 1, 24)
    return header + bytes(picture[::-1].tobytes())
