"""What the pages show of the lessons, in Chromium."""

import shutil
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import expect

from glueckhaus_cam.setup.lesson_record import RECORD_NAME
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME, known_faces
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair
from tests.web.serving import serving, sign_in
from tests.web.test_browser import SteadyCapture, press

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

SAMPLES = Path(__file__).parents[1] / "samples"


def test_staff_see_the_taught_faces_and_a_note_and_are_asked_before_all_is_forgotten(tmp_path, visit):
    shutil.copy(SAMPLES / "lessons-1.npz", tmp_path / LESSONS_NAME)
    shutil.copy(SAMPLES / "lessons-from-log-1.json", tmp_path / RECORD_NAME)
    with open_fair(tmp_path, SteadyCapture()) as fair, serving(fair.app) as url:
        page = visit("about:blank", SMALL_PHONE)
        sign_in(page, url, tmp_path)
        page.goto(f"{url}/staff")
        expect(page.locator("#lesson-notes")).to_contain_text("An earlier lesson was dropped.")
        page.goto(f"{url}/staff/camera")
        expect(page.locator("#known-faces small")).to_have_text(["2 lessons"] * 6)
        png = np.frombuffer(page.request.get(f"{url}/staff/lessons/1.png").body(), np.uint8)
        assert np.array_equal(cv2.imdecode(png, cv2.IMREAD_COLOR), known_faces(tmp_path)[0].picture)
        assert_accessible(page)
        press(page, "Clear these notes")
        expect(page.locator("#lesson-notes")).to_be_hidden()
        press(page, "Forget them")  # With no answer, the question is dismissed.
        assert page.request.get(f"{url}/staff/api/lessons").json()["faces"]
        page.on("dialog", lambda dialog: dialog.accept())
        press(page, "Forget them")
        expect(page.locator("#no-lessons")).to_be_visible()
        assert not (tmp_path / LESSONS_NAME).exists()
        page.close()
