import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from glueckhaus_cam.logbook import Archive, Logbook
from glueckhaus_cam.settings import change_settings, load_settings
from glueckhaus_cam.web.pin import staff_pin
from tests.app.helpers import started
from tests.logbook.helpers import backed_up, contents, files_with, rolls_in, throw
from tests.table.helpers import open_table
from tests.web.browser import SMALL_PHONE, assert_accessible
from tests.web.fair import open_fair, wait_until
from tests.web.serving import sign_in, signed_in_client

BACKUPS = "/staff/backups"


@pytest.fixture
def saturday(tmp_path):
    with open_table(tmp_path / "pi") as bench:
        bench.throw(6, 5, picture=b"tray")
    Archive(tmp_path / "pi").rename_event(1, "Midsummer")
    change_settings(tmp_path / "pi", {"voice": {"volume": 33}, "camera": {"source": "picamera"}})
    staff_pin(tmp_path / "pi")
    return backed_up(tmp_path / "pi", tmp_path / "saturday.zip")


@contextmanager
def staff_at(data):
    with open_fair(data) as fair:
        yield fair, signed_in_client(fair.app, data)


def send(staff, purpose, content):
    address = f"{BACKUPS}/api/{purpose}/upload"
    assert staff.post(address, data=content, query_string={"name": "fair.zip"}).status_code == 200
    wait_until(lambda: not staff.get(f"{address}/job").json["running"])
    return staff.get(f"{address}/job").json


def test_a_running_table_is_restored_from_a_phone_and_what_it_replaced_can_be_opened(tmp_path, saturday, visit):
    data = tmp_path / "data"
    with started("play", "--data", data, "--port", 0, "--simulate", "--source", "none") as table:
        pages = table.wait_for("pages")
        url = f"http://127.0.0.1:{pages['port']}"
        page = visit(f"{url}/staff/sign-in", SMALL_PHONE, expected=["ERR_"])
        sign_in(page, url, data)
        page.request.post(f"{url}/api/rolls", data={"faces": [1, 2]})
        page.goto(f"{url}/staff/settings")
        page.get_by_role("link", name="Restore a backup").click()
        page.get_by_label("The backup").set_input_files(saturday)
        expect(page.get_by_text("The backup lacks 1 roll")).to_be_visible()
        assert [found.total for found in rolls_in(data)] == [3]
        assert_accessible(page)

        page.get_by_role("button", name="Restore this backup").click()
        expect(page.get_by_role("heading", name="The backup is restored")).to_be_visible()
        assert page.request.post(f"{url}/api/rolls", data={"faces": [2, 3]}).json()["board"] == {"5": 1, "11": 1}
        settings = load_settings(data)
        assert (settings.voice.volume, settings.camera.source, staff_pin(data)) == (33, "auto", pages["pin"])

        page.get_by_role("link", name="See what it replaced").click()
        assert_accessible(page)
        page.get_by_role("link", name="Open", exact=True).click()
        expect(page.locator(".roll")).to_contain_text("Put 1 coin on 3")


@pytest.mark.parametrize("purpose", ["restore", "review"])
def test_a_file_that_is_no_backup_is_named_and_leaves_nothing(tmp_path, purpose):
    with staff_at(tmp_path) as (_, staff):
        before = set(contents(tmp_path))
        assert send(staff, purpose, b"a letter")["problem"].startswith("fair.zip is not a whole")
        assert set(contents(tmp_path)) == before


def test_only_the_backup_that_was_shown_is_restored(tmp_path, saturday):
    with staff_at(tmp_path / "data") as (_, staff):
        send(staff, "restore", saturday.read_bytes())
        shown = re.search(r'name="backup" value="(\w+)"', staff.get(f"{BACKUPS}/restore").text)[1]
        assert staff.post(f"{BACKUPS}/api/restore", json={"backup": "another"}).status_code == 400
        staff.post(f"{BACKUPS}/restore/cancel", data={"backup": shown})
        assert staff.post(f"{BACKUPS}/api/restore", json={"backup": shown}).status_code == 400
        assert files_with(tmp_path / "data", "Midsummer") == []


def test_two_days_are_reviewed_at_home_and_the_laptops_own_log_is_untouched(tmp_path, saturday):
    with Logbook(tmp_path / "pi") as log:
        throw(log)
    first = rolls_in(tmp_path / "pi")[0].id
    with staff_at(tmp_path / "data") as (fair, staff):
        fair.enter((1, 2))
        log = staff.get(send(staff, "review", saturday.read_bytes())["result"]).location
        assert staff.post(f"{log}rolls/{first}", data={"verdict": "right"}).location.startswith(log)

        sunday = backed_up(tmp_path / "pi", tmp_path / "sunday.zip").read_bytes()
        page = staff.get(send(staff, "review", sunday)["result"], follow_redirects=True)
        assert "taken over 1 mark" in page.text
        assert [found.verdict for found in rolls_in(tmp_path / "data")] == [None]
        for tab in ("", "queue", "report", "events", f"rolls/{first}", "events/1/erase"):
            answer = staff.get(page.request.path + tab)
            assert (answer.status_code, re.findall(r'"/staff/log/(?!static)[^"]*', answer.text)) == (200, [])
        assert fair.app.test_client().get(f"{log}pictures/{first}.jpg").location.startswith("/staff/sign-in")

        staff.post(f"{BACKUPS}/review/{log.split('/')[-2]}/delete")
        assert (staff.get(log).status_code, staff.get(f"{BACKUPS}/review").text.count("Opened before")) == (404, 1)
        assert staff.get(f"{page.request.path}rolls.json").json[0]["review"] == "right"
