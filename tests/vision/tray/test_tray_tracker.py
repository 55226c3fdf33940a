import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.tray_tracker import LOST_SECONDS, TrayTracker, landmarks
from tests.camera.helpers import TRAY, drawn_tray, furthest, knocked

FRAME = drawn_tray()


def tracker_after(*frames):
    """Each frame is seen for longer than it takes to lose the tray."""
    tracker = TrayTracker(Calibration("camera", (640, 480), 30, TRAY, landmarks(FRAME, TRAY)), FRAME)
    for number, frame in enumerate(frames):
        for seconds in (0, 1, LOST_SECONDS + 1):
            tracker.see(frame, number * (LOST_SECONDS + 2) + seconds)
    return tracker


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(-50, 50), st.integers(-45, 45), st.integers(-5, 5))
def test_after_a_small_bump_the_tray_is_found_again(right, down, degrees):
    frame, corners = knocked(FRAME, TRAY, right, down, degrees)
    assert furthest(tracker_after(frame).tray, corners) < 8


def test_a_tray_that_is_pushed_across_the_table_is_followed():
    _, corners = knocked(FRAME, TRAY, 35, -20, 3)
    assert furthest(tracker_after(drawn_tray(corners)).tray, corners) < 8


@pytest.mark.parametrize("frame", [knocked(FRAME, TRAY, 200, 30)[0], drawn_tray(None), np.zeros_like(FRAME)])
def test_after_a_large_bump_the_tray_is_lost_until_it_is_put_back(frame):
    assert tracker_after(frame).tray is None
    assert furthest(tracker_after(frame, FRAME).tray, TRAY) < 2


def test_a_view_that_is_blocked_for_a_moment_loses_nothing():
    tracker = tracker_after(FRAME)
    tracker.see(np.zeros_like(FRAME), LOST_SECONDS + 3)
    assert tracker.tray == TRAY


def test_shade_and_an_arm_over_two_corners_move_nothing():
    shaded = FRAME.copy()
    shaded[:, 250:] //= 3
    arm = cv2.line(FRAME.copy(), (0, 400), (640, 400), (120, 150, 200), 110)
    assert [tracker_after(frame).tray for frame in (FRAME // 4, shaded, arm)] == [TRAY] * 3


def test_corners_on_a_plain_cloth_are_trusted_as_they_were_given():
    plain = np.full_like(FRAME, 120)
    tracker = TrayTracker(Calibration("camera", (640, 480), 30, TRAY, landmarks(plain, TRAY)), plain)
    for seconds in (0, 100):
        tracker.see(plain, seconds)
    assert tracker.tray == TRAY
