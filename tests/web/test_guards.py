import shutil
from pathlib import Path

import pytest
from flask import abort

from glueckhaus_cam import limits
from glueckhaus_cam.logbook import Archive, Logbook
from glueckhaus_cam.web.app import create_base_app, create_review_app
from glueckhaus_cam.web.pin import PIN_FILE, staff_pin
from tests.web.serving import signed_in_client

SAMPLES = Path(__file__).parent.parent / "samples/sessions-1"


def guarded(data):
    """The guards around two routes that have none of their own."""
    app = create_base_app(data)
    app.add_url_rule("/staff/secret", "secret", lambda: "secret")
    app.add_url_rule("/change", "change", lambda: "changed", methods=["POST", "PUT", "DELETE"])
    app.add_url_rule("/refuse", "refuse", lambda: abort(400, "<script>"))
    return app


@pytest.fixture
def app(tmp_path):
    return guarded(tmp_path)


@pytest.fixture
def staff(app, tmp_path):
    return signed_in_client(app, tmp_path)


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_a_new_route_that_changes_anything_needs_the_pin(app, staff, method):
    assert app.test_client().open("/change", method=method).status_code == 401
    assert staff.open("/change", method=method).text == "changed"


@pytest.mark.parametrize("path", ["/staff/secret", "/staff//secret", "/%73taff/secret", "/static/../staff/secret"])
def test_no_spelling_of_a_path_gets_past_the_pin(app, path):
    assert app.test_client().get(path, follow_redirects=True).text != "secret"


def test_signing_in_leads_on_to_the_page_that_was_wanted(app, tmp_path):
    client = app.test_client()
    sign_in_page = client.get("/staff/secret").location
    assert client.post(sign_in_page, data={"pin": staff_pin(tmp_path)}, follow_redirects=True).text == "secret"


@pytest.mark.parametrize("wanted", ["//example.org", "https://example.org/staff/", "/staff/\r\nX: 1", "/\\example.org"])
def test_signing_in_never_leads_to_another_site(app, tmp_path, wanted):
    answer = app.test_client().post("/staff/sign-in", query_string={"next": wanted}, data={"pin": staff_pin(tmp_path)})
    assert answer.location == "/staff"


def test_guessing_is_stopped_without_locking_out_signed_in_staff(app, staff, tmp_path):
    guesser = app.test_client()
    pins = ["wrong ü"] * limits.MAX_PIN_GUESSES + [staff_pin(tmp_path)]
    answers = [guesser.post("/staff/sign-in", data={"pin": pin}).status_code for pin in pins]
    assert answers == [403] * limits.MAX_PIN_GUESSES + [429]
    assert guesser.post("/change").status_code == 401
    assert staff.post("/change").text == "changed"


def test_the_cookie_is_hidden_from_scripts_and_other_sites(app, tmp_path):
    cookie = app.test_client().post("/staff/sign-in", data={"pin": staff_pin(tmp_path)}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie


def test_staff_stay_signed_in_over_a_restart_until_the_pin_changes(app, tmp_path):
    cookie = app.test_client().post("/staff/sign-in", data={"pin": staff_pin(tmp_path)}).headers["Set-Cookie"]

    def status_after_restart():
        client = guarded(tmp_path).test_client(use_cookies=False)
        return client.post("/change", headers={"Cookie": cookie.split(";")[0]}).status_code

    assert status_after_restart() == 200
    (tmp_path / PIN_FILE).write_text("1234")
    assert status_after_restart() == 401


def test_signing_out_voids_every_copy_of_that_cookie_for_good_and_no_other(app, tmp_path):
    def cookie():
        answer = app.test_client().post("/staff/sign-in", data={"pin": staff_pin(tmp_path)})
        return {"Cookie": answer.headers["Set-Cookie"].split(";")[0]}

    leaving, staying = cookie(), cookie()
    app.test_client(use_cookies=False).post("/staff/sign-out", headers=leaving)
    for table in (app, guarded(tmp_path)):
        client = table.test_client(use_cookies=False)
        assert [client.post("/change", headers=phone).status_code for phone in (leaving, staying)] == [401, 200]


def test_stored_sessions_of_the_first_format_still_hold(tmp_path):
    data = shutil.copytree(SAMPLES, tmp_path / "data")
    client = guarded(data).test_client(use_cookies=False)
    for line in (data / "cookies.txt").read_text().splitlines():
        status, cookie = line.split()
        assert client.post("/change", headers={"Cookie": cookie}).status_code == int(status)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:81"},
        {"Origin": "http://localhost.example.org"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Referer": "http://example.org/localhost"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_act_for_signed_in_staff(staff, headers):
    assert staff.post("/change", headers=headers).status_code == 403


def test_the_tables_own_pages_can(staff):
    assert (
        staff.post("/change", headers={"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}).text == "changed"
    )


def test_a_large_request_is_refused_in_one_line(staff):
    answer = staff.post("/change", json="x" * limits.MAX_REQUEST_BYTES)
    assert answer.status_code == 413
    assert "32,000 bytes" in answer.json["error"]


def test_an_error_page_shows_markup_as_text_and_allows_no_outside_source(app):
    answer = app.test_client().get("/refuse")
    assert "&lt;script&gt;" in answer.text
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_the_review_app_signs_in_by_its_own_link_alone(tmp_path):
    Logbook(tmp_path).close()
    app, link = create_review_app(Archive(tmp_path))
    browser = app.test_client()
    assert "glueckhaus-cam review" in browser.get("/", follow_redirects=True).text
    assert browser.get("/staff/sign-in?key=0").status_code == 403
    page = browser.get(f"/{link}", follow_redirects=True)
    assert (page.request.path, page.status_code) == ("/staff/log/", 200)
    assert "/staff/camera" not in page.text and not (tmp_path / PIN_FILE).exists()


def test_a_table_takes_no_pin_from_a_link(tmp_path):
    answer = create_base_app(tmp_path).test_client().get(f"/staff/sign-in?key={staff_pin(tmp_path)}")
    assert "Set-Cookie" not in answer.headers
