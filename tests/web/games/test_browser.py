import json
import re
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from glueckhaus_cam.boardgames import start
from tests.web.browser import PHONE, TABLET, assert_accessible
from tests.web.serving import serving

SAMPLE = Path(__file__).parents[2] / "samples" / "board-game-1.json"
WHOLE_GAMES = {
    "morris": ("g4 f2 c3 g7 b2 b4 d5 b6 f4 a7 e4xg7 e5 a4 c4 d7 c5 d6xf2 g7 f4-f2", "White wins! Black cannot move."),
    "alquerque": (
        "c2-c3 c4-c2 c1-c3 c5-c4 xa3 c3-a3-c5-c3 a5-b4 e3-c5 e5-d4 c5-a3-a5-c5-e5-e3-c5",
        "White wins! Black has no men left.",
    ),
    "fox-and-geese": (
        "c3-c4 d4-c3 e3-d4 c3-e5 d2-e3 e5-d6 e3-d2 d6-e5 g3-f4 e5-g3-e3-c3-c5 a3-b4 c5-a3 d2-d3 a3-c3-e3 c1-d2 "
        "e3-c1-c3",
        "The fox wins! Too few geese are left to trap it.",
    ),
}
SMALL_PHONE = {"width": 320, "height": 568}


@pytest.fixture
def url(app):
    with serving(app) as address:
        yield f"{address}/games"


def settle(page):
    expect(page.locator("#game")).to_have_attribute("aria-busy", "false")


def tap(page, points):
    for point in points.split():
        page.tap(f"[data-point={point}]")
    settle(page)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).tap()
    settle(page)


def new_game(page, *choices):
    press(page, "New game")
    for choice in choices:
        page.get_by_label(choice).tap()
    press(page, "Start")


def points(page, selector):
    return sorted(page.locator(f".point{selector}").evaluate_all("found => found.map(point => point.dataset.point)"))


def men(page, side):
    return points(page, f":has(.{side})")


def double_tap(page, selector):
    """Two taps on one spot, whatever lies there by the second. Their times are given, in case the machine is busy."""
    box, touches = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
    spot, began = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}, time.time()
    for second in (began, began + 0.2):
        for kind, touched in (("touchStart", [spot]), ("touchEnd", [])):
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touched, "timestamp": second})
        settle(page)


def saved_game(name, moves, computer=None):
    position, listed = start(name), []
    for move in moves.split():
        listed.append({"name": move, "side": position.side})
        position = position.play([move])
    return json.dumps({"computer": computer, "level": "medium", "options": {}, "moves": listed, "touched": []})


def reopen_with(page, name, saved):
    settle(page)
    page.evaluate("([key, saved]) => localStorage.setItem(key, saved)", [f"glueckhaus-cam.1.{name}", saved])
    page.reload()
    settle(page)


@pytest.mark.parametrize(("name", "size"), [("morris", PHONE), ("alquerque", TABLET), ("fox-and-geese", PHONE)])
def test_two_people_play_a_whole_game_by_touch(visit, url, name, size):
    moves, result = WHOLE_GAMES[name]
    page = visit(f"{url}/{name}", size)
    new_game(page, "Two people")
    position = start(name)
    for move_name in moves.split():
        move = position.move_named(move_name)
        tap(page, " ".join(move.points))
        if any(other.name.startswith(f"{move_name}-") for other in position.moves()):
            press(page, "Stop here")
        position = position.after(move)
    expect(page.locator("#prompt")).to_have_text(result)
    assert [men(page, side.lower()) for side in position.game.sides] == [position.men(0), position.men(1)]
    assert_accessible(page)


def test_a_visitor_who_plays_marked_points_finishes_a_game_against_the_computer(visit, url):
    page = visit(f"{url}/alquerque")
    new_game(page, "I play Black", "Jumps must be made")
    prompt = page.locator("#prompt")
    while True:
        expect(prompt).not_to_contain_text("thinking")
        if prompt.get_attribute("data-tone") == "result":
            break
        page.locator(".point.legal").first.tap()
        settle(page)
    expect(prompt).to_have_text(re.compile("wins!|A draw"))


def test_legal_moves_are_marked_and_a_wrong_one_is_explained(visit, url):
    page = visit(f"{url}/fox-and-geese")
    tap(page, "c3")
    assert points(page, ".legal") == ["b4", "c4"]
    tap(page, "e5")
    expect(page.locator("#prompt")).to_have_text("Only the fox may jump.")
    assert points(page, ".held") == ["c3"]


def test_undo_takes_back_the_computers_reply_too(visit, url):
    page = visit(f"{url}/morris")
    tap(page, "d2")
    expect(page.locator(".point .black")).to_have_count(1)
    press(page, "Undo")
    assert points(page, ":has(.man)") == []
    expect(page.locator("#undo")).to_be_disabled()


def test_a_hint_marks_a_good_move_and_plays_nothing(visit, url):
    page = visit(f"{url}/morris")
    new_game(page, "Two people")
    tap(page, "a1 a7 d1 d7")
    press(page, "Hint")
    expect(page.locator(".hint").first).to_be_visible()
    assert points(page, "[data-hint='1']") == ["g1"]
    assert men(page, "white") == ["a1", "d1"]


def test_a_game_survives_a_reload_in_mid_move_and_each_browser_has_its_own(visit, url):
    page = visit(f"{url}/morris")
    new_game(page, "Two people")
    tap(page, "a1 a7 d1 d7 g1")
    other = visit(f"{url}/morris")
    page.reload()
    settle(page)
    settle(other)
    assert (points(page, ".takeable"), men(other, "white")) == (["a7", "d7"], [])
    press(page, "Undo")
    assert (men(page, "white"), men(page, "black")) == (["a1", "d1"], ["a7", "d7"])


