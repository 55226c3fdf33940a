import re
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
