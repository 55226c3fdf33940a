import numpy as np

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.vision.dice.reading import Die, Reading
from tests.camera.helpers import TRAY, decoded, drawn_tray, knocked

PEOPLE = (255, 0, 255)
DIE = Die(3, 300, 200, 30, 0.99)
_, TURNED = knocked(drawn_tray(), TRAY, degrees=12)


def shows_people(jpeg):
    blue, green, red = np.moveaxis(decoded(jpeg).astype(int), 2, 0)
    return ((blue - green > 100) & (red - green > 100)).mean() > 0.002


def test_a_stored_picture_shows_nothing_around_the_tray():
    frame = drawn_tray(TURNED, table=PEOPLE)
    assert shows_people(jpeg.live_view(frame, TURNED, Reading((DIE,))))
    assert not shows_people(jpeg.tray_picture(frame, TURNED, [DIE]))


def test_with_no_tray_known_only_the_dice_are_stored():
    frame = drawn_tray(table=PEOPLE)
    picture = jpeg.tray_picture(frame, None, [DIE])
    assert not shows_people(picture)
    assert decoded(picture).shape == (121, 121, 3)
    assert jpeg.tray_picture(frame, None, []) is None


def test_setups_picture_keeps_the_tray_sharp_and_blots_out_the_rest():
    speckles = np.random.default_rng(0).integers(0, 255, (480, 640, 1), np.uint8).repeat(3, axis=2)
    picture = decoded(jpeg.setup_picture(speckles, TRAY, Reading()))
    assert picture.shape == speckles.shape
    assert picture[150:350, 150:500].std() > 50
    assert picture[:60].std() < 10
