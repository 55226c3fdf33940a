import pytest

from glueckhaus_cam.vision.tray.region import around, depth_in, is_region, least_width

BOX = ((0, 0), (40, 0), (40, 10), (0, 10))


@pytest.mark.parametrize("corners", [BOX, BOX[::-1]])
def test_a_region_is_measured_alike_whichever_way_its_corners_run(corners):
    assert is_region(corners)
    assert (depth_in(corners, (20, 3)), depth_in(corners, (45, 5)), least_width(corners)) == (3, -5, 10)


def test_the_region_around_points_has_no_dent_and_no_needless_corner():
    assert around([(5, 5), (20, 0), *BOX[::-1], BOX[0]]) == BOX


def test_a_star_a_dent_and_a_repeated_corner_are_no_regions():
    star = ((0, 10), (6, -8), (-10, 3), (10, 3), (-6, -8))
    assert not any(map(is_region, (star, (*BOX, (5, 5)), (*BOX, BOX[-1]), BOX[:3])))
