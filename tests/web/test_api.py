import io
import re
import wave
from concurrent.futures import ThreadPoolExecutor

import pytest

from glueckhaus_cam.logbook import Archive, Selection
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.commands import EndGame, ReportHealth, StartGame
from glueckhaus_cam.web import commands as web_commands
from glueckhaus_cam.web.app import create_app
from tests.table.helpers import open_table
from tests.web.fair import open_fair
from tests.web.serving import signed_in_client


@pytest.fixture
def fair(tmp_path):
    with open_fair(tmp_path) as fair:
        yield fair


@pytest.fixture
def visitor(fair):
    return fair.app.test_client()


@pytest.fixture
def staff(fair, tmp_path):
    return signed_in_client(fair.app, tmp_path)


def test_anyone_may_see_the_display_and_the_state(visitor):
    assert "Glückshaus" in visitor.get("/").text
    state = visitor.get("/api/state").json
    assert (state["board"], state["purses"]) == ({}, None)


@pytest.mark.parametrize("path", ["/staff", "/staff/"])
def test_the_staff_page_leads_to_signing_in_and_then_opens(visitor, staff, path):
    assert visitor.get(path).location.startswith("/staff/sign-in")
    assert "Enter a roll" in staff.get(path).text


def test_a_posted_roll_is_ruled_stored_and_shown(fair, staff, visitor):
    fair.do(StartGame(["A", "B"]))
    roll = staff.post("/api/rolls", json={"faces": [3, 4]}).json
    assert (roll["player"], roll["total"], roll["action"]) == ("A", 7, "pay")
    assert fair.bench.logged() == [(3, 4)]
    state = visitor.get("/api/state").json
    assert (state["board"], state["purses"], state["today"]["7"]) == ({"7": 3}, {"A": 8, "B": 9}, 1)


def test_without_the_pin_only_the_display_and_the_board_games_answer(fair, visitor):
    fair.enter((3, 4))
    before = fair.state
    answering = set()
    for rule in fair.app.url_map.iter_rules():
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            answer = visitor.open(re.sub("<[^>]*>", "1", rule.rule), method=method, json={"faces": [1, 1]})
            if answer.status_code != 401:
                answering.add((method, rule.rule))
    assert {route for route in answering if not route[1].startswith("/games/")} == {
        ("GET", "/"),
        ("GET", "/api/state"),
        ("GET", "/speech/<cue>.wav"),
        ("GET", "/static/<path:filename>"),
        ("GET", "/staff/sign-in"),
        ("POST", "/staff/sign-in"),
    }
    assert fair.state == before


@pytest.mark.parametrize("faces", [[3, 9], [0, 1], [3], [1, 2, 3], ["3", "4"], [True, 2], [3.5, 1], "34", None])
def test_bad_faces_are_refused_in_one_line(fair, staff, faces):
    answer = staff.post("/api/rolls", json={"faces": faces})
    assert answer.status_code == 400
    assert "from 1 to 6" in answer.json["error"]
    assert fair.bench.logged() == []


def test_a_retry_enters_nothing_twice(fair, staff):
    answers = [staff.post("/api/rolls", json={"faces": [3, 4], "id": "tap"}).status_code for _ in range(2)]
    assert (answers, fair.bench.logged()) == ([200, 409], [(3, 4)])


def all_at_once(fair, url, body):
    phones = [signed_in_client(fair.app, fair.bench.data) for _ in range(4)]
    with ThreadPoolExecutor(len(phones)) as pool:
        return sorted(pool.map(lambda phone: phone.post(url, json=body).status_code, phones))


def test_four_phones_that_enter_the_same_roll_enter_one(fair):
    assert all_at_once(fair, "/api/rolls", {"faces": [3, 4], "seen": fair.state["revision"]}) == [200, 409, 409, 409]
    assert fair.bench.logged() == [(3, 4)]


def test_four_phones_that_undo_the_same_roll_undo_one(fair):
    fair.enter((1, 2), (3, 4))
    assert all_at_once(fair, "/staff/api/undo", {"seen": fair.state["revision"]}) == [200, 409, 409, 409]
    assert fair.bench.logged() == [(1, 2)]


@pytest.mark.parametrize("name", ["undo", "end-game", "play-again"])
def test_a_command_that_does_not_say_which_game_it_means_is_refused(fair, staff, name):
    fair.do(StartGame(["A", "B"]))
    answer = staff.post(f"/staff/api/{name}", json={})
    assert (answer.status_code, '"seen"' in answer.json["error"], fair.state["undo"]) == (400, True, "start")


def test_a_roll_that_the_table_was_too_slow_for_is_never_entered_later(tmp_path, monkeypatch):
    monkeypatch.setattr(web_commands, "ANSWER_SECONDS", 0.01)
    with open_table(tmp_path) as bench:
        app = create_app(bench.table, tmp_path, SetupRunner(None, tmp_path, bench.devices, print), None)
        answer = signed_in_client(app, tmp_path).post("/api/rolls", json={"faces": [3, 4]})
        bench.wait(1)
        assert (answer.status_code, bench.logged()) == (503, [])
        assert "nothing was changed" in answer.json["error"]


