"""A board of points and lines, drawn from its engine's own geometry."""

from reportlab.lib.colors import white
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.boardgames.board import Board, Place
from glueckhaus_cam.boardgames.position import Position
from glueckhaus_cam.printing.art import draw_art
from glueckhaus_cam.printing.sheet import Box, draw_frame
from glueckhaus_cam.printing.text import CREAM, INK

# In steps between neighbouring points.
LINE_WIDTH = 0.025
POINT_RADIUS = 0.11
MAN_RADIUS = 0.34


def step_length(board: Board, area: Box) -> float:
    return area.square().width / (board.span + 1)


def draw_board(canvas: Canvas, area: Box, board: Board) -> None:
    step = step_length(board, area)
    draw_frame(canvas, area.square())
    canvas.setLineWidth(LINE_WIDTH * step)
    canvas.lines([(*_spot(board, area, one), *_spot(board, area, other)) for one, other in board.lines])
    canvas.setFillColor(INK)
    for place in board.places.values():
        canvas.circle(*_spot(board, area, place), POINT_RADIUS * step, stroke=0, fill=1)


def draw_position(canvas: Canvas, area: Box, position: Position) -> None:
    board = position.game.board
    draw_board(canvas, area, board)
    radius = MAN_RADIUS * step_length(board, area)
    for side, side_name in enumerate(position.game.sides):
        for name in position.men(side):
            x, y = _spot(board, area, board.places[board.points[name]])
            _draw_man(canvas, Box(x - radius, y - radius, 2 * radius, 2 * radius), side_name)


def _draw_man(canvas: Canvas, box: Box, side: str) -> None:
    canvas.setLineWidth(0.8)
    canvas.setFillColor({"White": white, "Black": INK}.get(side, CREAM))
    canvas.circle(*box.centre, box.width / 2, fill=1)
    if side not in ("White", "Black"):
        draw_art(canvas, side, box)


def _spot(board: Board, area: Box, place: Place) -> tuple[float, float]:
    square, step = area.square(), step_length(board, area)
    return square.left + (place[0] + 0.5) * step, square.bottom + (place[1] + 0.5) * step
