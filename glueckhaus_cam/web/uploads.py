"""Files that staff send. Each is the whole body of one request, as `upload` in static/js/upload.js sends it."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, abort, current_app, request
from werkzeug.exceptions import HTTPException

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError

View = TypeVar("View", bound=Callable[..., Any])


def takes_upload(most_bytes: int) -> Callable[[View], View]:
    """Lets a route take a body larger than MAX_REQUEST_BYTES. It stands below the route's own decorator."""

    def allow(view: View) -> View:
        vars(view)["upload_bytes"] = most_bytes
        return view

    return allow


def save_upload(path: Path) -> None:
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(request.stream, file)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise BadInputError(f"Cannot store the file: {error.strerror}. Free some room, then send it again.") from error


def upload_name() -> str:
    """What the sender calls the file. It is for messages, never for a path."""
    return request.args.get("name", "The file")[: limits.MAX_FILE_NAME_CHARACTERS]


def refuse_large_bodies() -> None:
    size = request.content_length or 0
    if size <= limits.MAX_REQUEST_BYTES:
        return
    most = getattr(current_app.view_functions.get(request.endpoint or ""), "upload_bytes", None)
    if most is None:
        abort(413, f"The request is larger than {limits.MAX_REQUEST_BYTES:,} bytes. Send less.")
    if size > most:
        abort(413, f"{upload_name()} is larger than {most / 1e6:,.0f} MB. Send a smaller one.")
    free = shutil.disk_usage(current_app.config["UPLOAD_FOLDER"] or tempfile.gettempdir()).free
    if 2 * size + limits.ROOM_BESIDE_UPLOADS_BYTES > free:  # It is stored once as it arrives, and once by its route.
        abort(413, f"The table's disk has no room for {upload_name()}. Free some, or send a smaller file.")


def admits(app: Flask, environ: dict[str, Any]) -> bool:
    """Whether a request passes all the guards, the PIN among them. Its body is not looked at."""
    with app.request_context(dict(environ)):
        try:
            return app.preprocess_request() is None
        except HTTPException:
            return False