def test_a_page_cannot_mistake_a_restarted_table_for_an_unchanged_one(tmp_path):
    tags = set()
    for _ in range(3):
        with open_fair(tmp_path) as fair:
            tags.add(fair.app.test_client().get("/api/state").json["tag"])
    assert len(tags) == 3


def test_the_latest_cue_can_be_heard_and_an_older_one_cannot(fair, visitor):
    fair.enter((4, 5))
    speech = visitor.get("/api/state").json["speech"]
    with wave.open(io.BytesIO(visitor.get(speech).data)) as sound:
        assert sound.getnframes() > sound.getframerate()
    assert visitor.get(speech, headers={"Range": "bytes=0-3"}).data == b"RIFF"
    fair.enter((4, 5))
    assert visitor.get(speech).status_code == 204


def test_the_estimate_follows_the_rules_and_names_what_is_wrong(staff):
    def estimate(players, **changes):
        return staff.post(
            "/staff/api/estimate", json={"rules": "classroom", "players": players, "changes": changes}
        ).json

    assert estimate(["A", "B"], end_after_rolls="3")["rolls"] == 3
    assert "coins" in estimate(["A", "B"], coins="")["problem"]


def test_the_new_game_form_starts_from_the_house_rules_in_the_settings(tmp_path):
    (tmp_path / "settings.toml").write_text('[rules]\nset = "handout"\ncoins = 7\n')
    with open_fair(tmp_path) as fair:
        form = signed_in_client(fair.app, tmp_path).get("/staff/new-game").text
    assert 'value="handout" checked' in form and 'name="coins" value="7"' in form


def test_a_phones_time_dates_the_rolls_made_before_it(fair, staff, tmp_path):
    fair.enter((3, 4))
    assert "clock.js" in staff.get("/staff").text
    staff.post("/staff/api/clock", json={"seconds": 2_000_000_000, "utc_offset_minutes": 60})
    [roll] = Archive(tmp_path).rolls(Selection())
    assert roll.time.timestamp() == pytest.approx(2_000_000_000, abs=120)
    assert "clock.js" not in staff.get("/staff").text
    assert "clock.js" in staff.get("/staff", headers={"Referer": "http://localhost/staff/sign-in"}).text


def test_a_new_event_begins_once_however_often_it_is_sent(fair, staff, tmp_path):
    staff.post("/staff/api/event", json={"name": "Spring Fair"})
    for _ in range(2):
        fair.enter((3, 4))
        answer = staff.post("/staff/api/event", json={"name": "Autumn Fair", "new": True})
    assert "began today already" in answer.json["error"]
    assert [event.name for event in Archive(tmp_path).events()] == ["Autumn Fair", "Spring Fair"]


def test_a_table_with_no_camera_says_so(staff):
    assert staff.get("/staff/live.jpg").status_code == 204
    assert "no camera" in staff.post("/staff/api/setup/start", json={}).json["error"]


def test_only_staff_learn_what_has_failed(fair, visitor, staff):
    fair.do(ReportHealth("camera", "No camera at /dev/video0."))
    assert staff.get("/api/state").json["health"]["camera"] == "No camera at /dev/video0."
    public = visitor.get("/api/state")
    assert public.json["needs_staff"] and public.json["health"] == {} and "video0" not in public.text


def test_a_phone_can_ask_whether_its_roll_counted_even_after_a_restart(tmp_path):
    with open_fair(tmp_path) as fair:
        signed_in_client(fair.app, tmp_path).post("/api/rolls", json={"faces": [3, 4], "id": "arrived"})
    with open_fair(tmp_path) as fair:
        staff = signed_in_client(fair.app, tmp_path)
        answers = [staff.post("/staff/api/outcome", json={"id": id}).json for id in ("arrived", "lost", "lost")]
        assert answers == [{"done": True}, {"done": False}, {"done": False}]
        assert staff.post("/api/rolls", json={"faces": [3, 4], "id": "arrived"}).json["done"]
        assert fair.bench.logged() == [(3, 4)]


def test_the_pages_show_the_result_in_their_own_way(fair, visitor):
    fair.do(StartGame(["Lions", "Owls"]))
    fair.enter((4, 5))
    fair.do(EndGame())
    state = visitor.get("/api/state").json
    assert ("Lions" in state["cue"]["text"], state["winners"], state["words"]) == (True, ["Owls"], "")


@pytest.mark.parametrize("page", ["/staff/settings", "/staff/new-game"])
def test_rule_sets_are_offered_in_plain_words(staff, page):
    words = re.sub("<[^>]*>", " ", staff.get(page).text)
    assert "First empty purse ends it" in words and not re.search(r"\b(handout|antes?)\b", words, re.IGNORECASE)
