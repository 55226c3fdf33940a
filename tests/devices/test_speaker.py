import os
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from glueckhaus_cam.devices import audio_output
from glueckhaus_cam.devices import speaker as speaker_module
from glueckhaus_cam.devices.alsa import list_cards
from glueckhaus_cam.devices.audio_output import AudioPlayer, CardChooser, first_that_works, laptop_players, play_through
from glueckhaus_cam.devices.speaker import Loudspeaker
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.speech import sounds
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import RATE, read_wav, wav_bytes
from tests.devices.helpers import AMPLIFIER, HDMI, JACK, USB, WEBCAM, Alsa, Clock, eventually, install

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in players are shell scripts")

NINE = (Line.TOTAL(total=9), Line.TAKE(square=9))
LEAD = round(0.15 * RATE)
CHIME = sounds.samples(Sound.CHIME)


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    monkeypatch.setattr(speaker_module, "IDLE_POLL_SECONDS", 0.02)
    return Alsa(tmp_path, monkeypatch, HDMI, JACK, USB)


def open_speaker(alsa):
    return closing(Loudspeaker(CardChooser("", alsa.folder), Voice(), 100, 0.15, Clock().timing))


@pytest.fixture
def speaker(alsa):
    with open_speaker(alsa) as speaker:
        speaker.say([])
        assert speaker.wait(30)
        yield speaker


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_cue_is_one_sound_that_leads_with_silence_for_a_sleeping_speaker(alsa, speaker):
    speaker.say(NINE)
    assert speaker.wait(30)
    [heard] = alsa.heard
    assert not heard[:LEAD].any()
    np.testing.assert_allclose(heard[LEAD:], Voice().samples(NINE), atol=1e-4)
    assert alsa.arguments == "-q -D plughw:CARD=UACDemoV10,DEV=0"
    assert not speaker.speaking


def test_a_cue_given_while_the_speaker_is_still_opening_is_said(alsa):
    with open_speaker(alsa) as speaker:
        speaker.say(NINE)
        assert speaker.wait(30)
    assert len(alsa.heard) == 1


@pytest.mark.parametrize(
    ("card", "name", "order"),
    [(USB, "UACDemoV10", '"Audio Output,0" playback 100%'), (JACK, "Headphones", "PCM playback 0dB")],
)
def test_the_chosen_card_is_unmuted_and_raised_but_its_microphone_is_not(alsa, card, name, order):
    alsa.plug(HDMI, card)
    play_through(*CardChooser("", alsa.folder)(), CHIME)
    asked = (alsa.folder / "mixer").read_text()
    assert f"hw:CARD={name}" in asked
    assert f"sset {order} unmute" in asked
    assert "Mic" not in asked


def test_a_card_whose_mixer_fails_still_plays(alsa, monkeypatch):
    install(alsa.folder, monkeypatch, "amixer", "exit 1")
    play_through(*CardChooser("", alsa.folder)(), CHIME)
    assert len(alsa.heard) == 1


def test_half_the_volume_is_a_quarter_of_the_level(alsa, speaker):
    speaker.volume = 50
    speaker.play(Sound.CHIME)
    assert speaker.wait(30)
    np.testing.assert_allclose(alsa.heard[0][LEAD:], CHIME / 4, atol=1e-4)


@pytest.mark.parametrize("cut", [lambda s: s.say(NINE), lambda s: s.say([]), Loudspeaker.close])
def test_a_new_cue_even_an_empty_one_or_closing_cuts_off_the_old(alsa, speaker, cut):
    alsa.hang()
    speaker.say(NINE * 30)
    eventually(lambda: alsa.heard)
    old = alsa.pid
    assert speaker.speaking
    assert not speaker.wait(0.01)
    alsa.mend()
    cut(speaker)
    assert speaker.wait(30)
    assert not is_running(old)
    assert speaker.problem is None


def test_a_usb_speaker_that_vanishes_is_missed_and_found_again_under_a_new_number(alsa, speaker):
    alsa.plug(HDMI, JACK)
    assert "No speaker found" in eventually(lambda: speaker.problem)
    speaker.say(NINE)
    assert speaker.wait(30)
    alsa.plug(USB, HDMI, JACK)
    eventually(lambda: speaker.problem is None)
    speaker.play(Sound.CHIME)
    assert speaker.wait(30)
    assert [len(sound) for sound in alsa.heard] == [LEAD + len(CHIME)]  # The stale cue is never said.


def test_a_speaker_that_is_plugged_in_late_takes_over_from_the_jack(alsa):
    alsa.plug(HDMI, JACK)
    with open_speaker(alsa) as speaker:
        speaker.say(NINE)
        assert speaker.wait(30)
        assert "Headphones" in alsa.arguments
        alsa.plug(HDMI, JACK, USB)
        eventually(lambda: "UACDemoV10" in alsa.arguments)


