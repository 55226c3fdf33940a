"""The display in German and in a group's own words, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from glueckhaus_cam.settings import change_settings
from glueckhaus_cam.speech import editing
from glueckhaus_cam.table.commands import StartGame
from tests.web.browser import SMALL_PHONE, SMALL_SCREEN, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair
from tests.web.serving import serving, signed_in_client
from tests.web.test_browser import MISFITS

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

ENGLISH = re.compile(r"\b(the|and|to|of|is|throws?|coins?|rolls?|take|board|wait|left)\b", re.IGNORECASE)
ALL_TEXT = """() => [document.title, document.body.innerText, document.querySelector("#board").textContent,
    ...[...document.querySelectorAll("[aria-label], [alt]")].map((node) => node.ariaLabel ?? node.alt)].join(" ")"""


@pytest.fixture
def fair(tmp_path):
    change_settings(tmp_path, {"voice": {"language": "de"}})
    with open_fair(tmp_path) as fair:
        yield fair


@pytest.fixture
def url(fair):
    with serving(fair.app) as url:
        yield url


def test_the_display_is_german_throughout_and_fits_and_follows_a_new_name_for_the_coins(fair, url, visit):
    fair.do(StartGame(fair.bench.table.state.wording.teams[:4], changes={"end_after_minutes": 10}))
    fair.enter((4, 5), (1, 1))
    display = visit(url, SMALL_SCREEN)
    expect(display.locator("#cue")).to_contain_text("Nimm alle Münzen, nur nicht von der Sieben.")
    assert (ENGLISH.findall(display.evaluate(ALL_TEXT)), display.evaluate(MISFITS)) == ([], [])
    editing.rename_coins(fair.bench.data, "de", "der Taler")
    expect(display.locator("#purses img").first).to_have_attribute("alt", "Taler")
    assert "Münz" not in display.evaluate(ALL_TEXT)
    display.set_viewport_size(SMALL_PHONE)
    assert_accessible(display)


def test_staff_pages_stay_english_and_offer_german_teams(fair):
    page = signed_in_client(fair.app, fair.bench.data).get("/staff/new-game").text
    assert 'lang="en"' in page and "Drachen" in page and "Dragons" not in page
