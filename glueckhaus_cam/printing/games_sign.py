"""The sign that leads visitors' phones to the three board games. It has the Wi-Fi's password, but never the PIN."""

from collections.abc import Sequence

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from glueckhaus_cam.printing.access import Wifi
from glueckhaus_cam.printing.art import draw_art, qr_code
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import Box, draw_fitted, draw_frame, draw_heading, finished, new_pdf
from glueckhaus_cam.printing.text import heading, paragraph, typed

TYPED_SIZE = 20
PICTURES = ("pig", "Fox", "king", "Geese", "wedding")
PICTURES_HEIGHT = 40 * MM
QR_SIDE = 70 * MM  # Large enough to be scanned from across the table.
GAP = 6 * MM


def games_sign_pdf(address: str, wifi: Wifi | None, paper: str) -> bytes:
    canvas, page = new_pdf("The sign for the board games", paper)
    area = draw_heading(canvas, page, "Play while you wait", "Three medieval board games, on your own phone")
    for index, picture in enumerate(PICTURES):
        width = area.width / len(PICTURES)
        place = Box(area.left + index * width, area.top - PICTURES_HEIGHT, width, PICTURES_HEIGHT)
        draw_art(canvas, picture, place.inset(2 * MM))

    lower = area._replace(height=(area.height - PICTURES_HEIGHT) / 2 - GAP)
    upper = lower._replace(bottom=lower.top + GAP)
    room = area.width - QR_SIDE - 2 * GAP
    words = [_text("Ask us which network the table is on.")]
    if wifi:
        words = [
            _text("Point your camera at the code, or choose this network:"),
            typed(wifi.name, TYPED_SIZE, room),
            _text("Password:"),
            typed(wifi.password, TYPED_SIZE, room),
            _text("“No internet” is fine: stay connected."),
        ]
    _draw_step(canvas, upper, "1. Join the Wi-Fi", wifi.code if wifi else None, words)
    games = f"{address.rstrip('/')}/games/"
    words = [
        _text("Point your camera at the code, or type this in your browser:"),
        typed(games, TYPED_SIZE, room),
        _text("Play Nine Men’s Morris, Alquerque, or Fox and Geese, with a friend or against the computer."),
    ]
    _draw_step(canvas, lower, "2. Open the games", games, words)
    return finished(canvas)


def _text(words: str) -> Flowable:
    return paragraph(words, 18, spaceBefore=6)


def _draw_step(canvas: Canvas, box: Box, title: str, code: str | None, words: Sequence[Flowable]) -> None:
    draw_frame(canvas, box)
    if code:
        qr_code(code, QR_SIDE).drawOn(canvas, box.left + GAP / 2, box.centre[1] - QR_SIDE / 2)
    beside = Box(box.left + QR_SIDE + GAP, box.bottom + GAP, box.width - QR_SIDE - 2 * GAP, box.height - 3 * GAP)
    draw_fitted(canvas, beside, [heading(title, 32), *words])
