"""The pages as people use them, in Chromium."""

import re
from contextlib import nullcontext
from types import SimpleNamespace

import cv2
import pytest
from playwright.sync_api import expect

from glueckhaus_cam.camera.messages import AwaitDice, SetupView, Sighting
from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.logbook import Archive, Selection
from glueckhaus_cam.rules.board import LAYOUT
from glueckhaus_cam.table.commands import EndGame, ReportHealth, StartGame
from glueckhaus_cam.vision.dice.reading import Reading, Reason
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.tray.calibration import load_calibration
from glueckhaus_cam.web.pin import staff_pin
from glueckhaus_cam.web.server import Server
from tests.camera.helpers import TRAY, drawn_tray
from tests.table.helpers import dice
from tests.web.browser import PHONE, SMALL_PHONE, SMALL_SCREEN, TABLET, TV, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair, wait_until
from tests.web.serving import serving, sign_in

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

PICTURE = cv2.imencode(".jpg", drawn_tray())[1].tobytes()
TRADES = ("Haberdashers", "Clothworkers", "Apothecaries", "Wheelwrights", "Basketmakers", "Glassblowers")
LONG_NAMES = [f"Worshipful Company of {age} {trade}" for age in ("Young", "Elder") for trade in TRADES]
# Each word of the page that is split over two lines, and each box whose content is cut off.
MISFITS = """() => {
    const found = [...document.querySelectorAll("#now, #players, #how")]
        .filter((box) => box.scrollHeight > box.clientHeight).map((box) => box.textContent);
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map((line) => line.top)).size > 1) found.push(word[0]);
        }
    }
    return found;
}"""
MARKUP = "<img src=x onerror=alert(1)>"


class SteadyCapture:
    """A camera that sees a well-lit tray, and a three and a four whenever setup waits for dice."""

    source = SimpleNamespace(live=False, is_file=False)
    calibration = None
    borrowed = nullcontext

    def live_view(self):
        return PICTURE

    def perform(self, task, stop):
        reading = Reading(dice(3, 4) if isinstance(task, AwaitDice) else ())
        return SetupView("steady", (640, 480), TRAY, False, (), None, 200.0, 0.0, 1.0, reading, PICTURE)

    def use(self, calibration):
        self.calibration = calibration


@pytest.fixture
def fair(tmp_path):
    with open_fair(tmp_path, SteadyCapture()) as fair:
        yield fair


@pytest.fixture
def url(fair):
    with serving(fair.app) as url:
        yield url


# `url` always comes before `visit`, so that the browser closes first and never sees the server go.
@pytest.fixture
def staff_page(url, visit, tmp_path):
    def open_page(path="/staff", size=PHONE, expected=()):
        page = visit("about:blank", size, expected)
        page.on("dialog", lambda dialog: dialog.accept())
        sign_in(page, url, tmp_path)
        page.goto(url + path)
        return page

    return open_page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def look(page):
    """Take as long as a person does to see what is on the screen. A quicker tap is meant for what was there before."""
    page.evaluate(
        """async () => {
            const { latestState, seenState } = await import("/static/js/seen.js");
            while (seenState() !== latestState()) await new Promise((resolve) => setTimeout(resolve, 50));
        }"""
    )


def press(page, *names):
    for name in names:
        button(page, name).wait_for()
        look(page)
        button(page, name).click()


def die_button(page, row, face, pad="#entry"):
    return button(page.locator(pad).get_by_role("group", name=f"{row} die"), str(face))


def tap_faces(page, first, second, pad="#entry"):
    look(page)
    die_button(page, "First", first, pad).click()
    die_button(page, "Second", second, pad).click()


def lit(display):
    return display.locator(".square.lit")


