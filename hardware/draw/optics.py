"""How high each camera must hang to see the tray, or the tray and the board. Lengths are in millimetres."""

import math
from dataclasses import dataclass

from glueckhaus_cam.camera.backends.profile import Profile, profiles
from glueckhaus_cam.rules.board import LAYOUT

DIE_MM = 16
COIN_MM = 20  # A small coin, such as a five-cent piece.
WALL_MM = 30  # High enough to keep dice in, and low enough to cast little shadow.
WALL_THICKNESS_MM = 10
SLACK_MM = 20  # Seen beyond each wall, so that a nudged tray stays in view.
POST_GAP_MM = 20  # Between the post and the edge of the view.
HAND_ROOM_MM = 300  # Under a lower camera, throwing hands knock it.
BOARD_GAP_MM = 20  # Between the tray and the board.
BORDER_MM = 30  # Of the board, around its squares.
SIDE_DEGREES = 30  # From above, for a camera in a post or a lantern.
NEAR_WALL_MM = 15  # The wall nearest to such a camera. A higher one would hide the dice that lie against it.
WITH_BOARD = "-board"  # Ends the name of a finer profile, for a camera that sees the board too.


@dataclass(frozen=True)
class Tray:
    length: float = 240  # Inside the walls.
    width: float = 180


@dataclass(frozen=True)
class FieldOfView:
    """What one camera must see. With a board, the tray is turned crosswise, and the board lies lengthwise beside it."""

    profile: Profile
    tray: Tray
    square_mm: float = 0  # 0 for no board.

    @property
    def tray_size(self) -> tuple[float, float]:
        """Inside the walls: along the picture's long side, and along its short one."""
        return (self.tray.width, self.tray.length) if self.square_mm else (self.tray.length, self.tray.width)

    @property
    def board_size(self) -> tuple[float, float]:
        along, across = (count * self.square_mm + 2 * BORDER_MM for count in (len(LAYOUT), max(map(len, LAYOUT))))
        return (along, across) if self.square_mm else (0, 0)

    @property
    def size(self) -> tuple[float, float]:
        """Of the tray with its walls, and the board."""
        length, width = (side + 2 * WALL_THICKNESS_MM for side in self.tray_size)
        return length + (BOARD_GAP_MM + self.board_size[0] if self.square_mm else 0), max(width, self.board_size[1])

    @property
    def height(self) -> int:
        """From the tray's floor to the lens, rounded up to a whole centimetre."""
        sides = zip(self.size, self.profile.view_degrees, strict=True)
        above_walls = max((side + 2 * SLACK_MM) / _spread(degrees) for side, degrees in sides)
        in_focus = DIE_MM + 10 * self.profile.nearest_cm
        return 10 * math.ceil(max(WALL_MM + above_walls, in_focus, HAND_ROOM_MM) / 10)

    @property
    def seen(self) -> tuple[float, float]:
        """The length and width in view, at the tray's floor."""
        across, down = self.profile.view_degrees
        return self.height * _spread(across), self.height * _spread(down)

    @property
    def post_distance(self) -> float:
        """From the post's face to the point under the lens."""
        return 10 * math.ceil((self.seen[1] / 2 + POST_GAP_MM) / 10)

    @property
    def die_px(self) -> float:
        return DIE_MM * self._px_per_mm(DIE_MM)

    @property
    def coin_px(self) -> float:
        return COIN_MM * self._px_per_mm(0)

    def _px_per_mm(self, above_floor: float) -> float:
        return self.profile.size[0] / ((self.height - above_floor) * _spread(self.profile.view_degrees[0]))


@dataclass(frozen=True)
class SideView:
    """A camera that looks at the middle of the tray from beside its long side."""

    above: FieldOfView  # The same camera and tray, from straight above.

    @property
    def distance(self) -> float:
        """To the tray's middle. The near rim is then as far along the line of sight as it is from above."""
        return self.above.height + self._half_depth

    @property
    def height(self) -> int:
        return 10 * round(self.distance * math.cos(math.radians(SIDE_DEGREES)) / 10)

    @property
    def beside(self) -> int:
        """Along the table, from the tray's middle to the point under the lens."""
        return 10 * round(self.distance * math.sin(math.radians(SIDE_DEGREES)) / 10)

    @property
    def die_px(self) -> float:
        """At the far wall, where dice look smallest."""
        return self.above.die_px * (self.above.height - DIE_MM) / (self.distance + self._half_depth - DIE_MM)

    @property
    def _half_depth(self) -> float:
        return self.above.size[1] / 2 * math.sin(math.radians(SIDE_DEGREES))


def cameras() -> list[str]:
    return [name for name in profiles() if not name.endswith(WITH_BOARD)]


def wide_profile_name(camera: str) -> str:
    return camera + WITH_BOARD if camera + WITH_BOARD in profiles() else camera


def wide_view(camera: str, tray: Tray, square_mm: float) -> FieldOfView:
    return FieldOfView(profiles()[wide_profile_name(camera)], tray, square_mm)


def _spread(degrees: float) -> float:
    """How wide a view is, for each unit of distance."""
    return 2 * math.tan(math.radians(degrees) / 2)
