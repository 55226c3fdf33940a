"""Naming the board's squares on a small phone, in Chromium."""

import dataclasses
import itertools

from playwright.sync_api import expect

from glueckhaus_cam.camera.messages import AwaitCoins, BoardFinding, OutlineSquares
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.tray.calibration import Calibration, load_calibration
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair
from tests.web.serving import serving, sign_in
from tests.web.test_browser import SteadyCapture, press

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

COINS = tuple((450.0 + 40 * (number % 3), 100.0 + 40 * (number // 3)) for number in range(10))


class BoardCapture(SteadyCapture):
    """It sees a coin on each square of a small board, and no LED."""

    source = Source.parse("picamera")
    calibration = Calibration("steady", (640, 480), 20.0)

    def perform(self, task, stop):
        found = BoardFinding(COINS if isinstance(task, AwaitCoins) else (), 20.0)
        if isinstance(task, OutlineSquares):
            corners = ((-15, -15), (15, -15), (15, 15), (-15, 15))
            squares = {n: tuple((x + u, y + v) for u, v in corners) for n, (x, y) in task.middles.items()}
            found = BoardFinding(layout=BoardLayout(squares, 20.0))
        return dataclasses.replace(super().perform(task, stop), board=found)


def test_the_board_alone_is_learnt_by_taps_that_suit_a_finger_and_can_be_stopped_alone(tmp_path, visit):
    with open_fair(tmp_path, BoardCapture()) as fair, serving(fair.app) as url:
        page = visit("about:blank", SMALL_PHONE)
        sign_in(page, url, tmp_path)
        page.goto(f"{url}/staff/camera")
        expect(page.locator("#parts")).to_contain_text("The coins are not watched.")
        press(page, "Learn the board", "It is clear")
        coins = page.locator("#marks button")
        for number, square in enumerate(sorted(SQUARES)):
            expect(page.locator("#ask")).to_have_text(f"Tap the coin on square {square}.")
            coins.nth(number).tap()
        expect(coins).to_have_text([str(square) for square in sorted(SQUARES)])
        boxes = [coin.bounding_box() for coin in coins.all()]
        for one, other in itertools.combinations(boxes, 2):
            assert max(abs(one[axis] - other[axis]) for axis in "xy") >= one["width"] >= 44
        assert_accessible(page)
        assert load_calibration(tmp_path)[0] is None
        press(page, "Yes, all are right")
        expect(page.locator("#parts")).to_contain_text("watches the coins on 10 squares")
        assert load_calibration(tmp_path)[0].board.squares[2][0] == (435, 85)
        press(page, "Stop watching the coins", "Yes, stop watching")
        expect(page.locator("#parts")).to_contain_text("The coins are not watched.")
        page.close()