def test_a_whole_game_from_signing_in_to_the_winner(fair, url, visit, tmp_path):
    display, phone = visit(url, TV), visit(f"{url}/staff", PHONE)
    assert_accessible(phone)
    phone.get_by_label("Staff PIN").fill(staff_pin(tmp_path))
    press(phone, "Sign in")
    wait_until(Archive(tmp_path).time_is_set)

    phone.get_by_role("link", name="Start a game with players").click()
    expect(phone.get_by_label("A ten-minute game")).to_be_checked()
    phone.get_by_text("House rules", exact=True).click()
    phone.get_by_label("Coins that each player starts with").fill("3")
    press(phone, "Lions")
    phone.get_by_label("A name").fill(MARKUP)
    press(phone, "Add")
    expect(phone.locator("#estimate")).to_contain_text("Estimate: about")
    assert_accessible(phone)
    press(phone, "Start the game")
    expect(display.locator("#rules")).to_contain_text("after 10 minutes")

    tap_faces(phone, 4, 5)
    expect(lit(display)).to_have_attribute("data-square", "9")
    expect(display.locator("#standing")).to_have_text("Lions threw")
    expect(display.locator("#cue")).to_contain_text("Put a coin on nine.")
    expect(display.locator("#board")).to_have_accessible_name("The board: 2 coins on 7, 1 coin on 9")
    expect(display.locator(".purse.turn")).to_contain_text(MARKUP)
    expect(display.locator(".purse .sum")).to_have_text(["1", "2"])
    assert_accessible(display)
    assert_accessible(phone)

    tap_faces(phone, 6, 6)
    expect(lit(display)).to_have_count(3)
    tap_faces(phone, 3, 4)
    expect(display.locator("#standing")).to_have_text(f"The winner: {MARKUP}")
    expect(display.locator("#rolls-today")).to_have_text("3 rolls today")
    assert fair.bench.logged() == [(4, 5), (6, 6), (3, 4)]
    assert_accessible(display)


def test_the_display_lays_out_the_board_and_fits_every_screen(fair, url, visit):
    fair.do(StartGame([f"{'W' * 38}{seat}" for seat in range(12)], "open-table"))
    fair.enter((3, 4))
    display = visit(url, TV)
    expect(display.locator(".purse")).to_have_count(12)
    rows = [[display.locator(f'[data-square="{square}"] .field').bounding_box() for square in row] for row in LAYOUT]
    levels = [{round(box["y"] + box["height"] / 2) for box in row} for row in rows]
    assert all(len(level) == 1 for level in levels) and levels == sorted(levels, key=min)
    assert all(row == sorted(row, key=lambda box: box["x"]) for row in rows)
    expect(display.locator('[data-square="4"]')).to_be_hidden()
    expect(display.locator("#board")).to_be_in_viewport(ratio=1)
    for size in (TABLET, PHONE, SMALL_PHONE):
        display.set_viewport_size(size)
        expect(display.locator("#cue")).to_be_in_viewport()
        assert_accessible(display)
    fair.do(StartGame(changes={"four": "square"}))
    expect(display.locator('[data-square="4"]')).to_be_visible()


def test_twelve_teams_with_the_longest_names_fit_every_screen(fair, staff_page):
    fair.do(StartGame(LONG_NAMES, "open-table", {"four": "house", "end_after_minutes": 10}))
    fair.enter((1, 1))
    page = staff_page("/", TV)
    expect(page.locator(".purse")).to_have_count(13)
    for heading in ("threw", "share the win"):
        expect(page.locator("#standing")).to_contain_text(heading)
        for size, shown in ((TV, ["#players", "#how"]), (SMALL_SCREEN, ["#players"]), (SMALL_PHONE, [])):
            page.set_viewport_size(size)
            page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
            assert page.evaluate(MISFITS) == []
            for part in ["#standing", *shown]:
                expect(page.locator(part)).to_be_in_viewport(ratio=1)
        if not fair.state["over"]:
            fair.do(EndGame())
    page.get_by_role("link", name="Staff", exact=True).click()
    press(page, "Match the wooden board")
    assert page.evaluate(MISFITS) == []


def test_the_display_shows_when_to_throw_the_clock_the_last_round_and_the_scores(fair, url, visit):
    fair.enter((1, 2))
    fair.do(StartGame(["Lions", "Owls", "Bears"], changes={"end_after_minutes": 1, "equal_turns": True}))
    display = visit(url, SMALL_SCREEN)
    expect(display.locator("#clock")).to_have_text(re.compile(r"(1:00|0:[345]\d) left"))
    expect(display.locator("#dice")).to_be_hidden()
    fair.see(Throw(dice(3, 4), 0.3))
    expect(display.locator("#signal")).to_have_text("Wait")
    fair.bench.now += 70
    expect(display.locator("#signal")).to_have_text("Throw!")
    fair.enter((6, 6))
    expect(display.locator("#clock")).to_have_text("Last round")
    fair.enter((2, 2))
    expect(display.locator(".purse bdi")).to_have_text(["Owls", "Bears", "Lions"])
    expect(display.locator(".purse .sum")).to_have_text(["13", "9", "8"])
    expect(display.locator("#signal")).to_be_hidden()
    fair.bench.devices.buttons.push(2, Gesture.HOLD)
    expect(display.locator("#standing")).to_have_text("The menu is open")


