"""The sign for visitors: how to reach the board games from a phone. It is never given the PIN."""

import io
from collections.abc import Sequence

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, KeepInFrame, Paragraph, Spacer

from glueckhaus_cam.printing.access import Wifi, qr_code, typed
from glueckhaus_cam.printing.art import draw_art
from glueckhaus_cam.printing.paper import MM, PAPERS
from glueckhaus_cam.printing.sheet import INK, MARGIN, RED, Box, draw_frame, draw_heading, title_font

BODY = ParagraphStyle("sign", fontName="Times-Roman", fontSize=17, leading=22, textColor=INK, spaceBefore=6)
TYPED_SIZE = 20
PICTURES = ("pig", "Fox", "king", "Geese", "wedding")
PICTURES_HEIGHT = 40 * MM
QR_SIDE = 70 * MM  # Large enough to be scanned from across the table.
GAP = 6 * MM


def sign_pdf(address: str, wifi: Wifi | None, paper: str) -> bytes:
    output = io.BytesIO()
    canvas = Canvas(output, PAPERS[paper], invariant=True)
    canvas.setTitle("Glückhaus Cam: the sign for visitors")
    page = Box(0, 0, *PAPERS[paper]).inset(MARGIN)
    area = draw_heading(canvas, page, "Play while you wait", "Three medieval board games, on your own phone")
    for index, picture in enumerate(PICTURES):
        width = area.width / len(PICTURES)
        place = Box(area.left + index * width, area.top - PICTURES_HEIGHT, width, PICTURES_HEIGHT)
        draw_art(canvas, picture, place.inset(2 * MM))

    lower = area._replace(height=(area.height - PICTURES_HEIGHT) / 2 - GAP)
    upper = lower._replace(bottom=lower.top + GAP)
    room = area.width - QR_SIDE - 2 * GAP
    if wifi:
        words = [
            Paragraph("Point your camera at the code, or choose this network:", BODY),
            typed(wifi.name, TYPED_SIZE, room),
            Paragraph("Password:", BODY),
            typed(wifi.password, TYPED_SIZE, room),
            Paragraph("“No internet” is fine: stay connected.", BODY),
        ]
        _draw_step(canvas, upper, "1. Join the Wi-Fi", wifi.code, words)
    else:
        _draw_step(canvas, upper, "1. Join the Wi-Fi", None, [Paragraph("Ask us which network the table is on.", BODY)])
    games = f"{address.rstrip('/')}/games/"
    words = [
        Paragraph("Point your camera at the code, or type this in your browser:", BODY),
        typed(games, TYPED_SIZE, room),
        Paragraph("Play Nine Men’s Morris, Alquerque, or Fox and Geese, with a friend or against the computer.", BODY),
    ]
    _draw_step(canvas, lower, "2. Open the games", games, words)
    canvas.save()
    return output.getvalue()


def _draw_step(canvas: Canvas, box: Box, title: str, code: str | None, words: Sequence[Flowable]) -> None:
    draw_frame(canvas, box)
    if code:
        qr_code(code, QR_SIDE).drawOn(canvas, box.left + GAP / 2, box.centre[1] - QR_SIDE / 2)
    heading = ParagraphStyle("step", fontName=title_font(), fontSize=32, leading=40, textColor=RED)
    beside = Box(box.left + QR_SIDE + GAP, box.bottom + GAP, box.width - QR_SIDE - 2 * GAP, box.height - 2 * GAP)
    parts = [Spacer(0, GAP), Paragraph(title, heading), *words]
    frame = Frame(*beside, leftPadding=0, rightPadding=0, topPadding=0, bottomPadding=0)
    frame.addFromList([KeepInFrame(beside.width, beside.height, parts, mode="shrink")], canvas)
