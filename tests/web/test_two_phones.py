"""Two phones, and a phone on bad Wi-Fi, in Chromium."""

from playwright.sync_api import expect

from glueckhaus_cam.table.commands import EndGame, Lend, NewGame, ReportHealth, StartGame
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import wait_until
from tests.web.test_browser import button, fair, look, press, staff_page, url  # noqa: F401

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

OPEN = StartGame(["Lions", "Owls"], "open-table")
# Taps a button in the moment in which its label changes, as a finger would that was already on its way.
TAP_ON_CHANGE = """(button) => {
    const label = button.textContent;
    new MutationObserver((_, watch) => {
        if (button.textContent === label) return;
        watch.disconnect();
        button.click();
    }).observe(button, { childList: true });
}"""


def test_two_phones_with_the_same_form_open_make_one_loan(fair, staff_page):
    fair.do(OPEN)
    first, second = staff_page(), staff_page(size=SMALL_PHONE, expected=("409",))
    for phone in (first, second):
        press(phone, "Lend coins")
        phone.get_by_label("Coins", exact=True).fill("3")
    press(first, "Hand them over")
    expect(second.locator("#loan .changed")).to_contain_text("The coins go to Owls.")
    assert_accessible(second)
    press(second, "Hand them over")
    expect(second.locator("#loan .refusal")).to_contain_text("The game has moved on")
    expect(second.get_by_label("Coins", exact=True)).to_have_value("3")
    assert fair.state["purses"] == {"Lions": 6, "Owls": 12}
    press(second, "Hand them over")
    wait_until(lambda: fair.state["purses"] == {"Lions": 3, "Owls": 15})


def test_a_request_that_is_held_back_past_a_king_changes_nothing(fair, staff_page):
    def hold_back(route):
        fair.enter((6, 6))
        route.abort()

    fair.do(OPEN)
    page = staff_page(expected=("net::ERR_FAILED", "409"))
    page.route("**/set-coins", hold_back, times=1)
    press(page, "Match the wooden board", "On 7: one more", "Set the coins")
    expect(page.locator("#coins .refusal")).to_contain_text("The game has moved on")
    expect(page.get_by_label("On 7", exact=True)).to_have_value("3")
    assert (fair.state["board"], fair.state["purses"]) == ({}, {"Lions": 11, "Owls": 9})


def test_a_tap_that_meets_another_phones_means_what_its_button_said(fair, staff_page):
    fair.enter((1, 2), (4, 5))
    first, second = staff_page(), staff_page(expected=("409",))
    for id, label, request in (("#undo", "Undo the 9", "**/undo"), ("#pause", "Pause", "**/pause")):
        expect(second.locator(id)).to_have_text(label)
        look(second)
        second.locator(id).evaluate(TAP_ON_CHANGE)
        with second.expect_response(request):
            press(first, label)
    assert (fair.bench.logged(), fair.state["paused"]) == ([(1, 2)], True)


def test_a_game_that_began_by_itself_gives_way_to_other_players(fair, staff_page):
    fair.do(OPEN)
    fair.do(EndGame())
    page = staff_page("/staff/new-game")
    press(page, "Bears")
    with page.expect_response(lambda answer: "state" in answer.url and not answer.json()["over"]):
        fair.do(NewGame())
    press(page, "Start the game")
    wait_until(lambda: "Bears" in fair.state["purses"])


def test_staff_mend_a_throw_out_of_turn_lock_the_buttons_and_hear_what_a_leaver_takes(fair, staff_page):
    fair.do(StartGame(["Lions", "Owls", "Bears"], "open-table"))
    fair.do(Lend("Lions", "Owls", 2))
    fair.enter((4, 5))
    page, asked = staff_page(), []
    page.on("dialog", lambda dialog: asked.append(dialog.message))
    press(page, "Correct")
    page.get_by_label("Who threw").select_option("Bears")
    press(page, "Same dice")
    expect(page.locator("#last-roll")).to_have_text("9 · Bears")
    expect(page.locator("#standing")).to_have_text("Lions to throw")
    press(page, "Remove Owls", "Undo the removal")
    assert asked[0].startswith("Owls would take 11 coins away. Lions lent Owls 2 coins.")
    expect(page.locator("#loans")).to_have_text("Lions lent Owls 2 coins.")
    page.get_by_label("Lock the table's buttons").check()
    wait_until(lambda: fair.state["buttons"]["locked"])


def test_faults_take_one_line_and_show_no_drivers_error(fair, staff_page):
    for part in ("camera", "pages", "lessons"):
        fair.do(ReportHealth(part, f"{'It has failed. ' * 9}Details: ALSA lib pcm.c:2664"))
    page = staff_page()
    expect(page.locator("#troubles summary")).to_contain_text("camera")
    expect(page.locator("#entry .pad")).to_be_in_viewport(ratio=1)
    assert "ALSA" not in page.locator("main").text_content()
