"""Try your dice, through the real routes and the real reading process."""

import itertools

import cv2
import pytest
from playwright.sync_api import expect

from glueckhaus_cam import limits
from glueckhaus_cam.setup.dice_trial import DiceTrial
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.lesson_file import load_examples
from tests.camera.helpers import write_video
from tests.vision.dice.pictures import numeral_stage, picture
from tests.web.browser import SMALL_PHONE, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair, wait_until
from tests.web.serving import serving, sign_in, signed_in_client

API = "/staff/api/trial"
THROWS = [(1, 2), (3, 4), (5, 6), (1, 6), (2, 5)]


def photo(*faces, stage=None):
    return cv2.imencode(".jpg", picture(*faces, stage=stage))[1].tobytes()


def film(path):
    stage = Stage(fps=5)
    throws = (itertools.chain(stage.throw(*faces), stage.hold(1.6)) for faces in THROWS)
    return write_video(path, itertools.chain.from_iterable(throws), stage.fps)


class Owner:
    def __init__(self, fair, data):
        self.client = signed_in_client(fair.app, data)

    def job(self, path, **request):
        assert self.client.post(f"{API}/{path}", **request).status_code == 200
        wait_until(lambda: not self.client.get(f"{API}/job").json["running"])
        return self.client.get(f"{API}/job").json

    def send(self, content, name="dice.jpg"):
        return self.job(f"files?name={name}", data=content)

    def tap(self, path, **fields):
        return self.client.post(f"{API}/{path}", json=fields)

    @property
    def pictures(self):
        return self.client.get(API).json["pictures"]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def owner(data):
    with open_fair(data) as fair:
        yield Owner(fair, data)


def files_in(data):
    return {path for path in data.rglob("*") if path.is_file()}


def test_a_photo_is_read_counts_once_and_leaves_no_file(owner, data):
    before = files_in(data)
    assert owner.send(photo(3, 4))["result"] == []
    assert owner.send(photo(3, 4), "copy.jpg")["result"] == ["copy.jpg is here already, and counts once."]
    [shown] = owner.pictures
    assert (sorted(die["face"] for die in shown["dice"]), shown["outcome"]) == ([3, 4], "right")
    assert files_in(data) == before

    number = shown["number"]
    assert owner.tap("correct", picture=number, die=2, face=6).json["pictures"][0]["missed"] == [6]
    assert owner.pictures[0]["outcome"] == "wrong"
    assert owner.tap("correct", picture=number, die=2, face=None).json["pictures"] == [shown]
    for mistake in ({"picture": 1, "die": 0}, {"picture": number, "die": 3}, {"picture": number, "die": 0, "face": 7}):
        assert owner.tap("correct", **mistake).status_code == 400
    assert owner.tap("checked", picture=number - 1).status_code == 400
    assert owner.tap("checked", picture=number).json["verdict"]["kind"] == "too-few"


@pytest.mark.parametrize(
    ("content", "name"), [(b"words", "notes.txt"), (photo(1)[:900], "cut.jpg")], ids=["text", "cut"]
)
def test_a_bad_file_is_refused_by_its_own_name(owner, data, content, name):
    before = files_in(data)
    assert owner.send(content, name)["problem"].startswith(name)
    assert (owner.pictures, files_in(data)) == ([], before)


def test_lessons_take_the_owner_s_faces_and_their_pictures_leave_the_trial(owner, data):
    owner.send(photo(4, 4, stage=numeral_stage()))
    [shown] = owner.pictures
    assert owner.job("teach")["problem"] == "Check the faces in the pictures first."
    for die in (0, 1):
        owner.tap("correct", picture=shown["number"], die=die, face=4)
    owner.tap("checked", picture=shown["number"])
    assert owner.job("teach")["result"][0] == "Learnt from 1 of 1 pictures."
    assert ([example.face for example in load_examples(data) if example.face], owner.pictures) == ([4, 4], [])


def test_pictures_are_forgotten_after_a_while(data, tmp_path):
    now = [0]
    trial = DiceTrial(data, None, lambda: now[0])
    (tmp_path / "a").write_bytes(photo(3, 4))
    trial.add(tmp_path / "a", "a.jpg", lambda *_: None)
    assert trial.pictures()
    now[0] += limits.TRIAL_KEPT_SECONDS + 1
    assert not trial.pictures()


def test_on_a_phone_a_video_leads_to_a_verdict_which_a_tap_on_a_wrong_face_changes(visit, data, tmp_path):  # noqa: F811
    with open_fair(data) as fair, serving(fair.app) as url:
        page = visit(f"{url}/staff/sign-in", SMALL_PHONE)
        sign_in(page, url, data)
        page.goto(f"{url}/staff/try-dice")
        expect(page.get_by_text("Take a photo", exact=False).last).to_be_visible()
        page.set_input_files("#files", film(tmp_path / "throws.avi"))
        expect(page.locator("#pictures li")).to_have_count(len(THROWS))
        page.click("#checked")
        expect(page.locator("#verdict h2")).to_have_text("These dice will do")
        assert_accessible(page)
        page.locator("#pictures .read").first.click()
        page.click("#face button[value='6']")
        expect(page.locator("#verdict h2")).to_have_text("These dice should do after lessons")
        expect(page.locator("#teach")).to_be_visible()
        page.click("#clear")
        expect(page.locator("#check")).to_be_hidden()
