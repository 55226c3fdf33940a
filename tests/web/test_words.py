"""The words page, by its API and in Chromium, whose microphone is fed from a file."""

import shutil
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect

from glueckhaus_cam.speech.voice import Origin, Voice
from glueckhaus_cam.speech.wav import RATE, read_wav
from tests.speech.helpers import in_a_room, shipped, sound_file
from tests.web.browser import SMALL_PHONE, TABLET, assert_accessible, chromium, visit  # noqa: F401
from tests.web.fair import open_fair
from tests.web.serving import serving, sign_in, signed_in_client

# ruff: noqa: F811  (pytest hands the imported fixtures to the tests by name)

API = "/staff/api/words"
HERALD = shipped("Nothing is denied to a king.")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def fair(tmp_path):
    with open_fair(tmp_path) as fair:
        yield fair


@pytest.fixture
def staff(fair):
    return signed_in_client(fair.app, fair.bench.data)


@pytest.fixture
def url(fair):
    with serving(fair.app) as url:
        yield url


@pytest.fixture
def page(fair, url, visit):
    page = visit(url, TABLET, expected=["status of 400"])
    sign_in(page, url, fair.bench.data)
    page.goto(f"{url}/staff/words")
    return page


def test_the_page_counts_what_espeak_will_say(staff):
    def by_espeak(answer):
        return [part for part, origin in answer.json["parts"] if origin == "espeak"]

    assert by_espeak(staff.get(API)) == []
    assert by_espeak(staff.post(f"{API}/line", json={"key": "play.pass", "texts": ["Hand on."]})) == ["Hand on."]


def test_a_take_is_stored_only_when_kept_and_only_for_words_that_the_table_says(fair, staff):
    take, voice = sound_file(in_a_room(HERALD)), Voice(fair.bench.data)
    assert staff.post(f"{API}/take", data=take).status_code == 200
    assert staff.post(f"{API}/recording?words=../x", data=take).status_code == 400
    assert not (fair.bench.data / "voice").exists()
    staff.post(f"{API}/recording?words=Nine.", data=take)
    assert len(read_wav(staff.get(f"{API}/sound.wav?words=Nine.").data)) > len(HERALD)
    staff.post(f"{API}/remove-recording", json={"words": "Nine."})
    assert voice.clip("Nine.")[0] is Origin.SHIPPED


def test_staff_reword_a_phrase_rename_the_coins_and_put_the_phrase_back(fair, page):
    line = page.locator("[id='play.put']")
    line.locator("summary").click()
    line.get_by_label("The words").fill("Pay up.")
    line.get_by_role("button", name="Save and hear").click()
    expect(line.get_by_role("alert")).to_contain_text("Keep {square}")
    line.get_by_label("The words").fill(f"{MARKUP} a coin for {{square}}!")
    slow = []
    page.route("**/words/line", lambda route: slow.append((route, route.fetch())), times=1)
    line.get_by_role("button", name="Save and hear").click()
    page.get_by_label("In place of “coin”").fill("token")
    page.get_by_role("button", name="Rename").click()
    while not slow:
        page.wait_for_timeout(50)
    page.wait_for_timeout(300)  # Time for the second answer to overtake the first.
    slow[0][0].fulfill(response=slow[0][1])
    page.wait_for_timeout(200)
    expect(line.locator("summary")).to_contain_text(f"{MARKUP} a token for seven!")
    fair.enter((4, 5))
    assert fair.state["cue"]["text"] == f"Nine. {MARKUP} a token for nine!"
    line.get_by_role("button", name="Put back").click()
    expect(line.locator("summary")).to_contain_text("Put a token on seven.")
    page.set_viewport_size(SMALL_PHONE)
    assert_accessible(page)


def test_a_herald_records_one_phrase_after_another(fair, url, chromium, tmp_path_factory):
    heard = tmp_path_factory.mktemp("microphone") / "herald.wav"
    clicks = np.tile(in_a_room(HERALD[:0], before=0.3, after=0), 5)  # Together, as long as a word.
    room = np.concatenate([clicks, in_a_room(HERALD, before=1.5, after=3)])
    heard.write_bytes(sound_file(room))  # Chromium plays it over and over.
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    arguments = [*flags, f"--use-file-for-fake-audio-capture={heard}"]
    with chromium.browser_type.launch(executable_path=program, args=arguments) as browser:
        page = browser.new_page()
        sign_in(page, url, fair.bench.data)
        page.goto(f"{url}/staff/words")
        expect(page.locator("#recorded")).to_contain_text("0 of the 40")
        page.get_by_role("button", name="Record, one after another").click()
        for words in ("Put a coin on seven.", "Put a coin on six."):
            expect(page.locator("#to-read")).to_have_text(words)
            expect(page.get_by_role("button", name="Keep it")).to_be_focused()
            page.keyboard.press("Enter")
        expect(page.locator("#recorded")).to_contain_text("2 of the 40")
    origin, clip = Voice(fair.bench.data).clip("Put a coin on seven.")
    assert origin is Origin.RECORDED
    assert 0.3 * len(HERALD) < len(clip) < 2 * len(HERALD)  # A busy machine drops or delays some of the sound.
    assert np.abs(clip).max() > 0.5


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_phones_voice_memo_is_taken_in_place_of_the_microphone(fair, page, tmp_path_factory):
    memo = tmp_path_factory.mktemp("phone") / "memo.m4a"
    encode = ["ffmpeg", "-v", "error", "-i", "-", "-ar", "44100", "-ac", "2", memo]
    subprocess.run(encode, input=sound_file(in_a_room(HERALD)), check=True)
    page.get_by_role("button", name="Record, one after another").click()
    page.get_by_label("Or give a sound file").set_input_files(__file__)
    expect(page.locator("#recorder").get_by_role("alert")).to_contain_text("finds no sound")
    page.get_by_label("Or give a sound file").set_input_files(memo)
    page.get_by_role("button", name="Keep it").click()
    expect(page.locator("#to-read")).to_have_text("Put a coin on six.")
    _, clip = Voice(fair.bench.data).clip("Put a coin on seven.")
    assert len(clip) == pytest.approx(len(HERALD), abs=0.2 * RATE)