@pytest.mark.parametrize(
    ("complaint", "cure"),
    [
        ("aplay: main:831: audio open error: Device or resource busy", "Close the other program"),
        ("aplay: main:831: audio open error: Permission denied", "group audio"),
        ("aplay: main:831: audio open error: Unknown error 524", "plug it in again"),
        ("aplay: pcm_write:2127: write error: No such device", "plug it in again"),
    ],
)
def test_a_card_that_refuses_is_a_problem_until_it_plays_again(alsa, speaker, complaint, cure):
    alsa.fail(complaint)
    speaker.say(NINE)
    problem = eventually(lambda: speaker.problem)
    assert complaint in problem
    assert cure in problem
    alsa.mend()
    eventually(lambda: speaker.problem is None)
    speaker.say(NINE)
    assert speaker.wait(30)
    assert len(alsa.heard) == 1


def test_a_frozen_player_is_killed_and_the_speaker_returns(alsa, speaker, monkeypatch):
    alsa.hang()
    with monkeypatch.context() as patch:
        patch.setattr(audio_output, "GRACE_SECONDS", 0.05)
        speaker.play(Sound.TICK)
        assert "it hangs" in eventually(lambda: speaker.problem)
    alsa.mend()
    eventually(lambda: speaker.problem is None)


@pytest.mark.parametrize(
    ("cards", "chosen"),
    [
        ((HDMI, JACK, WEBCAM), "Headphones"),
        ((HDMI, JACK, AMPLIFIER), "MAX98357A"),
        ((WEBCAM, AMPLIFIER, USB), "UACDemoV10"),
    ],
)
def test_the_likeliest_card_is_chosen_and_never_a_webcams_microphone(alsa, cards, chosen):
    alsa.plug(*cards)
    assert list_cards(alsa.folder)[0].name == chosen


@pytest.mark.parametrize("cards", [(), (HDMI, WEBCAM)])
def test_hdmi_is_not_taken_for_a_speaker(alsa, cards):
    alsa.plug(*cards)
    with pytest.raises(DeviceError, match="Plug in a USB speaker"):
        CardChooser("", alsa.folder)()


def test_a_card_named_in_the_settings_is_used_or_the_choices_are_listed(alsa):
    assert CardChooser("VC4HDMI0", alsa.folder)()[0].command[-1] == "sysdefault:CARD=vc4hdmi0"
    with pytest.raises(DeviceError, match=r'voice\.card.*"UACDemoV10", "Headphones", "vc4hdmi0"'):
        CardChooser("Speaker", alsa.folder)()


def test_a_laptop_without_aplay_speaks_through_the_first_player_that_works(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch, "pw-play", "echo 'Host is down' >&2; exit 1")
    install(tmp_path, monkeypatch, "paplay", f'cp "$1" "{tmp_path}/heard.wav"; echo "$1" > "{tmp_path}/file"')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    play_through(first_that_works(laptop_players()), CHIME)
    np.testing.assert_allclose(read_wav((tmp_path / "heard.wav").read_bytes()), CHIME, atol=1e-4)
    assert not Path((tmp_path / "file").read_text().strip()).parent.exists()


def test_a_computer_with_no_player_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match="Install alsa-utils"):
        laptop_players()
    with pytest.raises(DeviceError, match=r"Cannot run aplay.*Install alsa-utils"):
        AudioPlayer("a card", ("aplay",)).start(CHIME)


@pytest.mark.skipif(not shutil.which("aplay"), reason="needs alsa-utils")
def test_the_real_aplay_receives_the_samples_and_its_complaint_is_passed_on(tmp_path):
    raw = tmp_path / "heard.raw"
    play_through(AudioPlayer("a file", ("aplay", "-q", "-D", f"file:FILE={raw},FORMAT=raw")), CHIME)
    assert raw.read_bytes().startswith(wav_bytes(CHIME)[44:])
    with pytest.raises(DeviceError, match="audio open error"):
        play_through(AudioPlayer("a lost card", ("aplay", "-q", "-D", "plughw:CARD=NoSuchCard,DEV=0")), CHIME)


@pytest.mark.skipif(not shutil.which("ffplay"), reason="needs ffmpeg")
def test_the_real_ffplay_plays_from_a_pipe(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    monkeypatch.setattr(audio_output, "GRACE_SECONDS", 30)
    play_through(audio_output.LAPTOP_PLAYERS[-1], CHIME)
    assert any((tmp_path / "heard.raw").read_bytes())


@pytest.mark.skipif(not shutil.which("ffplay"), reason="needs ffmpeg")
def test_the_real_ffplay_with_nowhere_to_play_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "no-such-folder" / "heard.raw"))
    monkeypatch.setattr(audio_output, "GRACE_SECONDS", 30)
    with pytest.raises(DeviceError, match="Failed to open"):
        play_through(audio_output.LAPTOP_PLAYERS[-1], CHIME)
