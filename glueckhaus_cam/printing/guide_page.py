"""A page of rules and history."""

from collections.abc import Sequence

from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.boardgames.guides import CREDIT, Guide
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import Box, draw_fitted
from glueckhaus_cam.printing.text import ITALIC, heading, numbered, paragraph
from glueckhaus_cam.speech.wording import Wording

BODY, HEADING = 12.5, 19  # Points.
SIDE_MARGIN = 8 * MM  # Shorter lines are easier to read.
PICTURE_ROOM = 45 * MM  # At least. Long rules shrink to leave it.


def draw_guide(canvas: Canvas, area: Box, guide: Guide, rules: Sequence[str], wording: Wording) -> Box:
    """Returns the room that is left under the text."""
    _ = wording.gettext
    parts = [
        heading(_("How to play"), HEADING),
        paragraph(guide.needs, BODY, spaceAfter=4),
        *numbered(rules, BODY),
        heading(_("Another way"), HEADING),
        paragraph(guide.variation, BODY),
        heading(_("History"), HEADING),
        paragraph(guide.history, BODY),
        paragraph(_(CREDIT), 9.5, ITALIC, spaceBefore=8),
    ]
    width = area.width - 2 * SIDE_MARGIN
    wanted = sum(part.wrap(width, area.height)[1] + part.getSpaceBefore() + part.getSpaceAfter() for part in parts)
    height = min(wanted, area.height - PICTURE_ROOM)
    draw_fitted(canvas, Box(area.left + SIDE_MARGIN, area.top - height, width, height), parts)
    return area.below(height)
