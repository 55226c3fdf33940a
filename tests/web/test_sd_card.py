"""The page that prepares a card, in Chromium."""

import pytest
from playwright.sync_api import expect

from glueckhaus_cam.sd_card import boot_partition
from tests.sd_card import imager
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair
from tests.web.serving import serving, sign_in

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

PATIENCE_MS = 120_000


@pytest.fixture
def drive(tmp_path_factory, monkeypatch):
    drive = tmp_path_factory.mktemp("bootfs")
    monkeypatch.setattr(boot_partition, "_mounted_drives", lambda: [drive])
    return drive


def test_an_owner_prepares_a_card_prints_and_learns_why_it_came_back(tmp_path, drive, visit):
    def see(words):
        expect(page.locator("#card-text")).to_contain_text(words, timeout=PATIENCE_MS)

    with open_fair(tmp_path) as fair, serving(fair.app) as url:
        page = visit("about:blank", SMALL_PHONE)
        sign_in(page, url, tmp_path)
        page.goto(f"{url}/staff/sd-card")
        see("No card")
        expect(page.locator("#prepare")).to_be_disabled()
        imager.write_card(drive)
        see("is new")
        page.locator("#prepare").click()
        see("is prepared")
        address = page.get_by_role("link", name="Print the volunteer’s card").get_attribute("href")
        assert page.request.get(url + address).body().startswith(b"%PDF")

        (drive / "glueckhaus/install.log").write_bytes(b"<b>dpkg</b> \xff: No space left on device\n")
        (drive / "glueckhaus/status.txt").write_text("version 1\nfailed\n")
        see("The card is full")
        page.get_by_text("The installer’s log").click()
        expect(page.locator("#card-log-text")).to_contain_text("<b>dpkg</b>")
        assert_accessible(page)

        (drive / "config.txt").write_text(f"{boot_partition.INSTALLED_MARK}\n")
        expect(page.locator("#prepare")).to_contain_text("upgrade", timeout=PATIENCE_MS)
        expect(page.locator("#card-print")).to_be_hidden()
        page.close()


def test_the_pi_itself_has_no_such_page(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "nobody"))
    with open_fair(tmp_path) as fair:
        assert not any("sd-card" in rule.rule for rule in fair.app.url_map.iter_rules())
