"""Draws the pages' own SVG art into a PDF, as vectors."""

from pathlib import Path

from reportlab.graphics import renderPDF
from reportlab.pdfgen.canvas import Canvas
from svglib.svglib import svg2rlg

from glueckhaus_cam.printing.sheet import Box

PAGES = Path(__file__).parent.parent / "web"
FILES = {
    "king": "static/art/king.svg",
    "wedding": "static/art/wedding.svg",
    "pig": "static/art/pig.svg",
    "Fox": "games/static/fox.svg",
    "Geese": "games/static/goose.svg",
}


def draw_art(canvas: Canvas, name: str, box: Box) -> None:
    """As large as fits, in the middle of the box."""
    picture = svg2rlg(PAGES / FILES[name])
    assert picture is not None
    scale = min(box.width / picture.width, box.height / picture.height)
    picture.scale(scale, scale)
    x, y = box.centre
    renderPDF.draw(picture, canvas, x - picture.width * scale / 2, y - picture.height * scale / 2)
