import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.speech import clips, espeak, sounds
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import RATE, mu_law_bytes, read_mu_law, read_wav, resample, trim
from glueckhaus_cam.speech.wording import Wording

FOLDER = clips.SHIPPED / "en"
NINE = FOLDER / clips.clip_name("Nine.")
PHRASES = script(Wording())
RECORD = "run: python -m training.voice.record"
TONE = np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE).astype(np.float32) * 0.9

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


def test_every_phrase_has_a_clip_and_every_clip_a_phrase():
    assert {path.name for path in FOLDER.iterdir()} == set(map(clips.clip_name, PHRASES)), RECORD


def test_the_clips_weigh_at_most_ten_megabytes():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 10_000_000


def test_every_clip_is_loud_and_as_long_as_its_words():
    for phrase in PHRASES:
        clip = clips.read_clip(FOLDER / clips.clip_name(phrase))
        assert clip is not None, RECORD
        assert np.abs(clip).max() > 0.3, phrase
        assert 0.03 < len(clip) / RATE / len(phrase) < 0.25, phrase


@pytest.mark.parametrize("line", [Line.WEDDING, Line.PIG, Line.KING])
def test_no_further_call_delays_the_instruction(line):
    first, *others = (Voice().seconds([line(call=call)]) for call in range(len(line.english)))
    assert max(others) <= first + 0.1


def test_a_clip_is_found_whatever_the_letter_case_but_not_whatever_the_punctuation():
    assert clips.clip_name(" LIONS. ") == clips.clip_name("Lions.") != clips.clip_name("Lions?")


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=300))
def test_no_name_leads_out_of_the_clips_folder(name):
    file = clips.clip_name(name)
    assert file.removesuffix(".wav").replace("-", "").isalnum()
    assert file.isascii()
    assert len(file) < 60


def test_only_a_phrase_without_a_clip_is_synthesized_and_only_once():
    asked = []
    voice = Voice(synthesize=lambda text, language: asked.append(text) or TONE)
    for _ in range(2):
        cue = trim(voice.speak(["Nine.", "Mathilde."]))
    assert asked == ["Mathilde."]
    assert len(cue) > len(TONE) + len(trim(clips.read_clip(NINE)))


@pytest.mark.parametrize("keep", [0, 20, 1000])
def test_a_damaged_clip_falls_back_to_the_synthesizer(tmp_path, monkeypatch, keep):
    monkeypatch.setattr(clips, "SHIPPED", tmp_path)
    clip = tmp_path / "en" / NINE.name
    clip.parent.mkdir()
    clip.write_bytes((FOLDER / clip.name).read_bytes()[:keep])
    assert clips.damaged_clips(clip.parent) == [clip]
    np.testing.assert_array_equal(Voice(synthesize=lambda text, language: TONE).speak(["Nine."])[:RATE], TONE)


def test_without_espeak_the_name_is_left_out_and_the_rest_is_said(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    np.testing.assert_array_equal(trim(Voice().speak(["Nine.", "Mathilde."])), trim(Voice().speak(["Nine."])))


@needs_espeak
@pytest.mark.parametrize("name", ["Jürgen.", "--help", "<script>", "=1+1", "$(exit 1)", "\x010A Anna", "[[_:_:]] Bo"])
def test_any_name_is_spoken_as_text(name):
    speech = espeak.synthesize(name)
    assert 0.2 < len(speech) / RATE < 5
    assert np.abs(speech).max() > 0.2


@needs_espeak
@pytest.mark.parametrize("name", ["", " ", "...", "🎲", "\udcff"])
def test_a_name_that_cannot_be_spoken_leaves_the_cue_whole(name):
    assert len(Voice().speak(["Nine.", name])) > len(clips.read_clip(NINE))


def test_mu_law_keeps_its_noise_35_decibels_down():
    assert np.std(read_mu_law(mu_law_bytes(TONE)) - TONE) < np.std(TONE) * 10 ** (-35 / 20)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_ffmpeg_decodes_a_clip_as_we_do():
    path = NINE
    decoded = subprocess.run(["ffmpeg", "-nostdin", "-i", path, "-f", "wav", "-"], capture_output=True, check=True)
    np.testing.assert_allclose(read_wav(decoded.stdout), clips.read_clip(NINE), atol=1e-6)


def test_resampling_keeps_pitch_and_level():
    faster = np.sin(2 * np.pi * 440 * np.arange(22_050) / 22_050).astype(np.float32) * 0.9
    np.testing.assert_allclose(resample(faster, 22_050), TONE, atol=1e-3)


def test_sounds_are_short_and_the_soft_one_is_the_quietest():
    made = {sound: sounds.samples(sound) for sound in sounds.Sound}
    assert all(len(samples) < 1.5 * RATE and samples[0] == samples[-1] == 0 for samples in made.values())
    assert min(made, key=lambda sound: np.abs(made[sound]).max()) is sounds.Sound.SOFT
