"""The pages' own SVG art, and QR codes, as vectors for a PDF."""

from pathlib import Path

import segno
from reportlab.graphics import shapes
from reportlab.lib.colors import black
from reportlab.pdfgen.canvas import Canvas
from svglib.svglib import svg2rlg

from glueckhaus_cam.printing.sheet import Box

QR_BORDER = 4  # Blank modules on each side, which a phone needs to find the code.
PAGES = Path(__file__).parent.parent / "web"
FILES = {
    "king": "static/art/king.svg",
    "wedding": "static/art/wedding.svg",
    "pig": "static/art/pig.svg",
    "coin": "static/art/coin.svg",
    "Fox": "games/static/fox.svg",
    "Geese": "games/static/goose.svg",
}


def art(name: str, width: float, height: float) -> shapes.Drawing:
    """As large as fits, in the middle of this size."""
    picture = svg2rlg(PAGES / FILES[name])
    assert picture is not None
    scale = min(width / picture.width, height / picture.height)
    left, bottom = (width - picture.width * scale) / 2, (height - picture.height * scale) / 2
    return shapes.Drawing(width, height, shapes.Group(*picture.contents, transform=(scale, 0, 0, scale, left, bottom)))


def draw_art(canvas: Canvas, name: str, box: Box) -> None:
    art(name, box.width, box.height).drawOn(canvas, box.left, box.bottom)


def qr_code(content: str, side: float) -> shapes.Drawing:
    rows = [list(row) for row in segno.make_qr(content, error="m", encoding="utf-8").matrix_iter(border=QR_BORDER)]
    size = side / len(rows)
    # One path, since a viewer leaves hairlines between separate squares.
    modules = shapes.Path(fillColor=black, strokeColor=None)
    for row, darks in enumerate(rows):
        for column in (column for column, dark in enumerate(darks) if dark):
            x, y = column * size, side - row * size
            modules.moveTo(x, y)
            for corner in ((x + size, y), (x + size, y - size), (x, y - size)):
                modules.lineTo(*corner)
            modules.closePath()
    return shapes.Drawing(side, side, modules)
