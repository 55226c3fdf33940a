"""The page on which a group rewords the table's phrases, records them, and has a natural voice make the rest."""

import base64
import io
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, render_template, request, send_file

from glueckhaus_cam import limits
from glueckhaus_cam.devices.pi import is_pi
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.speech import editing, espeak, natural_voice
from glueckhaus_cam.speech.coin_name import shipped_nouns
from glueckhaus_cam.speech.lines import key_of
from glueckhaus_cam.speech.phrase import Lines
from glueckhaus_cam.speech.recorded import Recordings
from glueckhaus_cam.speech.script import EVERY_ROLL, example_of, lines_by_use, script
from glueckhaus_cam.speech.takes import clip_from_file
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import wav_bytes
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.web.bodies import json_body
from glueckhaus_cam.web.jobs import Job
from glueckhaus_cam.web.uploads import takes_upload

Json = dict[str, Any]

KEY_CHARACTERS = 80
MOST_HEARD_PARTS = 8  # In one sentence.


def words_blueprint(data: Path, language: str) -> Blueprint:
    pages = Blueprint("words", __name__, url_prefix="/staff")
    voice, recordings = Voice(data, language), Recordings(data, language)
    making = Job("Making the voice", pages, "/api/words/job")

    @pages.get("/words")
    def page() -> str:
        wording = voice.wording
        examples = wording.catalogue.pgettext("other names for the coins", "“token”, “an acorn” or “penny, pennies”")
        coins = {"coin_nouns": shipped_nouns(wording.catalogue), "coin_examples": examples}
        return render_template("words.html", wording=wording, limits=limits, on_pi=is_pi(), **coins)

    @pages.get("/api/words")
    def state() -> Json:
        wording = voice.wording
        origins = [[part, voice.clip(part)[0]] for part in script(wording)]  # This also finds damaged recordings.
        return {
            "parts": origins,
            "main": script(wording, *EVERY_ROLL),
            "lines": [_line(line, wording) for line in lines_by_use()],
            "teams": list(map(wording.say_as, wording.teams)),
            "coin": wording.coin_name,
            "spellings": sorted(wording.own.spellings.items()),
            "piper_voice": natural_voice.chosen_voice(wording),
            "has_espeak": espeak.is_installed(),
            "problem": voice.problem,
            "damaged": [part for part, _ in origins if recordings.damaged(part)] if recordings.damaged() else None,
        }

    @pages.get("/api/words/sound.wav")
    def sound() -> Response:
        parts = request.args.getlist("words")
        if len(parts) > MOST_HEARD_PARTS or any(len(part) > 2 * limits.MAX_PHRASE_CHARACTERS for part in parts):
            raise BadInputError("That is too long to be said. Hear one phrase at a time.")
        return send_file(io.BytesIO(wav_bytes(voice.speak(parts))), "audio/wav")

    @pages.post("/api/words/line")
    def reword() -> Json:
        body = json_body()
        texts = body.texts("texts", limits.MAX_PHRASE_CHARACTERS)
        editing.reword(data, voice.wording, body.text("key", KEY_CHARACTERS), texts)
        return state()

    @pages.post("/api/words/coin")
    def rename_coins() -> Json:
        editing.rename_coins(data, language, json_body().text("name", limits.MAX_NAME_CHARACTERS))
        return state()

    @pages.post("/api/words/spelling")
    def spell() -> Json:
        body = json_body()
        name, said = body.text("name", limits.MAX_NAME_CHARACTERS), body.text("said", limits.MAX_PHRASE_CHARACTERS)
        editing.spell(data, name, said)
        return state()

    @pages.post("/api/words/take")
    @takes_upload(limits.MAX_TAKE_BYTES)
    def try_take() -> Json:
        """The take as it would be kept. Nothing is stored until the herald has heard it."""
        return {"sound": base64.b64encode(wav_bytes(clip_from_file(request.get_data()))).decode()}

    @pages.post("/api/words/recording")
    @takes_upload(limits.MAX_TAKE_BYTES)
    def keep_take() -> Json:
        words = request.args.get("words", "")
        if words not in script(voice.wording):
            raise BadInputError("That phrase has been reworded meanwhile. Open the page again.")
        recordings.save(words, clip_from_file(request.get_data()))
        return state()

    @pages.post("/api/words/remove-recording")
    def remove_recording() -> Json:
        recordings.remove(json_body().text("words", 2 * limits.MAX_PHRASE_CHARACTERS))
        return state()

    @pages.post("/api/words/forget-damaged")
    def forget_damaged() -> Json:
        recordings.forget_damaged()
        return state()

    @pages.post("/api/words/make")
    def make() -> Json:
        if is_pi():
            raise BadInputError("A Pi only plays clips. Make them on the laptop, then prepare the card again.")
        name = natural_voice.checked_voice(json_body().text("voice", KEY_CHARACTERS), voice.wording)
        return making.start(partial(natural_voice.make_clips, data, language, name))

    return pages


def _line(line: Lines, wording: Wording) -> Json:
    """`texts` are what staff edit: with their placeholders, and before the coins are renamed."""
    example, own = example_of(line, wording), wording.own_templates(line)
    return {
        "key": key_of(line),
        "kind": "calls" if line.is_call else "plural" if line.counts else "plain",
        "texts": own or wording.shipped_templates(line),
        "reworded": bool(own),
        "example": wording.text(example),
        "example_parts": wording.parts([example]),
        "parts": script(wording, line),
    }
