import cv2
import numpy as np
import pytest

from glueckhaus_cam.camera.exposure import MOST_STOPS, Exposure
from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.tray import quality
from tests.camera.helpers import TRAY, SteeredCamera, drawn_tray

PALE_TRAY = drawn_tray(rim=(150, 150, 150), floor=(160, 160, 160))


def stops_under(camera, sun, seconds=40):
    """The compensation at each frame of a spell of sun."""
    camera.sun, exposure, stops = sun, Exposure(camera), []
    for _ in range(seconds * camera.fps):
        exposure.follow(camera.read(), TRAY)
        stops.append(camera.stops)
    return stops


def test_exposure_follows_the_sun_onto_the_tray_and_off_again_without_hunting():
    camera = SteeredCamera(PALE_TRAY, fps=1)
    assert set(stops_under(camera, 1.0)) == {0}
    sunny = stops_under(camera, 3.0)
    assert sunny == sorted(sunny, reverse=True)
    assert quality.glare(camera.read().frame, TRAY, []) == 0
    assert stops_under(camera, 1.0)[-1] == 0


def test_a_black_tray_is_brightened_only_so_far():
    assert stops_under(SteeredCamera(PALE_TRAY, fps=1), 0.05)[-1] == MOST_STOPS


def test_white_dice_and_a_sunlit_table_are_not_glare():
    frame = cv2.rectangle(drawn_tray(table=(255, 255, 255)), (270, 170), (330, 230), (255, 255, 255), cv2.FILLED)
    assert quality.glare(frame, TRAY, [Die(1, 300, 200, 60, 1.0)]) < 0.002
    assert quality.glare(frame, TRAY, []) > 0.02


@pytest.mark.parametrize("sigma", [2, 3, 5])
@pytest.mark.parametrize("light", [1.0, 0.4])
def test_blur_is_measured_in_pixels_whatever_the_light(sigma, light):
    frame = (cv2.GaussianBlur(drawn_tray(), (0, 0), sigma) * light).astype(np.uint8)
    assert quality.blur_px(frame, None, []) == pytest.approx(sigma, rel=0.3)


def test_a_plain_surface_is_not_called_blurred():
    noise = np.random.default_rng(0).normal(120, 3, (480, 640, 3)).astype(np.uint8)
    assert quality.blur_px(noise, None, []) is None
