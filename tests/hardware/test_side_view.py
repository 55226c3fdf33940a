import math

import pytest

from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.setup.problems import GOOD_DIE_PX
from hardware.draw import optics
from hardware.draw.optics import FieldOfView, SideView, Tray


@pytest.mark.parametrize("camera", optics.cameras())
def test_from_the_side_each_camera_sees_the_whole_rim_and_dice_large_enough(camera):
    view = SideView(FieldOfView(profiles()[camera], Tray()))
    assert view.die_px >= GOOD_DIE_PX
    (length, width), aim = view.above.size, complex(view.beside, -view.height)
    for along in (-width / 2, width / 2):
        rim = (aim + complex(along, optics.WALL_MM)) / aim * abs(aim)  # Along the line of sight, and above it.
        angles = math.atan2(length / 2, rim.real), math.atan2(abs(rim.imag), rim.real)
        assert all(math.degrees(a) < d / 2 for a, d in zip(angles, view.above.profile.view_degrees, strict=True))
