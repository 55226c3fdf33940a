"""Try your dice: photos or a video in, a verdict out. Behind the PIN."""

import shutil
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.setup.dice_trial import DiceTrial
from glueckhaus_cam.setup.trial_verdict import LEAST_PICTURES, CheckedPicture
from glueckhaus_cam.web.bodies import Body, json_body
from glueckhaus_cam.web.jobs import Job
from glueckhaus_cam.web.uploads import save_upload, takes_upload, upload_name

UPLOADS_NAME = "trial-uploads"  # In the data folder. A file lies there only while it is read.
LAST_NUMBER = 2**53


def try_dice_blueprint(trial: DiceTrial, data: Path) -> Blueprint:
    pages = Blueprint("try_dice", __name__, url_prefix="/staff")
    job = Job("Trying the dice", pages, "/api/trial/job")
    uploads = data / UPLOADS_NAME
    shutil.rmtree(uploads, ignore_errors=True)  # What a power cut left.

    @pages.get("/try-dice")
    def page() -> str:
        return render_template("try-dice.html", limits=limits, least_pictures=LEAST_PICTURES)

    @pages.get("/api/trial")
    def state() -> dict[str, Any]:
        verdict = trial.verdict()
        pictures = [_as_json(number, checked) for number, checked in trial.pictures().items()]
        return {"pictures": pictures, "verdict": verdict and asdict(verdict), "busy": job.state.running}

    @pages.get("/trial/<int:number>.jpg")
    def picture(number: int) -> Response:
        return Response(trial.picture(number).picture.jpeg, mimetype="image/jpeg")

    @pages.post("/api/trial/files")
    @takes_upload(limits.MAX_TRIAL_FILE_BYTES)
    def add() -> dict[str, Any]:
        path, name = uploads / uuid.uuid4().hex, upload_name()

        def read(progress: Progress) -> list[str]:
            try:
                return trial.add(path, name, progress)
            finally:
                path.unlink(missing_ok=True)

        try:
            uploads.mkdir(exist_ok=True)
        except OSError as error:
            raise BadInputError(f"Cannot store the file: {error.strerror}. Free some room, then try again.") from error
        save_upload(path)
        try:
            return job.start(read)
        except Exception:
            path.unlink()
            raise

    @pages.post("/api/trial/correct")
    def correct() -> dict[str, Any]:
        body = json_body()
        face = body.whole("face", 1, 6) if body.has("face") else None
        trial.correct(_number(body), body.whole("die", 0, LAST_NUMBER), face)
        return state()

    @pages.post("/api/trial/remove")
    def remove() -> dict[str, Any]:
        trial.remove(_number(json_body()))
        return state()

    @pages.post("/api/trial/checked")
    def checked() -> dict[str, Any]:
        trial.mark_checked(_number(json_body()))
        return state()

    @pages.post("/api/trial/teach")
    def teach() -> dict[str, Any]:
        return job.start(trial.teach)

    @pages.post("/api/trial/clear")
    def clear() -> dict[str, Any]:
        job.stop()
        trial.clear()
        return state()

    return pages


def _number(body: Body) -> int:
    return body.whole("picture", 0, LAST_NUMBER)


def _as_json(number: int, checked: CheckedPicture) -> dict[str, Any]:
    dice = [
        {"x": die.x, "y": die.y, "size": die.size, "read": die.face, "face": face, "sure": not die.doubt}
        for die, face in zip(checked.picture.reading.dice, checked.faces, strict=True)
    ]
    outcome = "wrong" if checked.wrong else "asked" if checked.asked else "right"
    return {"number": number, "size": checked.picture.size, "dice": dice, "missed": checked.missed, "outcome": outcome}
