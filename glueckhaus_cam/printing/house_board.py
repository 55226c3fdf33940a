"""The Glückshaus board, drawn as a timbered house."""

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.languages.catalogue import N_
from glueckhaus_cam.printing.art import draw_art
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import Box, draw_frame
from glueckhaus_cam.printing.text import BOLD, CREAM, INK, ITALIC, RED, TIMBER, title_font
from glueckhaus_cam.rules.board import FOUR, KING, LAYOUT, PIG, WEDDING
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.speech.rule_summary import roll_rules
from glueckhaus_cam.speech.wording import Wording

COLUMNS = 3
PICTURED = {
    KING: ("king", N_("The King takes every coin")),
    WEDDING: ("wedding", N_("The Wedding: leave a coin")),
    PIG: ("pig", N_("The Pig takes all but 7")),
}
WEDDING_ROW_SHARE = 1.3  # Against the other rows: gifts pile up there.
FOUR_CELL = (2, 0)  # Row and column of the optional square.
RULE_FOR_FOUR_CELL = (len(LAYOUT) - 1, 0)
REMINDER_CELL = (len(LAYOUT) - 1, 2)
REMINDER = N_("On a square with a ring, take the coin, or leave one if it is empty.")


def square_boxes(area: Box, rules: HouseRules) -> dict[int, Box]:
    cells = _cells(area)
    boxes = {
        square: cells[row, column]
        for row, squares in enumerate(LAYOUT)
        for column, square in enumerate(squares, start=(COLUMNS - len(squares)) // 2)
    }
    return boxes | {FOUR: cells[FOUR_CELL]} if FOUR in rules.squares else boxes


def draw_house(canvas: Canvas, area: Box, rules: HouseRules, wording: Wording) -> None:
    cells, squares = _cells(area), square_boxes(area, rules)
    notes = {RULE_FOR_FOUR_CELL: roll_rules(rules, wording).four, REMINDER_CELL: wording.gettext(REMINDER)}
    for (row, column), box in cells.items():
        if box in squares.values():
            continue
        if row == 0:
            _draw_roof(canvas, box, rises_to_right=column == 0)
        elif (row, column) in notes:
            _draw_note(canvas, box, notes[row, column])
        else:
            _draw_wall(canvas, box)
    for square, box in squares.items():
        _draw_square(canvas, box, square, wording)


def _cells(area: Box) -> dict[tuple[int, int], Box]:
    shares = [WEDDING_ROW_SHARE if WEDDING in squares else 1 for squares in LAYOUT]
    unit, width = area.height / sum(shares), area.width / COLUMNS
    return {
        (row, column): Box(area.left + column * width, area.top - unit * sum(shares[: row + 1]), width, unit * share)
        for row, share in enumerate(shares)
        for column in range(COLUMNS)
    }


def _draw_square(canvas: Canvas, box: Box, square: int, wording: Wording) -> None:
    canvas.setFillColor(CREAM)
    canvas.rect(*box, stroke=0, fill=1)
    draw_frame(canvas, box)
    canvas.setFillColor(RED)
    canvas.setFont(BOLD, 40)
    # The number stands to one side, where no coin hides it.
    canvas.drawCentredString(box.left + 11 * MM, box.centre[1] - 13, str(square))
    beside = Box(box.left + 20 * MM, box.bottom, box.width - 20 * MM, box.height).inset(2.5 * MM)
    if square not in PICTURED:
        canvas.setStrokeColor(TIMBER)
        canvas.setLineWidth(1.5)
        canvas.circle(*beside.centre, 15 * MM)
        return
    picture, caption = PICTURED[square][0], wording.gettext(PICTURED[square][1])
    draw_art(canvas, picture, beside._replace(bottom=beside.bottom + 4.5 * MM, height=beside.height - 4.5 * MM))
    canvas.setFillColor(INK)
    font = title_font(caption)
    canvas.setFont(font, min(13, (box.width - 6 * MM) / canvas.stringWidth(caption, font, 1)))
    canvas.drawCentredString(box.centre[0], box.bottom + 2.8 * MM, caption)


def _draw_roof(canvas: Canvas, box: Box, rises_to_right: bool) -> None:
    eaves, ridge = (box.left, box.right) if rises_to_right else (box.right, box.left)
    slope = canvas.beginPath()
    slope.moveTo(eaves, box.bottom)
    slope.lineTo(ridge, box.top)
    slope.lineTo(ridge, box.bottom)
    slope.close()
    canvas.saveState()
    canvas.setStrokeColor(INK)
    canvas.setLineWidth(2.2)
    canvas.setLineJoin(1)
    canvas.clipPath(slope, stroke=1)
    _draw_tiles(canvas, box)
    canvas.restoreState()


def _draw_tiles(canvas: Canvas, box: Box, across: int = 9) -> None:
    size = box.width / across
    canvas.setStrokeColor(RED)
    canvas.setLineWidth(0.8)
    for row in range(2 * across):
        for column in range(across + 1):
            x, y = box.left + (column - row % 2 / 2) * size, box.bottom + row * size / 2
            canvas.arc(x, y, x + size, y + size, 180, 180)


def _draw_wall(canvas: Canvas, box: Box) -> None:
    inner = box.inset(3)
    canvas.setStrokeColor(TIMBER)
    canvas.setLineWidth(5)
    canvas.rect(*inner)
    canvas.lines(
        [(inner.left, inner.bottom, inner.right, inner.top), (inner.left, inner.top, inner.right, inner.bottom)]
    )
    _draw_outline(canvas, box)


def _draw_note(canvas: Canvas, box: Box, text: str) -> None:
    font, size, leading = ITALIC, 14, 17
    lines = simpleSplit(text, font, size, box.width - 12 * MM)
    x, y = box.centre
    canvas.setFillColor(INK)
    canvas.setFont(font, size)
    for number, line in enumerate(lines):
        canvas.drawCentredString(x, y + leading * ((len(lines) - 1) / 2 - number) - size / 3, line)
    _draw_outline(canvas, box)


def _draw_outline(canvas: Canvas, box: Box) -> None:
    canvas.setStrokeColor(INK)
    canvas.setLineWidth(2.2)
    canvas.rect(*box)