def test_the_display_finds_a_restarted_table_by_itself(tmp_path, visit):
    with open_fair(tmp_path) as fair, Server(fair.app, "127.0.0.1", 0) as server:
        display = visit(server.address, TABLET, expected=("net::ERR_",))
        fair.enter((2, 3))
        expect(lit(display)).to_have_attribute("data-square", "5")
    expect(display.locator("#offline")).to_be_visible()
    with open_fair(tmp_path) as fair, Server(fair.app, "127.0.0.1", server.port):
        fair.enter((4, 4))
        expect(display.locator("#board")).to_have_accessible_name("The board: 1 coin on 5, 1 coin on 8")
        expect(display.locator("#offline")).to_be_hidden()


def test_the_display_speaks_each_cue_once_it_is_asked_to(fair, url, visit):
    display = visit(url, TABLET)
    display.evaluate(
        """() => {
            const play = Audio.prototype.play;
            Audio.prototype.play = function () {
                return play.call(this).then(() => (document.body.dataset.playing = new URL(this.src).pathname));
            };
        }"""
    )
    press(display, "Speak here")
    for _ in range(2):
        fair.enter((3, 4))
        speech = display.request.get(f"{url}/api/state").json()["speech"]
        expect(display.locator("body")).to_have_attribute("data-playing", speech)


@pytest.mark.parametrize("size", [PHONE, TV], ids=["phone", "TV"])
def test_readings_are_confirmed_corrected_and_reviewed(fair, staff_page, tmp_path, size):
    page = staff_page(size=size)
    fair.see(Unsure(Reason.UNCERTAIN, dice(6, 6, confidence=0.6)), PICTURE)
    expect(page.get_by_alt_text("The tray, as the camera saw it")).to_be_visible()
    assert_accessible(page)
    look(page)
    page.get_by_role("button", name="Yes, 12").dblclick()
    expect(page.locator("#question")).to_be_hidden()

    fair.see(Unsure(Reason.COCKED, dice(1, 2, confidence=0.5)), PICTURE)
    press(page, "Enter the faces")
    tap_faces(page, 1, 4, "#fix")
    expect(page.locator("#last-roll")).to_have_text("5")

    fair.see(Throw(dice(4, 5), 0.3), PICTURE)
    expect(page.locator("#last-roll")).to_have_text("9")
    press(page, "Correct")
    assert_accessible(page)
    tap_faces(page, 4, 4, "#fix")
    expect(page.locator("#cue")).to_contain_text("Nine should")
    assert (fair.bench.logged(), fair.state["board"]) == ([(6, 6), (1, 4), (4, 4)], {"5": 1, "8": 1})

    page.get_by_role("link", name="Log", exact=True).click()
    page.get_by_role("link", name="Review", exact=True).click()
    press(page, "Misread")
    press(page, "Cannot tell")
    expect(page.get_by_text("is marked misread")).to_be_visible()
    assert_accessible(page)
    assert "misread" in [roll.verdict for roll in Archive(tmp_path).rolls(Selection())]


def test_undo_says_no_to_a_question_and_an_ignored_throw_can_be_counted(fair, staff_page):
    fair.enter((1, 2))
    page = staff_page(size=SMALL_PHONE)
    page.locator("#shut-down").scroll_into_view_if_needed()
    fair.see(Unsure(Reason.UNCERTAIN, dice(2, 3, confidence=0.6)), PICTURE)
    expect(page.locator("#question")).to_be_in_viewport(ratio=1)
    expect(page.locator("#undo")).to_have_text("No, not 5")
    look(page)
    page.locator("#undo").dblclick(delay=50)
    expect(page.locator("#question")).to_be_hidden()
    fair.see(Throw(dice(4, 5), 0.3), PICTURE)
    fair.bench.table.see(Sighting(Throw(dice(6, 6), 0.3), 0, fair.bench.now + 1, PICTURE, fair.bench.camera.epoch))
    fair.bench.now += 3
    expect(page.locator("#question-title")).to_have_text("A quick throw was ignored")
    look(page)
    page.get_by_role("button", name="Count 12").click()
    expect(page.locator("#last-roll")).to_have_text("12")
    assert fair.bench.logged() == [(1, 2), (4, 5), (6, 6)]


