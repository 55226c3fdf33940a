import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.outline import ROUND_CORNERS, Outline, find_tray
from glueckhaus_cam.vision.tray.region import depth_in
from glueckhaus_cam.vision.tray.tray_tracker import landmarks, locate
from tests.camera.helpers import TRAY, drawn_tray, furthest, knocked


@settings(derandomize=True, deadline=None, max_examples=6)
@given(st.integers(-25, 25), st.integers(-20, 20), st.integers(-10, 10), st.integers(0, 99))
def test_a_tray_is_found_wherever_it_stands(right, down, degrees, seed):
    frame, corners = knocked(drawn_tray(seed=seed), TRAY, right, down, degrees)
    assert furthest(find_tray(frame).corners, corners) < 8


def test_a_pale_tray_on_dark_cloth_is_found():
    frame = drawn_tray(table=(40, 30, 60), rim=(170, 200, 220), floor=(150, 185, 210))
    assert furthest(find_tray(frame).corners, TRAY) < 8


def test_the_edge_of_a_shadow_is_not_taken_for_the_tray():
    frame = drawn_tray()
    frame[:, 300:] //= 2
    assert furthest(find_tray(frame).corners, TRAY) < 8


def test_rounded_corners_are_found_where_the_sides_would_meet():
    frame = drawn_tray(None)
    cv2.rectangle(frame, (140, 110), (500, 370), (50, 100, 40), 60)
    cv2.rectangle(frame, (140, 110), (500, 370), (50, 100, 40), cv2.FILLED)
    assert furthest(find_tray(frame).corners, TRAY) < 12


@pytest.mark.parametrize(("right", "down", "degrees"), [(180, 0, 0), (170, 140, 0), (0, -140, 8)])
def test_a_tray_that_runs_out_of_the_frame_is_cut_off(right, down, degrees):
    _, corners = knocked(drawn_tray(), TRAY, right, down, degrees)
    assert find_tray(drawn_tray(corners)) == Outline(None, cut_off=True)


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.sampled_from([6, 90]), st.integers(130, 200), st.floats(0.85, 1), st.integers(0, 60), st.integers(0, 99))
def test_six_sided_and_round_trays_are_found_and_followed(sides, radius, squash, degrees, seed):
    turns = np.radians(degrees + np.arange(sides) * 360 / sides)
    rim = tuple(zip(320 + radius * np.cos(turns), 240 + radius * squash * np.sin(turns), strict=True))
    frame = drawn_tray(rim, seed)
    corners = find_tray(frame).corners
    assert len(corners) == min(sides, ROUND_CORNERS)
    assert all(-8 < depth_in(corners, point) < 12 for point in rim)
    bumped, moved = knocked(frame, corners, 25, -15, 1)
    assert furthest(locate(Calibration("", (640, 480), 30, corners, landmarks(frame, corners)), bumped), moved) < 12


def test_beside_a_larger_board_the_tray_is_the_shape_that_holds_the_dice():
    tray = ((30, 150), (200, 150), (200, 300), (30, 300))
    frame = cv2.rectangle(drawn_tray(tray), (250, 40), (600, 440), (60, 60, 150), cv2.FILLED)
    assert furthest(find_tray(frame, [(80, 200), (150, 250)]).corners, tray) < 8


def test_a_bare_table_a_puddle_and_darkness_have_no_outline():
    puddle = drawn_tray(None)
    for centre, radius in (((280, 220), 130), ((400, 290), 90), ((380, 150), 50)):
        cv2.circle(puddle, centre, radius, (50, 100, 40), cv2.FILLED)
    frames = (drawn_tray(None), puddle, np.zeros((480, 640, 3), np.uint8), np.zeros((2, 900, 3), np.uint8))
    assert [find_tray(frame) for frame in frames] == [Outline(None)] * 4
