"""What the card and the sign both show: the Wi-Fi, an address, and their QR codes."""

import unicodedata
from functools import cache
from typing import NamedTuple
from xml.sax.saxutils import escape

import segno
from reportlab.graphics.shapes import Drawing, Path
from reportlab.lib.colors import black
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph
from segno.helpers import make_wifi_data

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.sheet import FONTS, INK

QR_BORDER = 4  # Blank modules on each side, which a phone needs to find the code.
SMALLEST_TYPE = 7  # Points.
TYPEWRITER = "Courier-Bold"  # In it, l, I and 1 differ. It has only western letters.


class Wifi(NamedTuple):
    name: str
    password: str

    @property
    def code(self) -> str:
        """The text of the QR code that makes a phone join."""
        return make_wifi_data(self.name, self.password, "WPA")


def typed(words: str, size: float, width: float) -> Paragraph:
    """What must be copied letter by letter. It shrinks to fit the width before it breaks."""
    words = unicodedata.normalize("NFC", words)
    font = TYPEWRITER if words.isascii() else _font_for_name(words)
    fitted = max(SMALLEST_TYPE, min(size, (width - 1) / stringWidth(words, font, 1)))
    style = ParagraphStyle("typed", fontName=font, fontSize=fitted, leading=1.25 * size, textColor=INK)
    return Paragraph(escape(words), style)


def _font_for_name(name: str) -> str:
    font = _name_font()
    if missing := [letter for letter in name if ord(letter) not in font.face.charToGlyph]:
        raise BadInputError(
            f"{missing[0]!r} in the Wi-Fi name cannot be printed. "
            "Rename the network with Latin, Greek or Cyrillic letters, or leave out --wifi and its password."
        )
    return font.fontName


@cache
def _name_font() -> TTFont:
    font = TTFont("DejaVu Sans Condensed Bold", str(FONTS / "dejavu-sans-condensed-bold.ttf"))
    registerFont(font)
    return font


def qr_code(content: str, side: float) -> Drawing:
    rows = [list(row) for row in segno.make_qr(content, error="m", encoding="utf-8").matrix_iter(border=QR_BORDER)]
    size = side / len(rows)
    # One path, since a viewer leaves hairlines between separate squares.
    modules = Path(fillColor=black, strokeColor=None)
    for row, darks in enumerate(rows):
        for column in (column for column, dark in enumerate(darks) if dark):
            x, y = column * size, side - row * size
            modules.moveTo(x, y)
            for corner in ((x + size, y), (x + size, y - size), (x, y - size)):
                modules.lineTo(*corner)
            modules.closePath()
    return Drawing(side, side, modules)
