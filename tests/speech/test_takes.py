import numpy as np
import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.speech.takes import clip_from_file
from glueckhaus_cam.speech.wav import RATE, read_wav
from tests.speech.helpers import in_a_room, shipped, sound_file

SPEECH = shipped("Take the coin on six.")
TONE = np.sin(np.arange(RATE) / 5)


@pytest.mark.parametrize(("gain", "noise"), [(0.05, 0.0002), (0.3, 0.003), (1, 0.001), (1, 0)])
@pytest.mark.parametrize("words", ["Take the coin on six.", "Eight.", "I see too many dice. Use just two."])
def test_a_take_is_trimmed_to_its_words_and_made_as_loud_as_the_shipped_voice(words, gain, noise):
    speech = shipped(words)
    clip = clip_from_file(sound_file(in_a_room(speech, gain, noise)))
    assert len(clip) / RATE == pytest.approx(len(speech) / RATE, abs=0.2)
    assert np.linalg.norm(clip) == pytest.approx(np.linalg.norm(speech), rel=0.15)


@pytest.mark.parametrize("format", ["WAV", "FLAC", "OGG"])
def test_a_stereo_file_keeps_its_length_and_pitch(format):
    left = 0.8 * np.sin(2 * np.pi * 440 * np.arange(44_100) / 44_100)
    sound = read_wav(sound_file(np.stack([left, 0 * left], axis=1), 44_100, format))
    assert (sound.shape, np.abs(np.fft.rfft(sound)).argmax()) == ((RATE,), 440)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a sound file"),
        (b"<html>" * 100, "not a sound file"),
        (sound_file(np.zeros(0)), "too short"),
        (sound_file(in_a_room(0 * SPEECH)), "Nothing was heard"),
        (sound_file(np.tile(TONE, 16)), "more than 15 seconds"),
        (sound_file(np.zeros(61 * RATE), format="FLAC"), "longer than 60 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_a_phrase_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInputError, match=cause):
        clip_from_file(content)
