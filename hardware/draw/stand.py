"""The tray and the stand, to scale: one unit of the picture is one millimetre."""

from glueckhaus_cam.rules.board import LAYOUT
from hardware.draw.board import square_corners
from hardware.draw.optics import (
    BORDER_MM,
    DIE_MM,
    NEAR_WALL_MM,
    SIDE_DEGREES,
    WALL_MM,
    WALL_THICKNESS_MM,
    FieldOfView,
    SideView,
)
from hardware.draw.sketch import BLUE, FAINT, INK, PALE, WHITE, WOOD, Sketch

TIMBER_MM = 20
BASE_MM = 12
CAMERA_MM = 20  # From the arm down to the lens.
MARGIN = 90


def stand_picture(view: FieldOfView) -> str:
    seen_length, seen_width = view.seen
    side_middle = MARGIN + view.post_distance + TIMBER_MM
    plan_middle = side_middle + seen_width / 2 + 170 + seen_length / 2
    floor = MARGIN + TIMBER_MM + CAMERA_MM + view.height
    title = f"{view.profile.title}: the stand for the tray{' and the board' if view.square_mm else ''}"
    sketch = Sketch(title, round(plan_middle + seen_length / 2 + 30), floor + 90)
    _side(sketch, view, side_middle, floor)
    _plan(sketch, view, plan_middle, MARGIN + view.post_distance + TIMBER_MM)
    sketch.text((side_middle, floor + 70), "From the side", "middle", bold=True)
    sketch.text((plan_middle, floor + 70), "From above", "middle", bold=True)
    return sketch.svg()


def side_stand_picture(view: SideView) -> str:
    half, lens = view.above.tray_size[1] / 2, (MARGIN + TIMBER_MM + CAMERA_MM / 2, MARGIN)
    middle, floor = lens[0] + view.beside, lens[1] + view.height
    near, far = middle - half - WALL_THICKNESS_MM, middle + half + WALL_THICKNESS_MM
    sketch = Sketch(f"{view.above.profile.title}: in a post at the side", round(far + 200), floor + 90)
    sketch.shape(lens, (far + 20, floor), (near - 20, floor), fill=PALE, edge="none")
    sketch.line(lens, (middle, floor), width=1, dashed=True)
    sketch.box((MARGIN, floor), far + 20 - MARGIN, BASE_MM, WOOD)
    sketch.box((MARGIN, MARGIN - TIMBER_MM), TIMBER_MM, view.height + TIMBER_MM, WOOD)
    sketch.disc(lens, CAMERA_MM / 2, INK)
    sketch.box((near, floor - NEAR_WALL_MM), WALL_THICKNESS_MM, NEAR_WALL_MM, WOOD)
    sketch.box((middle + half, floor - WALL_MM), WALL_THICKNESS_MM, WALL_MM, WOOD)
    for die in (middle - 40, middle + 15):
        sketch.box((die, floor - DIE_MM), DIE_MM, DIE_MM, WHITE)
    sketch.measure((far + 35, lens[1]), (far + 35, floor), f"{view.height} mm to the lens")
    sketch.measure((lens[0], floor + 40), (middle, floor + 40), f"{view.beside} mm")
    sketch.text((lens[0] + 30, lens[1] + 5), f"{SIDE_DEGREES}° from straight down")
    sketch.text((MARGIN, floor + 70), f"The near wall is {NEAR_WALL_MM} mm high, the others {WALL_MM} mm", colour=BLUE)
    return sketch.svg()


def _side(sketch: Sketch, view: FieldOfView, middle: float, floor: float) -> None:
    half, half_seen = view.tray_size[1] / 2, view.seen[1] / 2
    lens, post = floor - view.height, middle - view.post_distance - TIMBER_MM
    arm = lens - CAMERA_MM - TIMBER_MM
    sketch.shape((middle, lens), (middle + half_seen, floor), (middle - half_seen, floor), fill=PALE, edge="none")
    sketch.box((post, floor), middle + half_seen - post, BASE_MM, WOOD)
    sketch.box((post, arm), TIMBER_MM, floor - arm, WOOD)
    sketch.line((post + TIMBER_MM, arm + 90), (post + 90, arm + TIMBER_MM), width=6)
    sketch.box((post, arm), middle + 25 - post, TIMBER_MM, WOOD)
    sketch.box((middle - 13, lens - CAMERA_MM), 26, CAMERA_MM, INK)
    for wall in (middle - half - WALL_THICKNESS_MM, middle + half):
        sketch.box((wall, floor - WALL_MM), WALL_THICKNESS_MM, WALL_MM, WOOD)
    for die in (middle - 40, middle + 15):
        sketch.box((die, floor - DIE_MM), DIE_MM, DIE_MM, WHITE)
    right = middle + half_seen + 15
    sketch.measure((right, lens), (right, floor), f"{view.height} mm to the lens")
    sketch.measure((post + TIMBER_MM, arm - 12), (middle, arm - 12), f"{view.post_distance:g} mm")
    sketch.text((middle, floor + 34), f"Walls {WALL_MM} mm high", "middle", colour=BLUE)


def _plan(sketch: Sketch, view: FieldOfView, middle: float, level: float) -> None:
    (seen_length, seen_width), (length, width), wall = view.seen, view.tray_size, WALL_THICKNESS_MM
    left, top = middle - view.size[0] / 2 + wall, level - width / 2
    sketch.box((middle - seen_length / 2, level - seen_width / 2), seen_length, seen_width, PALE, edge=FAINT)
    sketch.box((left - wall, top - wall), length + 2 * wall, width + 2 * wall, WOOD)
    sketch.box((left, top), length, width, WHITE)
    if view.square_mm:
        _board(sketch, view, middle + view.size[0] / 2, level)
        above = level - view.size[1] / 2 - 14
        sketch.measure((left - wall, above), (middle, above), f"{view.size[0] / 2:g} mm to the lens")
    post = level - view.post_distance - TIMBER_MM
    sketch.box((middle - TIMBER_MM / 2, post), TIMBER_MM, TIMBER_MM, WOOD)
    sketch.text((middle + 18, post + 15), "Post, on the volunteer's side")
    sketch.line((middle, post + TIMBER_MM), (middle, level), width=1, dashed=True)
    sketch.disc((middle, level), 7, INK)
    sketch.measure((left, top + width - 14), (left + length, top + width - 14), f"{length:g} mm")
    sketch.measure((left + 14, top), (left + 14, top + width), f"{width:g} mm")
    seen = f"The lens is above the black dot, and sees {seen_length:.0f} × {seen_width:.0f} mm."
    sketch.text((middle, level + seen_width / 2 + 22), seen, "middle", colour=FAINT)


def _board(sketch: Sketch, view: FieldOfView, right: float, level: float) -> None:
    (length, width), side = view.board_size, view.square_mm
    sketch.box((right - length, level - width / 2), length, width, WOOD)
    for square, across, along in square_corners(LAYOUT, side):
        x, y = right - BORDER_MM - along - side, level - width / 2 + BORDER_MM + across
        sketch.box((x, y), side, side, WHITE)
        sketch.text((x + side / 2, y + side / 2 + 5), str(square), "middle")
