"""Each picture in the guide gets the problem that the guide names."""

import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration import draw
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.tray.calibration import load_calibration
from glueckhaus_cam.vision.tray.outline import find_tray
from tests.camera.helpers import furthest
from tests.setup.helpers import FilmCamera, Volunteer, throws


@pytest.fixture(scope="module")
def bad_views():
    return draw.bad_views()


def unguided(frames, data):
    volunteer = Volunteer(FilmCamera(frames), data)
    volunteer.devices.lights.led_count = 0
    volunteer.runner.start(guided=False)
    volunteer.end()
    return volunteer


def test_one_throw_in_a_good_view_is_enough(tmp_path):
    assert unguided([draw.good_view()] * 10, tmp_path).problems() == {}
    calibration, _ = load_calibration(tmp_path)
    assert calibration.die_px == pytest.approx(38, rel=0.15)
    assert furthest(calibration.tray, CORNERS) < 6
    assert cv2.imread(str(tmp_path / "setup.jpg")).shape == (480, 640, 3)


@pytest.mark.parametrize("name", ["glare", "small", "slanted", "cut-off"])
def test_a_warning_names_its_problem_and_leaves_setup_ok(tmp_path, bad_views, name):
    volunteer = unguided([bad_views[name]] * 10, tmp_path)
    assert name in volunteer.problems()
    assert volunteer.problems().keys() <= {name, "misread"}
    assert volunteer.end()["ok"]


def test_a_dim_view_is_called_dark(tmp_path, bad_views):
    assert "dark" in unguided([bad_views["dark"]] * 10, tmp_path).problems()


def test_a_black_view_fails_and_says_why_aloud(tmp_path):
    volunteer = unguided([np.zeros((240, 320, 3), np.uint8)] * 10, tmp_path)
    assert volunteer.devices.speaker.said[-1] == (SetupLine.DARK, SetupLine.NO_DICE, SetupLine.FAILED)
    assert (volunteer.end()["ok"], load_calibration(tmp_path)) == (False, (None, None))


@pytest.mark.parametrize("sigma", [3.5, 5, 12])
def test_a_blurred_view_fails_as_blurred(tmp_path, sigma):
    assert unguided([cv2.GaussianBlur(draw.good_view(), (0, 0), sigma)] * 10, tmp_path).problems()["blurred"]


def test_an_empty_tray_fails_for_want_of_dice_and_nothing_else(tmp_path):
    assert unguided(throws(), tmp_path).problems() == {"no-dice": True}


def test_with_no_outline_the_whole_frame_is_used(tmp_path):
    assert unguided([draw.good_view()[100:380, 100:540]] * 10, tmp_path).problems() == {"no-outline": False}
    assert load_calibration(tmp_path)[0].tray is None


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="Needs poppler-utils")
def test_the_printed_mat_is_found_at_its_stated_size(tmp_path):
    mat = Path(draw.__file__).with_name("tray-mat.pdf")
    subprocess.run(["pdftoppm", "-r", "50.8", "-png", "-singlefile", mat, tmp_path / "mat"], check=True)
    corners = np.array(find_tray(cv2.imread(str(tmp_path / "mat.png"))).corners)
    assert (corners[2] - corners[0]) / 2 == pytest.approx((240, 180), abs=4)  # Two pixels a millimetre.
