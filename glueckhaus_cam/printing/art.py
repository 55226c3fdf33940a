"""Draws the pages' own SVG art into a PDF, as vectors. It reads only the few shapes that this art uses."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from reportlab.graphics import renderPDF
from reportlab.graphics.shapes import Circle, Drawing, Ellipse, Group
from reportlab.graphics.svgpath import SvgPath
from reportlab.lib.colors import Color, HexColor
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.printing.sheet import Box

PAGES = Path(__file__).parent.parent / "web"
FILES = {
    "king": "static/art/king.svg",
    "wedding": "static/art/wedding.svg",
    "pig": "static/art/pig.svg",
    "Fox": "games/static/fox.svg",
    "Geese": "games/static/goose.svg",
}
ROUND = 1  # ReportLab's code for round ends and corners.
NON_ZERO = 1  # And for SVG's rule of what is inside a path.


def draw_art(canvas: Canvas, name: str, box: Box) -> None:
    """As large as fits, in the middle of the box."""
    root = ElementTree.parse(PAGES / FILES[name]).getroot()
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    scale = min(box.width / width, box.height / height)
    picture = _group(root, {})
    picture.transform = (scale, 0, 0, -scale, 0, height * scale)  # SVG counts from the top, and PDF from the bottom.
    x, y = box.centre
    renderPDF.draw(Drawing(box.width, box.height, picture), canvas, x - width * scale / 2, y - height * scale / 2)


def _group(node: ElementTree.Element, inherited: dict[str, str]) -> Group:
    attributes = inherited | node.attrib
    group = Group()
    if transform := attributes.pop("transform", None):
        _rotate(group, transform)
    tag = node.tag.rpartition("}")[2]
    if tag in ("svg", "g"):
        for child in node:
            group.add(_group(child, attributes))
    elif tag != "title":
        group.add(_shape(tag, attributes))
    return group


def _shape(tag: str, attributes: dict[str, str]) -> Any:
    paint: dict[str, Any] = {
        "fillColor": _colour(attributes.get("fill", "#000000")),
        "strokeColor": _colour(attributes.get("stroke", "none")),
        "strokeWidth": float(attributes.get("stroke-width", 1)),
        "strokeLineCap": ROUND,
        "strokeLineJoin": ROUND,
    }
    if tag == "path":
        return SvgPath(attributes["d"], autoclose="svg", fillMode=NON_ZERO, **paint)
    if tag == "circle":
        return Circle(*(float(attributes[key]) for key in ("cx", "cy", "r")), **paint)
    if tag == "ellipse":
        return Ellipse(*(float(attributes[key]) for key in ("cx", "cy", "rx", "ry")), **paint)
    raise ValueError(f"Printed art cannot hold <{tag}>. Use a path, a circle or an ellipse.")


def _rotate(group: Group, transform: str) -> None:
    rotation = re.fullmatch(r"rotate\((\S+) (\S+) (\S+)\)", transform)
    if not rotation:
        raise ValueError(f"Printed art cannot hold {transform}. Use rotate(ANGLE X Y).")
    angle, x, y = map(float, rotation.groups())
    group.translate(x, y)
    group.rotate(angle)
    group.translate(-x, -y)


def _colour(text: str) -> Color | None:
    return None if text == "none" else HexColor(text)
