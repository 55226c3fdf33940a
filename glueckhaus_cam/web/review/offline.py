"""An event as one HTML file that needs nothing else: the report, and every roll with its picture."""

import base64
import io
import re
from collections.abc import Iterator
from pathlib import Path

from flask import current_app
from markupsafe import Markup
from PIL import Image

from glueckhaus_cam.logbook import Archive, Event, LoggedRoll, Selection
from glueckhaus_cam.web.review.report import make_report

WEB = Path(__file__).parent.parent
STYLE_SHEETS = (WEB / "static/css/theme.css", WEB / "review/static/review.css")
DICE = WEB / "static/art/dice.svg"
MEDIA_TYPES = {".svg": "image/svg+xml", ".woff2": "font/woff2"}
# Past this, rolls that nobody doubted get half-size pictures, or a phone could not open the file.
FULL_SIZE_ROLLS = 1000


def offline_page(archive: Archive, event: Event) -> Iterator[str]:
    def picture_of(roll: LoggedRoll) -> str | None:
        jpeg = archive.jpeg(roll.picture)
        if jpeg and event.rolls > FULL_SIZE_ROLLS and not (roll.doubt or roll.earlier_faces or roll.verdict):
            jpeg = _halved(jpeg)
        return _data_address("image/jpeg", jpeg) if jpeg else None

    rolls = archive.rolls(Selection(event=event.id, show="everything"))
    return _file(report=make_report(archive, event), rolls=rolls, picture_of=picture_of)


def report_to_send(archive: Archive, event: Event, day: str | None) -> Iterator[str]:
    """The report alone. It is sent on by e-mail, so it names no player."""
    return _file(report=make_report(archive, event, day), rolls=None, nameless=True)


def _file(**content: object) -> Iterator[str]:
    return current_app.jinja_env.get_template("review/offline.html").generate(
        **content,
        offline=True,
        styles=Markup("".join(map(_self_contained, STYLE_SHEETS))),
        dice=Markup(DICE.read_text(encoding="utf-8")),
    )


def _halved(jpeg: bytes) -> bytes:
    smaller = io.BytesIO()
    try:
        with Image.open(io.BytesIO(jpeg)) as picture:
            picture.draft("RGB", (max(1, picture.width // 2), max(1, picture.height // 2)))
            picture.save(smaller, "JPEG")
    except OSError:  # Cut short by a power cut; a browser still shows what there is.
        return jpeg
    return smaller.getvalue()


def _self_contained(sheet: Path) -> str:
    def embed(address: re.Match[str]) -> str:
        path = sheet.parent / address[1]
        return f'url("{_data_address(MEDIA_TYPES[path.suffix], path.read_bytes())}")'

    return re.sub(r'url\("(\.[^"]+)"\)', embed, sheet.read_text(encoding="utf-8"))


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
