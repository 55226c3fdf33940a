"""The volunteer's card: one page, whatever it is given to hold."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.lib.colors import white
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, KeepInFrame, Paragraph, Table

from glueckhaus_cam.printing.access import Wifi, qr_code, typed
from glueckhaus_cam.printing.paper import MM, PAPERS
from glueckhaus_cam.printing.sheet import CREAM, INK, MARGIN, RED, TIMBER, Box, title_font

BODY = ParagraphStyle("card", fontName="Times-Roman", fontSize=10.5, leading=12, textColor=INK)
STEP = ParagraphStyle(
    "step", BODY, leftIndent=15, rightIndent=10, bulletFontName="Times-Bold", bulletFontSize=10.5, bulletColor=RED
)
STRONG = ParagraphStyle("strong", BODY, fontName="Times-Bold")
SPOKEN = ParagraphStyle("spoken", BODY, fontName="Times-Italic")
QR_SIDE = 28 * MM
BEAT_WIDTH = 5  # Points, in the picture of a light's rhythm.
BEATS_SHOWN = 10


class LightRow(NamedTuple):
    rhythm: str  # One character a beat: "#" is lit.
    look: str
    meaning: str


@dataclass(frozen=True)
class CardText:
    """What is the same for every table."""

    tasks: Mapping[str, Sequence[str]]  # Four titles, each with its steps.
    buttons: Sequence[Sequence[str]]  # The first row holds the headings.
    menu: Sequence[str]
    lights: Mapping[str, Sequence[LightRow]]
    messages: Sequence[tuple[Sequence[str], str]]  # What is heard, and what to do.


@dataclass(frozen=True)
class Access:
    """How staff reach this one table."""

    address: str
    pin: str
    wifi: Wifi | None = None


def card_pdf(text: CardText, access: Access, paper: str) -> bytes:
    page = Box(0, 0, *PAPERS[paper]).inset(MARGIN)
    parts = [
        _heading("Glückshaus: the volunteer’s card", size=26),
        _tasks(text.tasks, page.width),
        _heading("Buttons"),
        _buttons(text.buttons, page.width),
        _table([[Paragraph(f"<b>The menu:</b> {escape(' · '.join(text.menu))}", BODY)]], [page.width]),
        _columns([_lights(title, lights, page.width / 2) for title, lights in text.lights.items()], page.width),
        _heading("When the table says"),
        _messages(text.messages, page.width),
        _heading("With a phone: enter or correct rolls, name players, see what is wrong"),
        _access(access, page.width),
    ]
    output = io.BytesIO()
    canvas = Canvas(output, PAPERS[paper], invariant=True)
    canvas.setTitle("Glückhaus Cam: the volunteer’s card")
    frame = Frame(*page, leftPadding=0, rightPadding=0, topPadding=0, bottomPadding=0)
    frame.addFromList([KeepInFrame(page.width, page.height, parts, mode="shrink", hAlign="CENTER")], canvas)
    canvas.save()
    return output.getvalue()


def _text(words: str, style: ParagraphStyle = BODY) -> Paragraph:
    return Paragraph(escape(words), style)


def _heading(words: str, size: float = 15) -> Paragraph:
    style = ParagraphStyle("heading", fontName=title_font(), fontSize=size, leading=1.25 * size, textColor=RED)
    style.spaceBefore = 3
    return _text(words, style)


def _table(rows: Sequence[Sequence[object]], widths: Sequence[float], *looks: tuple[Any, ...]) -> Table:
    every_cell = ((0, 0), (-1, -1))
    paddings = {"LEFTPADDING": 0, "RIGHTPADDING": 6, "TOPPADDING": 0.5, "BOTTOMPADDING": 2}
    style = [("VALIGN", *every_cell, "TOP"), *((side, *every_cell, room) for side, room in paddings.items()), *looks]
    return Table([list(row) for row in rows], list(widths), style=style, hAlign="LEFT")


def _columns(cells: Sequence[Sequence[Flowable]], width: float) -> Table:
    """Two to a row."""
    return _table([cells[first : first + 2] for first in range(0, len(cells), 2)], [width / 2] * 2)


def _tasks(tasks: Mapping[str, Sequence[str]], width: float) -> Table:
    def numbered(steps: Sequence[str]) -> list[Paragraph]:
        return [Paragraph(escape(step), STEP, bulletText=f"{number}.") for number, step in enumerate(steps, start=1)]

    return _columns([[_heading(title), *numbered(steps)] for title, steps in tasks.items()], width)


def _buttons(rows: Sequence[Sequence[str]], width: float) -> Table:
    heads, *buttons = rows
    cells = [[_text(head, STRONG) for head in heads]]
    cells += [[_text(label, STRONG), *map(_text, meanings)] for label, *meanings in buttons]
    widths = [share * width for share in (0.1, 0.35, 0.3, 0.25)]
    return _table(cells, widths, ("LINEBELOW", (0, 0), (-1, -1), 0.5, TIMBER))


def _lights(title: str, lights: Sequence[LightRow], width: float) -> list[Flowable]:
    cells = [[_rhythm(light.rhythm), _text(light.look, STRONG), _text(light.meaning)] for light in lights]
    widths = (BEATS_SHOWN * BEAT_WIDTH + 7, 66)
    return [_heading(title), _table(cells, (*widths, width - sum(widths)))]


def _rhythm(rhythm: str) -> Drawing:
    drawing = Drawing(BEATS_SHOWN * BEAT_WIDTH, BODY.leading)
    for beat, mark in enumerate((rhythm * BEATS_SHOWN)[-BEATS_SHOWN:]):  # A long rhythm has its wink at the end.
        fill = RED if mark == "#" else white
        box = Rect(beat * BEAT_WIDTH, 1.5, BEAT_WIDTH, 7)
        box.setProperties({"fillColor": fill, "strokeColor": RED, "strokeWidth": 0.3})
        drawing.add(box)
    return drawing


def _messages(messages: Sequence[tuple[Sequence[str], str]], width: float) -> Table:
    cells = [[[_text(phrase, SPOKEN) for phrase in heard], _text(cure)] for heard, cure in messages]
    return _table(cells, (0.4 * width, 0.6 * width), ("ROWBACKGROUNDS", (0, 0), (-1, -1), (CREAM, white)))


def _access(access: Access, width: float) -> Table:
    beside_code = width / 2 - QR_SIDE - 2
    copied = partial(typed, size=11, width=beside_code - 6)
    joining: list[object] = ["", _text("Join the same network as the table.")]
    if access.wifi:
        name, password = access.wifi
        words = [_text("Join the Wi-Fi", STRONG), copied(name), _text("Password"), copied(password)]
        note = _text("“No internet” is fine: stay connected.")
        joining = [qr_code(access.wifi.code, QR_SIDE), [*words, note]]
    staff_page = f"{access.address.rstrip('/')}/staff"
    words = [_text("Open the staff page", STRONG), copied(staff_page), _text("PIN"), copied(access.pin)]
    opening = [qr_code(staff_page, QR_SIDE), [*words, _text("Keep this card from visitors.")]]
    return _table([joining + opening], [QR_SIDE + 2, beside_code] * 2)
