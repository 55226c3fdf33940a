"""The table display, and the state that it and the staff pages poll."""

import functools
import io
import json
import secrets
import time

from flask import Blueprint, Response, g, render_template, send_file

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.rules.house import TITLES
from glueckhaus_cam.speech.rule_summary import summary
from glueckhaus_cam.speech.wav import wav_bytes
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.translations import translations, wording_tag

FRESH_SECONDS = 10  # Today's totals also change with no roll: at midnight, or when a phone sets the clock.


class StateCache:
    """Encodes the table's state once for each change, and names it with a tag that pages can wait on."""

    def __init__(self, table: Table, archive: Archive) -> None:
        self._table = table
        self._archive = archive
        self._run = secrets.token_hex(4)  # The table counts from 0 again after a restart; an old tag must not match.
        self._encoded = functools.lru_cache(maxsize=2)(lambda version, period, staff: self._encode(staff))
        self._spoken = functools.lru_cache(maxsize=1)(lambda cue_id, phrases: wav_bytes(table.speech.samples(phrases)))

    @property
    def wording(self) -> Wording:
        return self._table.state.wording

    def tag(self) -> str:
        """Differs whenever the state does."""
        return self._tag(self._table.state.version)

    def response(self) -> Response:
        """Made once, however many phones ask."""
        body = self._encoded(self._table.state.version, time.monotonic() // FRESH_SECONDS, g.signed_in)
        return Response(body, mimetype="application/json")

    def sound(self, cue: str) -> bytes | None:
        """The cue of that name as a WAV file, or None if another has followed it."""
        state = self._table.state
        is_latest = cue == self._tag(state.cue_id)
        return self._spoken(state.cue_id, state.cue.phrases) if state.cue and is_latest else None

    def _encode(self, for_staff: bool) -> bytes:
        state = self._table.state
        for_pages = {
            "tag": self._tag(state.version),
            "speech": state.cue and f"/speech/{self._tag(state.cue_id)}.wav",
            "words": state.words,
            "wording": wording_tag(state.wording),
            "title": "A school class" if state.game.rules.children else TITLES[state.game.rules.name],
            "camera_down": bool(state.health.get("camera")),
            "summary": summary(state.game.rules, state.wording),
            "coin_squares": state.game.rules.coin_squares,
            "today": self._today(),
            "needs_staff": any(state.health.values()),
        }
        fields = state.as_json() | for_pages
        if for_staff:
            fields["last_command"] = state.last_command
        else:
            fields["health"] = {}  # It names devices and files.
        return json.dumps(fields).encode()

    def _today(self) -> dict[int, int]:
        try:
            return self._archive.totals_today()
        except GlueckhausError:  # The table tells of a failing log itself, on the very display that this would stop.
            return {}

    def _tag(self, number: int) -> str:
        return f"{self._run}-{number}"


def display_blueprint(state_cache: StateCache) -> Blueprint:
    pages = Blueprint("display", __name__)
    pages.add_url_rule("/api/state", "state", state_cache.response)
    pages.add_url_rule("/staff/api/state", "staff_state", state_cache.response)

    @pages.get("/")
    def table() -> str:
        wording = state_cache.wording
        texts = translations(wording)
        return render_template("display.html", _=wording.gettext, language=wording.language, translations=texts)

    @pages.get("/speech/<cue>.wav")
    def speech(cue: str) -> Response:
        """Only the table's own latest cue is spoken, never words from a request."""
        sound = state_cache.sound(cue)
        if sound is None:
            return Response(status=204)
        return send_file(io.BytesIO(sound), "audio/wav")  # Answers requests for a range, as Safari needs.

    return pages
