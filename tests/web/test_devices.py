"""Choosing the camera, lights and buttons of a running `play`, in Chromium."""

import os

import numpy as np
import pytest
from playwright.sync_api import expect

from glueckhaus_cam.camera.choices import CameraChoice, choice_behind
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.settings import load_settings
from tests.app.helpers import started
from tests.camera.stand_in_webcam import StandInWebcams
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import wait_until
from tests.web.serving import sign_in

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

LOOK_MS = 120_000
BLUE_OF = """picture => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(picture, 0, 0, 1, 1);
  return Math.round(canvas.getImageData(0, 0, 1, 1).data[2] / 100);
}"""


def test_a_camera_is_chosen_by_its_picture_and_what_is_left_out_is_no_fault(tmp_path, visit):
    data, webcams = tmp_path / "data", StandInWebcams(tmp_path / "webcams")
    for name, blue in (("Lid <b>", 100), ("Tray Cam", 200)):
        webcams.plug_in(name, np.full((90, 160, 3), (blue, 50, 50), np.uint8))
    with started("play", "--data", data, "--port", 0, "--simulate", env=os.environ | webcams.environment) as table:
        url = f"http://127.0.0.1:{table.wait_for('pages')['port']}"
        page = visit("about:blank", SMALL_PHONE, expected=["net::ERR_"])
        page.set_default_timeout(LOOK_MS)
        sign_in(page, url, data)
        page.goto(f"{url}/staff/devices")
        lid, tray = (page.get_by_role("button", name=name, exact=True) for name in ("Lid <b>", "Tray Cam"))
        wait_until(lambda: tray.locator("img").evaluate(BLUE_OF) == 2)
        expect(lid).to_contain_text("Lid <b> (in use)")
        assert_accessible(page)
        tray.click()
        page.wait_for_url("**/staff/camera")
        page.locator("#live").wait_for()
        wait_until(lambda: page.locator("#live").evaluate(BLUE_OF) == 2)
        assert load_settings(data).camera.source == "webcam:Tray Cam"

        webcams.unplug("Tray Cam")
        page.goto(f"{url}/staff/devices")
        expect(page.locator("#problem")).to_contain_text("“Tray Cam”, is not plugged in", timeout=LOOK_MS)
        for choice in ("No lights", "No buttons", "No camera: I will tap the dice"):
            with page.expect_navigation():
                page.get_by_role("button", name=choice).click()
        health = page.request.get(f"{url}/staff/api/state").json()["health"]
        assert not {"camera", "lights", "buttons"} & health.keys()
        page.close()


@pytest.mark.parametrize(
    ("source", "name"),
    [("auto", "Pi"), ("picamera", "Pi"), ("usb:1", "B"), ("usb:2", None), ("webcam:a", "A"), ("demo", None)],
)
def test_the_camera_that_the_table_has_open_is_known_in_the_list(source, name):
    choices = [CameraChoice("picamera", "Pi"), CameraChoice("webcam:A", "A"), CameraChoice("webcam:B", "B")]
    found = choice_behind(Source.parse(source), choices)
    assert (found and found.name) == name
