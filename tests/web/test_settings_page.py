"""The settings page and the first page, on a real `play` where a restart matters."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from glueckhaus_cam.app.link import stored_link
from glueckhaus_cam.rules.options import option
from glueckhaus_cam.settings import WebSettings, change_settings, load_settings, prepare_settings, sections
from glueckhaus_cam.settings.text import options_in
from glueckhaus_cam.web.address import served_host
from glueckhaus_cam.web.pin import staff_pin
from tests.app.test_restart import playing
from tests.settings.test_settings import SAMPLE, saved
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair, wait_until
from tests.web.serving import signed_in_client

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

AWAY = ("ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "status of 400")


@pytest.fixture
def fair(tmp_path):
    with open_fair(tmp_path) as fair:
        yield fair


@pytest.fixture
def staff(fair, tmp_path):
    return signed_in_client(fair.app, tmp_path)


def test_an_owner_changes_settings_the_pin_and_who_may_join(tmp_path, visit):
    with playing(tmp_path, "--source", "none") as table:
        wait_until(lambda: stored_link(tmp_path))
        assert urlsplit(table.pages["address"]).hostname == "127.0.0.1"
        page = visit(stored_link(tmp_path), SMALL_PHONE, expected=AWAY)
        expect(page.locator("[aria-current=step]")).to_contain_text("Try your dice")
        assert_accessible(page)
        page.get_by_role("link", name="Settings").first.click()
        page.get_by_text("The Pi’s pins").click()
        page.locator("[name='pins.status']").fill("4")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#refusal")).to_contain_text("Choose a free pin")
        page.locator("[name='pins.buttons']").fill("2 3, 6")
        page.get_by_label("The volume").fill("35")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#toast")).to_contain_text("Saved")
        assert (table.ask("/api/state")["voice"]["volume"], load_settings(tmp_path).pins.buttons) == (35, (2, 3, 6))

        page.get_by_label("A new PIN").fill("24 68 10")
        page.get_by_role("button", name="Change it").click()
        expect(page.locator("#pin-outcome")).to_contain_text("246810")
        switch = page.get_by_role("switch", name="Let phones join")
        for on in (True, False):
            switch.set_checked(on)
            expect(page.locator("#phones-off")).to_be_visible(visible=not on)
            assert load_settings(tmp_path).web.phones == on
            assert_accessible(page)
        page.close()


def test_every_key_has_a_field_and_a_new_one_appears_by_itself(staff, monkeypatch):
    @dataclass(frozen=True)
    class Later(sections.TableSettings):
        jester: str = option("", "The jester's <name>")

    monkeypatch.setitem(sections.SECTIONS, "table", Later)
    page = staff.get("/staff/settings").text
    keys = {f"{section}.{key}" for section in sections.SECTIONS for key in options_in(section)}
    missing = {key for key in keys if f'name="{key}"' not in page}
    assert missing == {"web.host", "web.port", "web.phones", "camera.source"}
    assert "The jester&#39;s &lt;name&gt;" in page


@pytest.mark.parametrize(
    "changes",
    [
        {"web": {"port": 6000}},
        {"Web": {"HOST": "192.0.2.1"}},
        {"version": {"a": 2}},
        {"voice": {"volume": [1]}},
        {"voice": {"volume": 1, "nonsense": 1}},
        {"voice": 3},
    ],
)
def test_a_change_that_is_wrong_or_could_shut_the_owner_out_changes_nothing(staff, tmp_path, changes):
    before = load_settings(tmp_path)
    assert staff.post("/staff/api/settings", json=changes).status_code == 400
    assert load_settings(tmp_path) == before


def test_a_house_rule_is_set_and_emptied_again(staff, tmp_path):
    staff.post("/staff/api/settings", json={"rules": {"coins": "5", "loans": "True"}})
    staff.post("/staff/api/settings", json={"rules": {"loans": None}})
    assert load_settings(tmp_path).rules.changes == {"coins": 5}


def test_the_page_mends_a_file_that_holds_a_mistake(staff, tmp_path):
    change_settings(tmp_path, {"voice": {"volume": 20}})
    saved(tmp_path, "[voice]\nvolum = 3\n")
    assert 'value="20"' in staff.get("/staff/settings").text
    staff.post("/staff/api/settings", json={"voice": {"teaching": True}})
    voice = load_settings(tmp_path).voice
    assert (voice.volume, voice.teaching) == (20, True)
    assert "volum = 3" in (tmp_path / "settings.toml.damaged-1").read_text()


def test_a_new_pin_signs_out_every_phone_but_the_one_that_chose_it(fair, staff, tmp_path):
    other, old = signed_in_client(fair.app, tmp_path), staff_pin(tmp_path)
    assert staff.post("/staff/api/pin", json={"pin": "12ab"}).status_code == 400
    assert (staff_pin(tmp_path), other.get("/staff/api/phones").status_code) == (old, 200)
    staff.post("/staff/api/pin", json={"pin": "0042"})
    assert [phone.get("/staff/api/phones").status_code for phone in (staff, other)] == [200, 401]
    assert [other.post("/staff/sign-in", data={"pin": pin}).status_code for pin in (old, "0042")] == [403, 303]
    assert staff_pin(tmp_path) == "0042"


def test_the_first_page_points_at_the_step_after_the_last_that_is_done(fair, staff, tmp_path):
    def next_step():
        return staff.get("/staff/start").text.partition('aria-current="step"')[2].partition("</li>")[0]

    assert "Try your dice" in next_step()
    change_settings(tmp_path, {"camera": {"source": "usb:1"}})
    assert "Set up the table" in next_step()
    change_settings(tmp_path, {"camera": {"source": "none"}})
    assert "Tap the two dice" in next_step()
    fair.enter((3, 4))
    assert "Your rolls are in the log" in next_step()


def test_a_laptop_of_version_one_serves_only_itself_and_a_pi_with_its_file_serves_phones(tmp_path, monkeypatch):
    web = prepare_settings(saved(tmp_path, SAMPLE))[0].web
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    assert (web.host, served_host(web)) == ("0.0.0.0", "127.0.0.1")
    assert served_host(WebSettings(phones=True)) == "0.0.0.0"
    assert served_host(WebSettings(host="192.168.1.7")) == "192.168.1.7"
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    assert served_host(web) == "0.0.0.0"


def test_a_pi_has_no_switch_that_would_shut_its_phones_out(staff, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    assert "Let phones join</label>" not in staff.get("/staff/settings").text
    assert staff.post("/staff/api/phones", json={"on": False}).status_code == 400
