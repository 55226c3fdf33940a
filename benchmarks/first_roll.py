"""An owner's way from the download to a logged roll: its taps and seconds.

The Linux starter installs into an empty folder, with no cache. Chromium then follows the first page, with rendered
photos and a stand-in webcam. Nothing is typed. The seconds leave out a person's own: taking photos, reading, aiming.
"""

import itertools
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
from playwright.sync_api import expect, sync_playwright

from glueckhaus_cam.simulation.stage import Stage
from tests.camera.stand_in_webcam import StandInWebcams
from tests.starters.helpers import LINUX, double_click, environment, opened, unpack
from tests.vision.dice.pictures import picture

PHOTOS = [(1, 2), (3, 4), (5, 6), (1, 6), (2, 5)]
SETUP_THROWS = [(2, 3), (4, 6), (1, 5)]
ROLL = (4, 5)
WEBCAM = "Tray Cam"
FPS = 8
PATIENCE_SECONDS = 300


class Owner:
    """Taps, throws, and notes when each goal is reached."""

    def __init__(self, page, home):
        self.page, self.home = page, home
        self.webcams, self.stage = StandInWebcams(home / "webcams"), Stage(4, FPS)
        self.webcams.plug_in(WEBCAM, next(self.stage.hold(0)))
        self.photos = [home / f"photo {number}.jpg" for number in range(len(PHOTOS))]
        for path, faces in zip(self.photos, PHOTOS, strict=True):
            cv2.imwrite(str(path), picture(*faces))
        self.goals = {}
        self._taps = 0
        page.set_default_timeout(PATIENCE_SECONDS * 1000)

    def walk(self, **variables):
        """Returns the rolls that `log` prints afterwards."""
        download, env = unpack(self.home), environment(self.home, **self.webcams.environment | variables)
        starter, window = [download / LINUX, "--port", "0", "--simulate"], self.home / "window.txt"
        self._began, self._taps = time.monotonic(), 1
        with double_click(starter, env, window) as table:
            self._wait(lambda: opened(self.home) or table.poll() is not None)
            assert opened(self.home), window.read_text()
            self.page.goto(opened(self.home)[0])
            self._reach("The first page")
            self._try_dice()
            self._reach("A verdict")
            self._set_up()
            self._reach("The table is set up")
            self._play()
            self._reach("A logged roll")
            with double_click(starter, env, window) as second:
                assert second.wait() == 0
            self.page.context.clear_cookies()
            self.page.goto(opened(self.home)[1])
            log = subprocess.check_output([download / "run", "log", "--format", "json"], env=env)
        return [json.loads(line) for line in log.splitlines()]

    def _try_dice(self):
        self._tap("link", "Try your dice")
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_text("Choose photos").click()
        chooser.value.set_files(self.photos)
        self._taps += 3  # The button, the photos, and Open.
        self.page.locator("#pictures > li").nth(len(PHOTOS) - 1).wait_for()
        self._tap("button", "The faces are right")
        expect(self.page.locator("#verdict h2")).to_have_text("These dice will do")

    def _set_up(self):
        self._tap("link", "Next: choose a camera")
        self._tap("button", WEBCAM)
        self._tap("button", "Set up the table")
        self._tap("button", "Use these corners")
        for number, faces in enumerate(SETUP_THROWS, 1):
            self.page.get_by_text(f"({number} of ").wait_for()
            self._throw(faces)
            self.page.get_by_text("Do the dice show {} and {}?".format(*faces)).wait_for()
            self._tap("button", "Yes")
        self._tap("button", "Keep the lights")  # A laptop is asked about lights and buttons only with --simulate.
        self.page.locator("#steps .active", has_text="buttons").wait_for()
        self._tap("button", "Skip this step")
        self.page.get_by_text("Did you hear it?").wait_for()
        self._tap("button", "Yes")
        self.page.get_by_text("Shall the camera watch the coins?").wait_for()
        self._tap("button", "No")

    def _play(self):
        self._tap("link", "Go and play")
        state = self.page.url.partition("/staff")[0] + "/api/state"
        self._wait(lambda: self.page.request.get(state).json()["ready"])
        self._throw(ROLL)
        self._wait(lambda: self.page.request.get(state).json()["roll"])

    def _throw(self, faces):
        stage = self.stage
        self._wait(lambda: not self.webcams.is_playing(WEBCAM))
        picked_up = stage.reach(take=list(stage.dice)) if stage.dice else stage.hold(0)
        frames = itertools.chain(picked_up, stage.hold(0.3), stage.throw(*faces), stage.hold(0.3))
        self.webcams.play(WEBCAM, frames, FPS)

    def _tap(self, role, name):
        self.page.locator("main").get_by_role(role, name=name).click()
        self._taps += 1

    def _reach(self, goal):
        self.goals[goal] = (self._taps, time.monotonic() - self._began)

    def _wait(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.page.locator("main").inner_text()
            time.sleep(0.2)


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        owner = Owner(browser.new_page(), Path(home))
        rolls = owner.walk(PIP_NO_CACHE_DIR="1")
    for goal, (taps, seconds) in owner.goals.items():
        print(f"{goal:<20} {taps:>3} taps {seconds:>5.0f} s")
    print("Logged:", [roll["faces"] for roll in rolls])


if __name__ == "__main__":
    main()
