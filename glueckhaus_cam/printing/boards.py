"""The four games as one PDF: for each, a board and a page of rules and history."""

from collections.abc import Collection
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.guides import GUIDES, Guide, rules_in_words
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.art import draw_art
from glueckhaus_cam.printing.guide_page import draw_guide
from glueckhaus_cam.printing.house_board import draw_house
from glueckhaus_cam.printing.line_board import draw_board, draw_position
from glueckhaus_cam.printing.paper import MM, PAPERS
from glueckhaus_cam.printing.sheet import INK, MARGIN, Box, draw_heading
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.rules.summary import summary

GLUECKSHAUS = "glueckshaus"
PRINTED_GAMES = (GLUECKSHAUS, *GAMES)
HISTORY = (
    "Glückshaus, the “House of Fortune”, is a modern reconstruction of the late-medieval Game of Seven. Painted "
    "boards with numbered fields survive, and seven, the likeliest throw, often has the place of honour. The name, "
    "and the rules as they are played today, were put together much later. The classroom and open-table rules "
    "come from a classroom sheet."
)
PICTURE_HEIGHT = 80 * MM  # At most, under the rules.


def boards_pdf(rules: HouseRules, paper: str, games: Collection[str] = PRINTED_GAMES) -> bytes:
    if paper not in PAPERS:
        raise BadInputError(f"There is no paper size {paper[:20]!r}. Choose one of: {', '.join(PAPERS)}.")
    file = BytesIO()
    canvas = Canvas(file, pagesize=PAPERS[paper], invariant=True)
    canvas.setTitle("Boards and rules")
    canvas.setAuthor("Glückhaus Cam")
    canvas.setViewerPreference("PrintScaling", "None")  # Coins fit only at full size.
    page = printable_box(paper)
    if GLUECKSHAUS in games:
        _draw_glueckshaus(canvas, page, rules)
    for name in GAMES:
        if name in games:
            _draw_board_game(canvas, page, name)
    canvas.save()
    return file.getvalue()


def printable_box(paper: str) -> Box:
    return Box(0, 0, *PAPERS[paper]).inset(MARGIN)


def _draw_glueckshaus(canvas: Canvas, page: Box, rules: HouseRules) -> None:
    guide = Guide(
        motto=f"The House of Fortune, by the {rules.name} rules",
        needs=f"{'Any number of' if rules.walk_up else 'Two or more'} players, two dice, and coins or counters.",
        variation="Short of time? Agree on a number of minutes or Kings before you start. Then the richest wins.",
        history=HISTORY,
    )
    draw_house(canvas, draw_heading(canvas, page, "Glückshaus", guide.motto), rules)
    canvas.showPage()
    room = _picture_box(
        draw_guide(canvas, draw_heading(canvas, page, "Glückshaus", guide.motto), guide, summary(rules))
    )
    for index, picture in enumerate(("pig", "wedding", "king")):
        third = room._replace(left=room.left + index * room.width / 3, width=room.width / 3)
        draw_art(canvas, picture, third.inset(6 * MM))
    canvas.showPage()


def _draw_board_game(canvas: Canvas, page: Box, name: str) -> None:
    opening, guide = start(name), GUIDES[name]
    draw_board(canvas, draw_heading(canvas, page, opening.game.title, guide.motto), opening.game.board)
    canvas.showPage()
    area = draw_heading(canvas, page, opening.game.title, guide.motto)
    room = _picture_box(draw_guide(canvas, area, guide, rules_in_words(opening.game)))
    draw_position(canvas, room, opening.play(guide.pictured))
    _draw_caption(canvas, room, guide.caption)
    canvas.showPage()


def _picture_box(room: Box) -> Box:
    """The middle of the room under a guide, leaving space for a caption."""
    height = min(PICTURE_HEIGHT, room.height - 14 * MM)
    return room._replace(bottom=room.centre[1] - height / 2 + 2 * MM, height=height)


def _draw_caption(canvas: Canvas, picture: Box, text: str) -> None:
    canvas.setFillColor(INK)
    canvas.setFont("Times-Italic", 11)
    canvas.drawCentredString(picture.centre[0], picture.bottom - 5 * MM, text)
