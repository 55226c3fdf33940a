import io
import time

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from glueckhaus_cam.logbook import Archive, Logbook
from tests.logbook.helpers import DAY, SATURDAY_NOON, Time, roll
from tests.web.browser import PHONE, SMALL_PHONE, TV, assert_accessible
from tests.web.fair import open_fair
from tests.web.serving import serving, sign_in


@pytest.fixture
def open_log(app, data, visit):
    with serving(app) as url:

        def open_page(path, size=PHONE):
            page = visit(f"{url}/staff/sign-in", size)
            sign_in(page, url, data)
            page.goto(f"{url}/staff/log/{path}")
            return page

        yield open_page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def choose(page, die, face):
    page.get_by_role("group", name=die, exact=True).get_by_label(str(face)).first.check()


def assert_shows_a_picture(picture):
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 64)


@pytest.mark.parametrize("size", [PHONE, TV], ids=["phone", "tv"])
def test_staff_review_the_day(open_log, archive, size):
    page = open_log("", size)
    page.get_by_label("Game", exact=True).select_option("1")
    press(page, "Show")
    expect(page.locator(".roll")).to_have_count(4)
    expect(page.locator(".roll.corrected")).to_contain_text("Corrected from 1 + 2")
    expect(page.locator(".roll").last).to_contain_text("<script>alert(1)</script>")
    assert_accessible(page)

    follow(page, "Review")
    expect(page.get_by_alt_text("The tray at roll 8")).to_be_visible()  # The table asked about it.
    follow(page, "Skip")
    assert_shows_a_picture(page.get_by_alt_text("The tray at roll 2"))
    assert_accessible(page)
    page.get_by_label("Note").fill("Glare on the <five>")
    page.get_by_label("Note").press("Enter")
    expect(page.locator(".facts")).to_contain_text("Glare on the <five>")
    press(page, "Misread")
    choose(page, "One die", 5)
    press(page, "Save")  # One face is not enough, and the note stays.
    choose(page, "The other", 6)
    for needed in (page.get_by_alt_text("The tray at roll 2"), page.get_by_role("button", name="Save")):
        expect(needed).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    press(page, "Save")
    expect(page.get_by_alt_text("The tray at roll 3")).to_be_visible()
    press(page, "Right")
    expect(page.get_by_text("1 right and 1 misread so far")).to_be_visible()
    assert [archive.roll(roll).verdict for roll in (2, 8, 3)] == ["misread", None, "right"]
    assert (archive.roll(2).true_faces, archive.roll(2).note) == ((5, 6), "Glare on the <five>")

    follow(page, "Report")
    expect(page.locator(".figures div", has_text="Kings").locator("dd")).to_have_text("0")
    expect(page.get_by_text("These dice may be uneven.").first).to_be_visible()  # One die never shows a six.
    assert_accessible(page)
    page.get_by_label("Day", exact=True).select_option("2026-06-06")
    press(page, "Show")
    expect(page.get_by_text("Too few rolls to tell.")).to_have_count(2)


def test_a_double_tap_marks_one_roll_and_the_mark_can_be_changed(open_log, archive):
    page = open_log("queue")
    page.clock.install()
    page.clock.pause_at(time.time() + 60)
    press(page, "Right")
    expect(page.get_by_alt_text("The tray at roll 2")).to_be_visible()
    page.get_by_role("button", name="Right").click(force=True)
    page.clock.resume()
    follow(page, "Change that")
    press(page, "Misread")
    press(page, "Cannot tell")
    expect(page.get_by_text("Roll 8 is marked misread")).to_be_visible()
    assert [archive.roll(roll).verdict for roll in (8, 2)] == ["misread", None]


def test_a_second_fair_is_offered_as_a_new_event_and_enter_begins_it(visit, tmp_path):
    with Logbook(tmp_path, Time(SATURDAY_NOON - 400 * DAY).clock) as log:
        roll(log)
    Archive(tmp_path).rename_event(1, "Winter Fair")
    with open_fair(tmp_path) as fair, serving(fair.app) as url:
        fair.enter((3, 4))
        page = visit(f"{url}/staff/sign-in", SMALL_PHONE)
        sign_in(page, url, tmp_path)
        page.goto(f"{url}/staff")
        for name in ("Sumer Fair", "Summer Fair"):
            page.get_by_label("Today's event").fill(name)
            page.get_by_label("Today's event").press("Enter")
            expect(page.get_by_text(f"{name} has begun, with today's 1 roll.")).to_be_visible()
            assert [(event.name, event.rolls) for event in Archive(tmp_path).events()] == [
                (name, 1),
                ("Winter Fair", 1),
            ]
            follow(page, "That was a mistake")
            press(page, "Remove it")
            follow(page, "Play")
        press(page, "No, it goes on today")
        expect(page.get_by_text("A new event today?")).to_be_hidden()
        assert [event.rolls for event in Archive(tmp_path).events()] == [2]


def test_the_report_prints_on_one_page(open_log):
    page = open_log("report")
    for paper in ("A4", "Letter"):
        [sheet] = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "Are the dice fair?" in sheet.extract_text()


def test_an_event_is_taken_home_as_one_file_and_then_erased(open_log, archive, tmp_path, chromium):
    page = open_log("events")
    page.get_by_label("Name", exact=True).fill("Midsummer")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="Midsummer")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        follow(page, "One file with pictures (HTML)")
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)

    page.clock.install()
    page.clock.pause_at(time.time() + 60)
    follow(page, "Delete names and pictures…")
    expect(page.get_by_role("button", name="Delete them")).to_be_disabled()  # For the second tap of a double tap.
    page.clock.resume()
    press(page, "Delete them")
    expect(page.get_by_text("The names and pictures of Midsummer are deleted.")).to_be_visible()
    assert (archive.roll(2).player, archive.picture(2)) == ("Player 1", None)

    with chromium.new_context(viewport=PHONE, offline=True) as context:
        at_home, requests = context.new_page(), []
        at_home.on("request", lambda request: requests.append(request.url))
        at_home.goto(file.as_uri())
        assert_shows_a_picture(at_home.get_by_alt_text("The tray at roll 2", exact=True))
        picture = at_home.get_by_alt_text("The tray at roll 2", exact=True)
        small = picture.bounding_box()["width"]
        picture.click()
        assert picture.bounding_box()["width"] > 2 * small
        at_home.get_by_label("Corrected", exact=True).check()
        expect(at_home.locator(".roll:visible")).to_have_count(1)
        assert_accessible(at_home)
    assert [address for address in requests if not address.startswith("data:")] == [file.as_uri()]
