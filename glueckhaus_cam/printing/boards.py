"""The four games as one PDF: for each, a board and a page of rules and history. Only Glückshaus is translated."""

from collections.abc import Collection

from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.guides import GUIDES, Guide, rules_in_words
from glueckhaus_cam.printing.art import draw_art
from glueckhaus_cam.printing.guide_page import draw_guide
from glueckhaus_cam.printing.house_board import draw_house
from glueckhaus_cam.printing.line_board import draw_board, draw_position
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import Box, draw_heading, finished, new_pdf
from glueckhaus_cam.printing.text import INK, ITALIC
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.speech.rule_summary import summary
from glueckhaus_cam.speech.wording import Wording

GLUECKSHAUS = "glueckshaus"
PRINTED_GAMES = (GLUECKSHAUS, *GAMES)
PICTURE_HEIGHT = 80 * MM  # At most, under the rules.


def boards_pdf(rules: HouseRules, wording: Wording, paper: str, games: Collection[str] = PRINTED_GAMES) -> bytes:
    canvas, page = new_pdf("Boards and rules", paper)
    canvas.setViewerPreference("PrintScaling", "None")  # Coins fit only at full size.
    if GLUECKSHAUS in games:
        _draw_glueckshaus(canvas, page, rules, wording)
    for name in GAMES:
        if name in games:
            _draw_board_game(canvas, page, name)
    return finished(canvas)


def _draw_glueckshaus(canvas: Canvas, page: Box, rules: HouseRules, wording: Wording) -> None:
    _ = wording.gettext
    guide = Guide(
        motto=_("The House of Fortune"),
        needs=_("You need two dice, and coins or counters."),
        variation=_("Short of time? Agree on a number of minutes or Kings before you start. Then the richest wins."),
        history=_(
            "Glückshaus, the “House of Fortune”, is a modern reconstruction of the late-medieval Game of Seven. "
            "Painted boards with numbered fields survive, and seven, the likeliest throw, often has the place of "
            "honour. The name, and the rules as they are played today, were put together much later. Some of these "
            "rules come from a classroom sheet."
        ),
    )
    draw_house(canvas, draw_heading(canvas, page, "Glückshaus", guide.motto), rules, wording)
    canvas.showPage()
    area = draw_heading(canvas, page, "Glückshaus", guide.motto)
    room = _picture_box(draw_guide(canvas, area, guide, summary(rules, wording), wording))
    for index, picture in enumerate(("pig", "wedding", "king")):
        third = room._replace(left=room.left + index * room.width / 3, width=room.width / 3)
        draw_art(canvas, picture, third.inset(6 * MM))
    canvas.showPage()


def _draw_board_game(canvas: Canvas, page: Box, name: str) -> None:
    opening, guide = start(name), GUIDES[name]
    draw_board(canvas, draw_heading(canvas, page, opening.game.title, guide.motto), opening.game.board)
    canvas.showPage()
    area = draw_heading(canvas, page, opening.game.title, guide.motto)
    room = _picture_box(draw_guide(canvas, area, guide, rules_in_words(opening.game), Wording()))
    draw_position(canvas, room, opening.play(guide.pictured))
    _draw_caption(canvas, room, guide.caption)
    canvas.showPage()


def _picture_box(room: Box) -> Box:
    """The middle of the room under a guide, leaving space for a caption."""
    height = min(PICTURE_HEIGHT, room.height - 14 * MM)
    return room._replace(bottom=room.centre[1] - height / 2 + 2 * MM, height=height)


def _draw_caption(canvas: Canvas, picture: Box, text: str) -> None:
    canvas.setFillColor(INK)
    canvas.setFont(ITALIC, 11)
    canvas.drawCentredString(picture.centre[0], picture.bottom - 5 * MM, text)
