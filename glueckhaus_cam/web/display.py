"""The table display, open to all."""

import functools
import io

from flask import Blueprint, Response, render_template, send_file

from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.web.state_cache import StateCache


def display_blueprint(state_cache: StateCache) -> Blueprint:
    pages = Blueprint("display", __name__)
    wav = functools.lru_cache(maxsize=1)(Voice().wav)

    @pages.get("/")
    def table() -> str:
        return render_template("display.html")

    @pages.get("/api/state")
    def state() -> Response:
        return state_cache.response()

    @pages.get("/speech/<cue>.wav")
    def speech(cue: str) -> Response:
        """Only the table's own latest cue is spoken, never words from a request."""
        phrases = state_cache.phrases(cue)
        if not phrases:
            return Response(status=204)
        return send_file(io.BytesIO(wav(phrases)), "audio/wav")  # Answers requests for a range, as Safari needs.

    return pages
