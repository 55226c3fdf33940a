import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.speech import editing, espeak
from glueckhaus_cam.speech.own_words import add_voice, forget_names, voice_files
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.recorded import Recordings
from glueckhaus_cam.speech.voice import Origin, Voice
from glueckhaus_cam.speech.wav import RATE
from glueckhaus_cam.speech.wording import Wording, load_wording
from tests.speech.helpers import shipped

SAMPLE = Path(__file__).parents[1] / "samples" / "voice-1"
PASS = "Pass the dice."


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "data")


def test_format_1_opens_whole(data):
    voice = Voice(data)
    phrases = [Line.TAKE(square=9), Line.KING(call=1), Line.NEXT(name="Siobhán")]
    assert voice.wording.parts(phrases) == [
        "The token on nine is yours!",
        "Twelve, make way!",
        "Next to throw:",
        "Shivawn.",
    ]
    assert [voice.clip(part)[0] for part in ("Nine.", "Ten.", "Six.")] == [Origin.RECORDED, Origin.MADE, Origin.SHIPPED]
    assert (voice.problem, voice.wording.own.piper_voices) == (None, {"en": "en_GB-cori-high"})


def test_a_reworded_phrase_never_plays_its_old_recording_and_the_pace_follows_the_real_one(tmp_path):
    voice = Voice(tmp_path, synthesize=lambda *_: np.zeros(7, np.float32))
    Recordings(tmp_path, "en").save(PASS, np.tile(shipped(PASS), 9)[: 5 * RATE])
    assert voice.seconds([Line.PASS]) == 5
    editing.reword(tmp_path, voice.wording, "play.pass", ["Hand them on."])
    assert not voice.samples([Line.PASS]).any()
    editing.reword(tmp_path, voice.wording, "play.pass", [])
    assert voice.seconds([Line.PASS]) == 5


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_recording_falls_back_to_the_shipped_voice_and_is_reported_until_it_is_replaced(tmp_path, seed):
    voice, recordings, chance = Voice(tmp_path), Recordings(tmp_path, "en"), random.Random(seed)
    recordings.save(PASS, shipped(PASS)[::-1])
    [path] = (tmp_path / name for name in voice_files(tmp_path))
    content = path.read_bytes()
    at = chance.randrange(len(content) - 512) if seed > 1 else 0
    path.write_bytes(content[:at] + (bytes(512) + content[at + 512 :] if seed % 2 else b""))
    assert voice.clip(PASS)[0] is Origin.SHIPPED
    assert "recording is damaged" in Voice(tmp_path).problem
    recordings.save(PASS, shipped(PASS))
    assert (voice.clip(PASS)[0], voice.problem) == (Origin.RECORDED, None)


@pytest.mark.parametrize(
    "content",
    ["", "[]", "{}", '{"version": 1, "lines": {"en/play.pass": "x"}}', '{"version": 1, "coins": []}', "[" * 9999],
    ids=lambda content: content[:30],
)
def test_damaged_words_fall_back_are_reported_and_are_kept_when_new_ones_are_typed(data, content):
    (data / "voice/words.json").write_text(content)
    assert (Voice(data).wording.text(Line.PASS), "damaged" in Voice(data).problem) == (PASS, True)
    editing.rename_coins(data, "en", "shell")
    assert (Voice(data).problem, (data / "voice/words.json.damaged-1").read_text()) == (None, content)


def test_words_from_a_newer_program_are_left_untouched(data):
    (data / "voice/words.json").write_text('{"version": 2}')
    with pytest.raises(BadInputError, match="newer"):
        editing.rename_coins(data, "en", "shell")
    assert ("newer" in Voice(data).problem, (data / "voice/words.json").read_text()) == (True, '{"version": 2}')


def test_an_erased_name_is_in_no_file(data):
    shutil.copy(data / "voice/words.json", data / "voice/words.json.damaged-1")
    forget_names(data, ["SIOBHÁN"])
    assert not any(b"Shivawn" in path.read_bytes() for path in data.rglob("*") if path.is_file())
    assert load_wording(data, "en").coin_name == "token"


def test_a_laptops_words_are_added_to_a_pis_and_what_it_put_back_is_put_back(data, tmp_path):
    pi = tmp_path / "pi"
    editing.reword(pi, Wording(), "play.pass", ["Hand them on."])
    add_voice(data, pi)
    editing.reword(data, Wording(), "play.take", [])
    add_voice(data, pi)
    assert Voice(pi).wording.text(Line.PASS, Line.TAKE(square=9)) == "Hand them on. Take the token on nine."
    assert voice_files(pi) == voice_files(data)


def test_english_clips_never_stand_in_for_german_ones(data):
    assert {Voice(data, "de").clip(part)[0] for part in ("Nine.", "Ten.", "Lions.")} == {Origin.ESPEAK}


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_espeak_speaks_german_and_the_pace_follows_it_once_it_has_spoken():
    assert len(espeak.synthesize("Zwölf", "de")) != len(espeak.synthesize("Zwölf", "en"))
    voice, phrase = Voice(language="de"), Line.PUT(square=7)
    allowed = voice.seconds([phrase])
    spoken = len(espeak.synthesize(voice.wording.text(phrase), "de")) / RATE
    assert allowed >= spoken == voice.seconds([phrase])


def test_without_espeak_staff_are_told_of_words_that_would_be_silent(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    voice = Voice(tmp_path)
    assert voice.problem is None
    editing.reword(tmp_path, voice.wording, "play.pass", ["Hand them on."])
    assert "silent" in voice.problem
    Recordings(tmp_path, "en").save("Hand them on.", shipped(PASS))
    assert voice.problem is None
