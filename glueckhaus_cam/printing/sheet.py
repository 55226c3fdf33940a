"""What every sheet of the boards shares: its inks, its type, its margins and its heading."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.printing.paper import MM

FONTS = Path(__file__).parent / "fonts"

INK = HexColor("#24160b")
RED = HexColor("#9c2116")
CREAM = HexColor("#fbf3dd")
TIMBER = HexColor("#dfc893")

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


@cache
def title_font() -> str:
    registerFont(TTFont("Grenze Gotisch", str(FONTS / "grenze-gotisch-latin.ttf")))
    return "Grenze Gotisch"


def draw_heading(canvas: Canvas, page: Box, title: str, motto: str) -> Box:
    """Returns the rest of the page."""
    canvas.setFillColor(INK)
    canvas.setFont(title_font(), 40)
    canvas.drawCentredString(page.centre[0], page.top - 11 * MM, title)
    canvas.setFillColor(RED)
    canvas.setFont("Times-Italic", 14)
    canvas.drawCentredString(page.centre[0], page.top - 19 * MM, motto)
    return page.below(HEADING_HEIGHT)


def draw_frame(canvas: Canvas, box: Box) -> None:
    """A thick line with a thin one inside it, as around a woodcut."""
    canvas.setStrokeColor(INK)
    canvas.setLineWidth(2.2)
    canvas.rect(*box)
    canvas.setLineWidth(0.6)
    canvas.rect(*box.inset(3))