def test_a_stale_form_is_refused_and_a_replaced_or_ended_game_comes_back(fair, staff_page):
    page = staff_page("/staff/new-game", expected=("409",))
    press(page, "Lions", "Owls")
    fair.do(StartGame(["A", "B"]))
    fair.enter((3, 4))
    running = fair.state["purses"]
    press(page, "Start the game")
    expect(page.locator("#refusal")).to_contain_text("2 players, 1 roll so far")
    assert fair.state["purses"] == running
    press(page, "Replace that game")
    expect(page.locator("#roster bdi")).to_have_text(["Lions", "Owls"])
    press(page, "Undo the new game")
    expect(page.locator("#roster bdi")).to_have_text(["A", "B"])
    press(page, "End the game")
    expect(button(page, "Play again")).to_be_visible()
    press(page, "Undo the ending")
    expect(page.locator("#standing")).to_have_text("B to throw")
    assert fair.state["purses"] == running


def test_the_new_game_form_shows_what_was_saved_and_keeps_changed_players(fair, staff_page):
    fair.do(StartGame(["Lions", "Owls"], changes={"end_after_minutes": 20}))
    page = staff_page("/staff/new-game")
    page.get_by_label("First empty purse ends it").check()
    expect(page.get_by_label("Ends after 20 minutes.")).to_be_checked()
    page.get_by_label("To the end").check()
    press(page, "Bears", "Only change the next game's rules")
    expect(page.locator("#refusal")).to_contain_text("not seated yet")
    expect(page.locator("#seats bdi")).to_have_text(["Lions", "Owls", "Bears"])
    page.reload()
    expect(page.get_by_label("To the end")).to_be_checked()
    assert (fair.state["next_rules"]["name"], fair.state["next_rules"]["end_after_minutes"]) == ("handout", 0)


def test_coins_are_given_in_class_and_a_roll_leaves_what_was_typed_for_the_wooden_board(fair, staff_page):
    fair.do(StartGame(["Lions", "Owls"]))
    page = staff_page()
    press(page, "Give coins", "Hand them over")
    wait_until(lambda: fair.state["purses"] == {"Lions": 8, "Owls": 10})
    press(page, "Match the wooden board", "On 5: one more", "Lions: one more")
    fair.enter((4, 5))
    expect(page.get_by_label("On 9", exact=True)).to_have_value("1")
    expect(page.get_by_text("changed this from 8 to 7")).to_be_visible()
    expect(page.locator("#total")).to_have_text("In all: 23 coins. The game has 20, so 3 coins would be made.")
    press(page, "I have checked", "Set the coins")
    wait_until(lambda: fair.state["board"] == {"5": 1, "7": 2, "9": 1})
    assert fair.state["purses"] == {"Lions": 9, "Owls": 10}


def test_a_double_tap_enters_one_roll_and_undoes_one(fair, staff_page):
    fair.enter((1, 2), (2, 3))
    page = staff_page()
    die_button(page, "First", 3).dblclick()
    die_button(page, "Second", 4).dblclick()
    expect(page.locator("#last-roll")).to_have_text("7")
    button(page, "Undo the 7").dblclick(delay=50)
    press(page, "Pause")  # Behind whatever else those taps sent.
    expect(button(page, "Go on")).to_be_visible()
    assert fair.bench.logged() == [(1, 2), (2, 3)]


def test_a_roll_begun_on_one_phone_is_dropped_when_another_enters_it(fair, staff_page):
    page = staff_page()
    die_button(page, "First", 3).click()
    fair.enter((3, 4))
    expect(page.locator("#toast")).to_contain_text("The game moved on")
    expect(die_button(page, "Second", 4)).to_be_disabled()


