"""How high each camera must hang to see the whole tray. Lengths are in millimetres."""

import math
from dataclasses import dataclass

from glueckhaus_cam.camera.backends.profile import Profile

DIE_MM = 16
WALL_MM = 30  # High enough to keep dice in, and low enough to cast little shadow.
WALL_THICKNESS_MM = 10
SLACK_MM = 20  # Seen beyond each wall, so that a nudged tray stays in view.
POST_GAP_MM = 60  # Between the tray and the post, which keeps the post out of view.
HAND_ROOM_MM = 300  # Under a lower camera, throwing hands knock it.


@dataclass(frozen=True)
class Tray:
    length: float = 240  # Inside the walls.
    width: float = 180


@dataclass(frozen=True)
class FieldOfView:
    profile: Profile
    tray: Tray

    @property
    def height(self) -> int:
        """From the tray's floor to the lens, rounded up to a whole centimetre."""
        sides = zip((self.tray.length, self.tray.width), self.profile.view_degrees, strict=True)
        above_walls = max((side + 2 * (WALL_THICKNESS_MM + SLACK_MM)) / _spread(degrees) for side, degrees in sides)
        in_focus = DIE_MM + 10 * self.profile.nearest_cm
        return 10 * math.ceil(max(WALL_MM + above_walls, in_focus, HAND_ROOM_MM) / 10)

    @property
    def seen(self) -> tuple[float, float]:
        """The length and width in view, at the tray's floor."""
        across, down = self.profile.view_degrees
        return self.height * _spread(across), self.height * _spread(down)

    @property
    def post_distance(self) -> float:
        """From the post's face to the middle of the tray."""
        return self.tray.width / 2 + WALL_THICKNESS_MM + POST_GAP_MM

    @property
    def die_px(self) -> float:
        return DIE_MM * self.profile.size[0] / ((self.height - DIE_MM) * _spread(self.profile.view_degrees[0]))


def _spread(degrees: float) -> float:
    """How wide a view is, for each unit of distance."""
    return 2 * math.tan(math.radians(degrees) / 2)
