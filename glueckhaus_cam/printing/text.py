"""Type for every printout. The fonts are embedded, and whatever is set in them stays text."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Paragraph, Table

from glueckhaus_cam.errors import BadInputError

INK = HexColor("#24160b")
RED = HexColor("#9c2116")
CREAM = HexColor("#fbf3dd")
TIMBER = HexColor("#dfc893")

# Alegreya has Latin, Greek and Cyrillic letters. In these copies, its lining digits are the default ones.
REGULAR, BOLD, ITALIC, GOTHIC = "alegreya-regular", "alegreya-bold", "alegreya-italic", "grenze-gotisch-latin"
FONTS = {name: TTFont(name, Path(__file__).parent / f"fonts/{name}.ttf") for name in (REGULAR, BOLD, ITALIC, GOTHIC)}
TYPEWRITER = "Courier-Bold"  # In it, l, I and 1 differ. It has only western letters.
SMALLEST_TYPE = 7  # Points.

for _font in FONTS.values():
    registerFont(_font)


def paragraph(words: str, size: float, font: str = REGULAR, **style: Any) -> Paragraph:
    style = {"leading": 1.22 * size, "textColor": INK, **style}
    text = escape(unicodedata.normalize("NFC", words))
    return Paragraph(text, ParagraphStyle(font, fontName=font, fontSize=size, **style))


def heading(words: str, size: float, **style: Any) -> Paragraph:
    return paragraph(words, size, title_font(words), **{"textColor": RED, "spaceBefore": size / 3, **style})


def numbered(steps: Sequence[str], size: float) -> list[Paragraph]:
    bullet: dict[str, Any] = {
        "bulletFontName": BOLD,
        "bulletFontSize": size,
        "bulletColor": RED,
        "leftIndent": 1.5 * size,
    }
    return [
        paragraph(step, size, bulletText=f"{number}.", spaceAfter=size / 4, **bullet)
        for number, step in enumerate(steps, start=1)
    ]


def typed(words: str, size: float, width: float) -> Paragraph:
    """What must be copied letter by letter. It shrinks to fit the width before it breaks."""
    font = TYPEWRITER if words.isascii() else BOLD
    fitted = max(SMALLEST_TYPE, min(size, (width - 1) / stringWidth(words, font, 1)))
    return paragraph(words, fitted, font, leading=1.25 * size)


def grid(rows: Sequence[Sequence[Flowable | Sequence[Flowable] | str]], widths: Sequence[float], *looks: Any) -> Table:
    every_cell = ((0, 0), (-1, -1))
    paddings = {"LEFTPADDING": 0, "RIGHTPADDING": 8, "TOPPADDING": 1, "BOTTOMPADDING": 4}
    style = [("VALIGN", *every_cell, "TOP"), *((side, *every_cell, room) for side, room in paddings.items()), *looks]
    return Table([list(row) for row in rows], list(widths), style=style, hAlign="LEFT")


def title_font(words: str) -> str:
    return BOLD if _missing_letters(words, GOTHIC) else GOTHIC


def check_letters(words: str, what: str) -> None:
    if missing := _missing_letters(words, BOLD):
        raise BadInputError(f"{missing[0]!r} in {what} cannot be printed. Use Latin, Greek or Cyrillic letters.")


def _missing_letters(words: str, font: str) -> list[str]:
    return [letter for letter in unicodedata.normalize("NFC", words) if ord(letter) not in FONTS[font].face.charToGlyph]
