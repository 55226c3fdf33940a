"""What the pages show of the wooden board, in Chromium."""

from playwright.sync_api import expect

from glueckhaus_cam.camera.messages import BoardSighting
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.vision.throws.events import Throw
from tests.table.helpers import dice
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import wait_until
from tests.web.test_browser import MARKUP, fair, press, staff_page, url  # noqa: F401

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)


def show(fair, coins, hidden=()):
    seen = {square: coins.get(square, 0) for square in SQUARES if square not in hidden}
    for _ in range(4):
        fair.bench.now += 1
        fair.bench.table.see(BoardSighting(SQUARES, seen, fair.bench.now))
    wait_until(lambda: fair.state["wood"])


def test_the_pages_show_what_the_camera_sees_and_staff_can_undo_a_slip(fair, url, staff_page, visit):
    staff, display = staff_page(size=SMALL_PHONE), visit(url)
    fair.do(StartGame([MARKUP, "Owls"]))
    expect(staff.locator("#squares small")).to_have_count(0)
    show(fair, {7: 1})
    fair.see(Throw(dice(4, 5), 0.3))
    ribbon = display.locator("[data-square='9'] .ribbon")
    expect(ribbon).to_have_text("Put one")
    show(fair, {7: 1, 9: 1})
    expect(ribbon).to_have_text("Done")
    show(fair, {7: 1, 9: 1, 5: 1}, hidden=[3])
    expect(display.locator(".differs .ribbon")).to_have_text("Too many")
    expect(display.locator(".unseen")).to_have_attribute("data-square", "3")
    expect(staff.locator("#squares .differs")).to_have_text("sees 1")

    fair.see(Throw(dice(5, 5), 0.3))
    expect(staff.locator("#slip-words")).to_contain_text("where it saw 1 coin on 5.")
    assert_accessible(staff)
    press(staff, "Undo that")
    expect(staff.locator("#slip")).to_be_hidden()
    assert "5" not in fair.state["board"]
