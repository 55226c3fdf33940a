"""Starting games, saved rules and a school class, in Chromium."""

from playwright.sync_api import expect

from glueckhaus_cam.speech.phrases import TEAMS
from glueckhaus_cam.table.commands import StartGame
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import wait_until
from tests.web.test_browser import MARKUP, button, fair, press, staff_page, url  # noqa: F401

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

PROJECTOR = {"width": 1366, "height": 768}


def test_the_form_objects_to_a_name_at_once_and_a_double_tap_removes_one(fair, staff_page):
    fair.do(StartGame(["Emma", *TEAMS[:11]]))
    page = staff_page("/staff/new-game")
    for name, objection in (("emma", "emma is there already"), ("Noah", "seats 12 at most")):
        page.get_by_label("A name").fill(name)
        press(page, "Add")
        expect(page.locator("#name-refusal")).to_contain_text(objection)
        expect(page.get_by_label("A name")).to_have_value(name)
    button(page, "Remove Lions").dblclick()
    expect(page.locator("#seats bdi")).to_have_text(["Emma", *TEAMS[1:11]])


def test_typed_rules_outlast_a_change_of_set_and_are_saved_and_chosen_by_name(fair, staff_page):
    page = staff_page("/staff/new-game", SMALL_PHONE, expected=("409",))
    page.get_by_text("House rules", exact=True).click()
    coins = page.get_by_label("Coins that each player starts with")
    page.get_by_label("Keep these rules as").fill(MARKUP)
    for number in ("20", "25"):  # The second replaces the first, once staff agree.
        coins.fill(number)
        page.get_by_label("What a four does").select_option("house")
        page.get_by_label("Open table").check()
        expect(coins).to_have_value(number)
        press(page, "Save the rules")
        expect(button(page, MARKUP)).to_have_attribute("aria-pressed", "true")
    assert_accessible(page)
    assert not {"handout", "ante", "antes"} & set(page.locator("main").inner_text().lower().replace(".", " ").split())

    page.reload()
    expect(button(page, MARKUP)).to_have_attribute("aria-pressed", "false")
    press(page, MARKUP, "Lions", "Owls", "Start the game")
    wait_until(lambda: fair.state["purses"])
    rules = fair.state["rules"]
    assert (rules["name"], rules["coins"], rules["four"], rules["loans"]) == ("open-table", 25, "house", True)


def test_a_class_is_planned_played_and_shown_its_own_throws(fair, url, staff_page, visit):
    fair.enter((6, 6))
    page, display = staff_page("/staff/new-game", SMALL_PHONE), visit(url, PROJECTOR)
    page.get_by_role("link", name="A school class").click()
    page.get_by_label("Children").fill("7")
    page.get_by_label("Minutes of play").fill("1")
    expect(page.locator("#plan")).to_contain_text("Bring 10 coins, 5 for each of 2 teams. Each team has 4 throws.")
    expect(page.locator("#seats li")).to_have_text(["Lions4 children", "Dragons3 children"])
    assert_accessible(page)
    press(page, "Start the game")
    expect(page.locator("#standing")).to_have_text("Lions to throw: child 1")
    fair.enter((4, 5), (4, 5), *[(2, 2)] * 6)
    press(page, "Show the chart")
    expect(display.locator("#class-odds")).to_be_in_viewport(ratio=1)
    expect(display.locator("#class-odds .thrown")).to_have_text(list("00600002000"))
    assert min(label.bounding_box()["height"] for label in display.locator("#class-odds text").all()) >= 30
    assert_accessible(display)
    press(page, "Hide the chart")
    expect(display.locator("#standing")).to_have_text("The winner: Dragons")
    expect(display.locator("#cue")).to_have_text("Four. Pass the dice.")


def test_the_display_shows_the_taken_coin_and_its_ribbon_inside_their_square(fair, url, visit):
    fair.enter((4, 4), (4, 5), (4, 5))
    square = visit(url, PROJECTOR).locator('[data-square="9"]')
    expect(square.locator(".ribbon")).to_have_text("Take")
    field = square.locator(".field").bounding_box()
    for part in (".ribbon path", ".leaving image"):
        box = square.locator(part).bounding_box()
        assert field["y"] <= box["y"] and box["y"] + box["height"] <= field["y"] + field["height"] + 1
