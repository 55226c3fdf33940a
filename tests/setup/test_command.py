import json
import os
import subprocess
import sys

import numpy as np
import pytest

from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.vision.tray.calibration import load_calibration
from tests.camera.helpers import write_video
from tests.setup.helpers import FPS, throws


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("films") / "throw.avi", throws((3, 4)), FPS)


def setup(data, source, *flags, typed="", **environment):
    command = [
        sys.executable,
        "-m",
        "glueckhaus_cam",
        "setup",
        "--simulate",
        "--data",
        data,
        "--source",
        source,
        *flags,
    ]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, timeout=120, env=os.environ | environment
    )


def last_line(result):
    return [json.loads(line) for line in result.stdout.splitlines()][-1]


def test_a_good_film_calibrates_and_a_black_one_then_changes_nothing(tmp_path, film):
    good = setup(tmp_path, film, "--yes", "--json", "--corners", "70,50 570,50 570,430 70,430")
    assert (good.returncode, last_line(good)["ok"], last_line(good)["problems"]) == (0, True, [])
    assert last_line(good)["die_px"] == pytest.approx(38, rel=0.15)
    calibration, _ = load_calibration(tmp_path)
    assert calibration.tray[0] == (70, 50)

    black = setup(tmp_path, write_video(tmp_path / "black.avi", np.zeros((9, 96, 128, 3), np.uint8)), "--yes", "--json")
    assert (black.returncode, last_line(black)["ok"], last_line(black)["die_px"]) == (1, False, None)
    assert "too dark" in last_line(black)["problems"][0]
    assert load_calibration(tmp_path)[0] == calibration


def test_the_terminal_asks_again_after_a_bad_answer_and_stops_when_input_ends(tmp_path, film):
    result = setup(tmp_path, film, typed="what\n1,2,3\n70,50 570,50 570,430 70,430\nY\n")
    for words in ("not one of the answers", "four corners in pixels", "Do the dice show 3 and 4?", "Which square"):
        assert words in result.stdout
    assert (result.returncode, load_calibration(tmp_path)) == (2, (None, None))
    assert result.stderr.splitlines()[-1] == "Setup got no answer. Run it in a terminal, or add --yes."


def test_while_the_table_runs_setup_says_exactly_what_to_do(tmp_path, film):
    with data_lock(tmp_path):
        result = setup(tmp_path, film, "--yes")
    assert result.returncode == 2
    assert "/staff/camera" in result.stderr and "sudo systemctl stop glueckhaus-cam" in result.stderr


def test_a_camera_that_another_program_holds_fails_setup_with_the_cure(tmp_path, fake_picamera):
    fake_picamera.fail("busy")
    result = setup(tmp_path, "picamera", "--yes", "--json", PYTHONPATH=str(fake_picamera.folder))
    assert result.returncode == 1
    assert "in use by another program" in last_line(result)["problems"][0]


def test_a_broken_video_gets_one_line(tmp_path):
    (tmp_path / "film.mp4").write_bytes(b"not a film")
    result = setup(tmp_path, tmp_path / "film.mp4", "--yes")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
