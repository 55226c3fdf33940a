"""A page of rules and history."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, Paragraph

from glueckhaus_cam.boardgames.guides import CREDIT, Guide
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import INK, RED, Box, title_font

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=15, textColor=INK, spaceAfter=4)
RULE = ParagraphStyle("rule", BODY, leftIndent=20, bulletFontName="Times-Bold", bulletFontSize=12, bulletColor=RED)
SMALL = ParagraphStyle("small", BODY, fontName="Times-Italic", fontSize=9.5, leading=12, spaceBefore=8)
SIDE_MARGIN = 8 * MM  # Shorter lines are easier to read.


def draw_guide(canvas: Canvas, area: Box, guide: Guide, rules: Sequence[str]) -> Box:
    """Returns the room that is left under the text."""
    paragraphs = _paragraphs(guide, rules)
    frame = Frame(*area, leftPadding=SIDE_MARGIN, rightPadding=SIDE_MARGIN, topPadding=0, bottomPadding=0)
    width = area.width - 2 * SIDE_MARGIN
    used = sum(text.wrap(width, area.height)[1] + max(text.getSpaceBefore(), BODY.spaceAfter) for text in paragraphs)
    frame.addFromList(paragraphs, canvas)
    if paragraphs:
        raise ValueError(f"The guide “{guide.motto}” does not fit on its page. Shorten it.")
    return area.below(used)


def _paragraphs(guide: Guide, rules: Sequence[str]) -> list[Flowable]:
    heading = ParagraphStyle("heading", fontName=title_font(), fontSize=19, leading=24, textColor=RED, spaceBefore=6)
    return [
        Paragraph("How to play", heading),
        Paragraph(escape(guide.needs), BODY),
        *(Paragraph(escape(rule), RULE, bulletText=f"{number}.") for number, rule in enumerate(rules, start=1)),
        Paragraph("Another way", heading),
        Paragraph(escape(guide.variation), BODY),
        Paragraph("History", heading),
        Paragraph(escape(guide.history), BODY),
        Paragraph(escape(CREDIT), SMALL),
    ]