def test_a_roll_whose_answer_is_lost_is_sent_again_and_counts_once(fair, staff_page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = staff_page(expected=("net::ERR_FAILED", "409"))
    page.route("**/api/rolls", lose_the_answer, times=1)
    tap_faces(page, 3, 4)
    expect(page.locator("#delivery")).to_have_text("The roll of 3 and 4 reached the table, and counts once.")
    assert fair.bench.logged() == [(3, 4)]


@pytest.mark.parametrize("arrives", [True, False], ids=["arrived", "lost"])
def test_a_phone_that_loses_the_wifi_finds_out_what_became_of_its_roll(fair, staff_page, arrives):
    def lose_the_wifi(route):
        if arrives:
            route.fetch()
        page.context.set_offline(True)
        route.abort()

    page = staff_page(expected=("net::ERR_",))
    page.route("**/api/rolls", lose_the_wifi, times=1)
    with page.expect_request("**/outcome"):
        tap_faces(page, 3, 4)
    expect(page.locator("#delivery")).to_contain_text("Do not repeat it")
    page.locator("#shut-down").scroll_into_view_if_needed()
    expect(page.locator("#offline")).to_be_in_viewport(ratio=1)
    page.route("**/outcome", lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    page.unroute("**/outcome")
    expect(page.locator("#delivery")).to_contain_text("counts once" if arrives else "did not count")
    assert fair.bench.logged() == [(3, 4)] * arrives


def test_staff_seat_players_lend_and_match_the_wooden_board(fair, staff_page):
    fair.do(StartGame(["Lions", "Owls"], "open-table"))
    page = staff_page()
    names = page.locator("#roster bdi")
    page.get_by_label("New player or team").fill("=1+1")
    press(page, "Add", "Seat =1+1 earlier")
    expect(names).to_have_text(["Lions", "=1+1", "Owls"])
    names.get_by_text("Owls").click()
    expect(page.locator("#standing")).to_have_text("Owls to throw")

    press(page, "Lend coins")
    page.get_by_label("Coins", exact=True).fill("2")
    press(page, "Hand them over")
    expect(page.locator("#loans")).to_have_text("Lions lent Owls 2 coins.")

    press(page, "Match the wooden board", "On 9: one more", "Lions: one fewer")
    assert_accessible(page)
    press(page, "Set the coins", "Remove =1+1")
    expect(names).to_have_text(["Lions", "Owls"])
    assert (fair.state["board"], fair.state["purses"]) == ({"7": 3, "9": 1}, {"Lions": 6, "Owls": 11})
    press(page, "End the game")
    expect(page.locator("#standing")).to_have_text("The winner: Owls")


def test_staff_set_the_voice_name_the_event_and_see_what_has_failed(fair, url, visit, staff_page, tmp_path):
    page, display = staff_page(size=TABLET), visit(url)
    page.get_by_label("Volume").fill("35")
    page.get_by_label("Teaching voice").check()
    wait_until(lambda: fair.state["voice"] == {"mode": "voice", "volume": 35, "teaching": True})
    page.get_by_label("This event").fill("Autumn Fair")
    press(page, "Name it")
    expect(page.get_by_text("This event is Autumn Fair")).to_be_visible()
    assert Archive(tmp_path).current_event().name == "Autumn Fair"
    fair.do(ReportHealth("camera", "No camera found. Reseat the cable."))
    expect(page.locator("#troubles")).to_contain_text("No camera found. Reseat the cable.")
    expect(display.locator("#signal")).to_have_text("Throw, and call out!")
    expect(display.locator("#notes")).to_have_text("Please tell the staff: the table needs a look.")


def test_setup_runs_from_a_phone_and_keeps_a_dragged_corner(fair, staff_page, tmp_path):
    page = staff_page("/staff/camera")
    expect(page.locator("#live")).to_be_visible()
    press(page, "Set up the table")
    expect(button(page, "Stop")).to_be_in_viewport(ratio=1)
    view = page.locator("#live").bounding_box()
    corner = page.get_by_role("button", name="Tray corner 1")
    corner.wait_for()
    page.locator("#handles").click(position={"x": view["width"] * 0.4, "y": view["height"] * 0.4})
    assert corner.evaluate("handle => parseFloat(handle.style.left)") == pytest.approx(40, abs=1)
    corner.drag_to(page.locator("#handles"), target_position={"x": view["width"] / 10, "y": view["height"] / 10})
    corner.press("ArrowRight")
    assert_accessible(page)
    press(page, "Use these corners", "Yes", "Yes", "Yes", "Keep the lights as they were")
    for number in (1, 2, 3):
        expect(page.locator("#doing")).to_contain_text(f"Waiting for {number}")
        fair.bench.devices.buttons.push(number)
    press(page, "Yes")
    expect(page.locator("#steps .done")).to_have_count(5)
    expect(button(page, "Set up the table")).to_be_visible()
    calibration, _ = load_calibration(tmp_path)
    assert calibration.tray[0] == pytest.approx((0.11 * 640, 0.1 * 480), abs=3)
    assert calibration.tray[1:] == TRAY[1:]
