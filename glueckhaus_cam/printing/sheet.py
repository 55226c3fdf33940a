"""What every printed sheet shares: its margins, its heading, and text that is made to fit."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, KeepInFrame

from glueckhaus_cam.printing.paper import MM, PAPERS
from glueckhaus_cam.printing.text import INK, ITALIC, RED, title_font

MARGIN = 13 * MM  # Home printers cannot reach the last 6 to 12 mm.
HEADING_HEIGHT = 24 * MM


class Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.bottom + self.height / 2

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.bottom + by, self.width - 2 * by, self.height - 2 * by)

    def below(self, height: float) -> "Box":
        """What is left under a strip of this height."""
        return self._replace(height=self.height - height)

    def square(self) -> "Box":
        """The largest square in the middle of this box."""
        side, (x, y) = min(self.width, self.height), self.centre
        return Box(x - side / 2, y - side / 2, side, side)


def new_pdf(title: str, paper: str) -> tuple[Canvas, Box]:
    """A canvas, and the part of its pages that can be printed on."""
    canvas = Canvas(BytesIO(), PAPERS[paper], invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor("Glückhaus Cam")
    return canvas, Box(0, 0, *PAPERS[paper]).inset(MARGIN)


def finished(canvas: Canvas) -> bytes:
    return bytes(canvas.getpdfdata())  # type: ignore[no-untyped-call]


def draw_fitted(canvas: Canvas, box: Box, parts: Sequence[Flowable]) -> None:
    """From the top of the box down. If they do not fit, all of them shrink."""
    frame = Frame(*box, leftPadding=0, rightPadding=0, topPadding=0, bottomPadding=0)
    frame.addFromList([KeepInFrame(box.width, box.height, list(parts), mode="shrink", hAlign="CENTER")], canvas)


def draw_heading(canvas: Canvas, page: Box, title: str, motto: str) -> Box:
    """Returns the rest of the page."""
    canvas.setFillColor(INK)
    canvas.setFont(title_font(title), 40)
    canvas.drawCentredString(page.centre[0], page.top - 11 * MM, title)
    canvas.setFillColor(RED)
    canvas.setFont(ITALIC, 14)
    canvas.drawCentredString(page.centre[0], page.top - 19 * MM, motto)
    return page.below(HEADING_HEIGHT)


def draw_frame(canvas: Canvas, box: Box) -> None:
    """A thick line with a thin one inside it, as around a woodcut."""
    canvas.setStrokeColor(INK)
    canvas.setLineWidth(2.2)
    canvas.rect(*box)
    canvas.setLineWidth(0.6)
    canvas.rect(*box.inset(3))
