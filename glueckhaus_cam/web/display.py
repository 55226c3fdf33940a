"""The table display, open to all."""

import functools
import io

from flask import Blueprint, Response, render_template, send_file

from glueckhaus_cam.devices.voice import Voice
from glueckhaus_cam.web.bulletin import Bulletin


def display_blueprint(bulletin: Bulletin) -> Blueprint:
    pages = Blueprint("display", __name__)
    wav = functools.lru_cache(maxsize=1)(Voice().wav)

    @pages.get("/")
    def table() -> str:
        return render_template("display.html")

    @pages.get("/api/state")
    def state() -> Response:
        return bulletin.response()

    @pages.get("/speech/<cue>.wav")
    def speech(cue: str) -> Response:
        """Only the table's own latest cue is spoken, never words from a request."""
        phrases = bulletin.phrases(cue)
        if not phrases:
            return Response(status=204)
        return send_file(io.BytesIO(wav(phrases)), "audio/wav")  # Answers requests for a range, as Safari needs.

    return pages