def test_the_fox_picks_its_start_on_a_board_without_diagonals(visit, url):
    page = visit(f"{url}/fox-and-geese")
    new_game(page, "Two people", "The fox picks", "diagonal lines")
    tap(page, "c7")
    assert (men(page, "fox"), page.locator("#board line").count()) == (["c7"], 52)


def test_a_saved_game_opens_and_a_damaged_one_gives_way_to_a_new_game(visit, url):
    page = visit(f"{url}/morris", expected=("400",))
    sample = SAMPLE.read_text()
    reopen_with(page, "morris", sample)
    assert (men(page, "white"), men(page, "black")) == (["a1"], ["d7"])
    for damaged in (sample[:40], sample.replace("d7", "a1")):
        reopen_with(page, "morris", damaged)
        assert len(points(page, ".legal")) == 24


def test_a_lost_connection_loses_no_move(visit, url):
    page = visit(f"{url}/morris", expected=("net::ERR",))
    new_game(page, "Two people")
    tap(page, "a1")
    page.context.set_offline(True)
    tap(page, "d7")
    expect(page.locator("#prompt")).to_contain_text("Check the Wi-Fi")
    page.context.set_offline(False)
    press(page, "Try again")
    tap(page, "d7")
    assert (men(page, "white"), men(page, "black")) == (["a1"], ["d7"])


def test_the_list_draws_each_board_and_leads_to_its_game(visit, url):
    page = visit(f"{url}/")
    expect(page.locator(".game-board line")).to_have_count(32 + 56 + 72)
    assert_accessible(page)
    page.get_by_role("link", name="Alquerque").tap()
    settle(page)
    press(page, "New game")
    assert_accessible(page)


def test_an_older_tab_follows_the_game_and_never_overwrites_it(visit, url):
    page = visit(f"{url}/morris")
    new_game(page, "Two people")
    following, asleep = page.context.new_page(), page.context.new_page()
    asleep.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    for tab in (following, asleep):
        tab.goto(page.url)
        settle(tab)
    tap(page, "a1 a7 d1")
    expect(following.locator(".point .white")).to_have_count(2)
    tap(asleep, "g4")
    expect(asleep.locator("#prompt")).to_contain_text("another tab")
    page.reload()
    settle(page)
    for tab in (page, asleep):
        assert (men(tab, "white"), men(tab, "black")) == (["a1", "d1"], ["a7"])


def test_a_busy_server_at_load_does_not_cost_the_saved_game(visit, url):
    page = visit(f"{url}/morris", expected=("503",))
    settle(page)
    page.route("**/touch", lambda route: route.fulfill(status=503, json={"error": "The table is busy."}), times=1)
    reopen_with(page, "morris", SAMPLE.read_text())
    expect(page.locator("#prompt")).to_have_text("The table is busy.")
    press(page, "Try again")
    assert (men(page, "white"), men(page, "black")) == (["a1"], ["d7"])


def test_only_the_button_ends_a_chain_of_jumps(visit, url):
    page = visit(f"{url}/fox-and-geese")
    reopen_with(
        page, "fox-and-geese", saved_game("fox-and-geese", " ".join(WHOLE_GAMES["fox-and-geese"][0].split()[:9]))
    )
    tap(page, "e5")
    double_tap(page, "[data-point=g3]")
    page.locator("[data-point=g3]").press("Enter")
    settle(page)
    expect(page.locator("#prompt")).to_have_text("Fox: jump again, or stop here.")


def test_a_double_tap_does_not_fall_into_or_through_the_dialog(visit, url):
    page = visit(f"{url}/morris")
    settle(page)
    page.evaluate("document.addEventListener('click', ({target}) => (window.heard ??= []).push(target.textContent))")
    double_tap(page, "#new")
    page.wait_for_timeout(250)
    double_tap(page, "#choices .primary")
    assert page.evaluate("heard") == ["New game", "Start"]
    assert points(page, ":has(.man)") == []


def test_the_computer_says_that_it_huffed_and_marks_where(visit, url):
    page = visit(f"{url}/alquerque")
    reopen_with(page, "alquerque", saved_game("alquerque", "c2-c3 c4-c2 d3-c3 xc1", computer=1))
    expect(page.locator("#prompt")).to_have_text(re.compile(r"huffed .* missed a jump\. (Your turn|Now huff)"))
    assert "c1" in points(page, ".captured")


def test_a_hint_leaves_a_closed_mill_standing_and_names_a_man_to_take(visit, url):
    page = visit(f"{url}/morris")
    reopen_with(page, "morris", saved_game("morris", "a1 a7 d1 d7"))
    tap(page, "g1")
    press(page, "Hint")
    expect(page.locator(".hint.takeable")).to_have_count(1)
    assert men(page, "white") == ["a1", "d1", "g1"]


def test_the_first_screen_gives_the_goal_and_leads_to_the_rules_as_chosen(visit, url):
    page = visit(f"{url}/alquerque", SMALL_PHONE)
    expect(page.get_by_text("Take all to win")).to_be_in_viewport()
    expect(page.locator("#rules")).to_contain_text("Huffing")
    new_game(page, "Jumps must be made")
    page.get_by_role("link", name="How to play").tap()
    expect(page.get_by_text("If you can jump, you must")).to_be_in_viewport()
    expect(page.locator("#rules")).not_to_contain_text("Huffing")
