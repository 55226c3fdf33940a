"""Where the LEDs go: drilled through the board, or set in a frame around it. Lengths are in millimetres."""

import io
from collections.abc import Iterator, Sequence

from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.rules.board import LAYOUT
from hardware.draw.optics import BORDER_MM
from hardware.draw.sketch import FAINT, PALE, RED, WHITE, WOOD, Sketch

SQUARE_MM = 60
MIN_SQUARE_MM, MAX_SQUARE_MM = 30, 80  # Three of the largest fit across A4 and Letter.
LED_MM = 5
HOLE_INSET_MM = 8  # From two edges of the square, which leaves its middle to the coins.
SHEET_HEIGHT_MM = 160  # What a sheet can hold besides its heading and ruler.
RULER_MM = 100
RAIL_MM = 40
COLUMNS = max(map(len, LAYOUT))

Rows = Sequence[Sequence[int]]


def square_corners(rows: Rows, side: float) -> Iterator[tuple[int, float, float]]:
    """Each square with its top left corner, measured rightward and downward. Rows are centred."""
    for row, squares in enumerate(rows):
        for column, square in enumerate(squares):
            yield square, (column + (COLUMNS - len(squares)) / 2) * side, row * side


def drilling_template(side: float) -> bytes:
    """The board at full size, some rows to a sheet."""
    output = io.BytesIO()
    canvas = Canvas(output, landscape(A4), invariant=True, pageCompression=False)
    canvas.setTitle("Glückhaus Cam: drilling template")
    rows_a_sheet = int(SHEET_HEIGHT_MM // side)
    sheets = [LAYOUT[first : first + rows_a_sheet] for first in range(0, len(LAYOUT), rows_a_sheet)]
    for number, rows in enumerate(sheets, start=1):
        heading = f"Drilling template, sheet {number} of {len(sheets)}: {side:g} mm squares, {LED_MM} mm holes"
        _sheet(canvas, heading, rows, side)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _sheet(canvas: Canvas, heading: str, rows: Rows, side: float) -> None:
    left, top = (landscape(A4)[0] / mm - COLUMNS * side) / 2, 184
    canvas.scale(mm, mm)
    canvas.setLineWidth(0.25)
    canvas.setFont("Helvetica-Bold", 4.5)
    canvas.drawString(28, 195, heading)
    canvas.setFont("Helvetica", 3.5)
    canvas.drawString(28, 189, "Cut along the dashed lines, and tape the sheets together, with 12 farthest from you.")
    canvas.drawString(32 + RULER_MM, 13, f"Print at actual size: this bar must be {RULER_MM} mm long.")
    canvas.rect(28, 13, RULER_MM, 2, stroke=0, fill=1)
    canvas.setFont("Helvetica-Bold", side / 4)
    for square, x, y in square_corners(rows, side):
        canvas.rect(left + x, top - y - side, side, side)
        canvas.drawCentredString(left + x + side / 2, top - y - 0.65 * side, str(square))
        _hole(canvas, left + x + side - HOLE_INSET_MM, top - y - HOLE_INSET_MM)
    canvas.setDash([2, 2])
    for level in (top, top - len(rows) * side):
        canvas.line(left - 8, level, left + COLUMNS * side + 8, level)


def _hole(canvas: Canvas, x: float, y: float) -> None:
    canvas.circle(x, y, LED_MM / 2)
    canvas.line(x - LED_MM, y, x + LED_MM, y)
    canvas.line(x, y - LED_MM, x, y + LED_MM)


def frame_leds(side: float) -> Iterator[tuple[int, bool, float]]:
    """Each square, whether its LED is on the right rail, and how far below the top of the squares it lies."""
    for row, (first, *others) in enumerate(LAYOUT):
        yield first, False, (row + 0.5) * side
        for place, square in enumerate(others):
            yield square, True, (row + (place + 0.5) / len(others)) * side


def frame_picture(side: float) -> str:
    """To scale: one unit of the picture is one millimetre."""
    width, height = COLUMNS * side + 2 * BORDER_MM, len(LAYOUT) * side + 2 * BORDER_MM
    left, top = 130, 110
    sketch = Sketch("A frame for a painted board", left + width + 380, top + height + 100)
    sketch.box((left - RAIL_MM, top - RAIL_MM), width + 2 * RAIL_MM, height + 2 * RAIL_MM, WOOD)
    sketch.box((left, top), width, height, PALE)
    for square, x, y in square_corners(LAYOUT, side):
        x, y = left + BORDER_MM + x, top + BORDER_MM + y
        sketch.box((x, y), side, side, WHITE)
        sketch.text((x + side / 2, y + side / 2 + 7), str(square), "middle", 20)
    for square, on_right, depth in frame_leds(side):
        edge, outward, y = (
            (left + width, 1, top + BORDER_MM + depth) if on_right else (left, -1, top + BORDER_MM + depth)
        )
        sketch.disc((edge + 8 * outward, y), LED_MM, RED)
        sketch.text((edge + 26 * outward, y + 6), str(square), "middle", 16, bold=True)
        sketch.text((edge + 48 * outward, y + 5), f"{depth:g} mm", "start" if on_right else "end", 12, FAINT)
    notes = (
        f"Rails {RAIL_MM} mm wide, on a thin base.",
        "The board lies loose inside.",
        "Each LED has its number beside it.",
        "Distances are from the top of 12.",
    )
    for line, note in enumerate(notes):
        sketch.text((left + width + 100, top + 22 * line), note)
    return sketch.svg()
