"""The real child process, with stand-ins for Piper, the hub and pip."""

import tomllib
from pathlib import Path

import pytest

from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.speech import editing, natural_voice
from glueckhaus_cam.speech.natural_voice import make_clips
from glueckhaus_cam.speech.recorded import Recordings
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.voice import Origin, Voice
from glueckhaus_cam.speech.wording import Wording
from tests.speech.helpers import shipped

USUAL, CORI = "en_US-ljspeech-medium", "en_GB-cori-high"
STAND_INS = {
    "tqdm.py": "class tqdm:\n    def __init__(self, total, initial, **_): self.total, self.n = total, initial",
    "huggingface_hub.py": """
def hf_hub_download(repo_id, filename, *, tqdm_class=None):
    if not filename.startswith(("en/en_US/ljspeech/medium/en_US-", "en/en_GB/cori/high/en_GB-")):
        raise FileNotFoundError(filename)
    if tqdm_class:
        tqdm_class(total=8, initial=2).display()
    return filename
""",
    "piper.py": """
import numpy, types
SynthesisConfig = dict
class PiperVoice:
    load = classmethod(lambda cls, model_path, config_path: cls())
    def synthesize(self, text, syn_config):
        yield types.SimpleNamespace(audio_float_array=numpy.sin(numpy.arange(800, dtype="f")), sample_rate=22050)
""",
}


@pytest.fixture
def modules(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("modules")
    for name, code in STAND_INS.items():
        (folder / name).write_text(code)
    (folder / "pip.py").write_text("raise SystemExit('No route to the index')")
    monkeypatch.syspath_prepend(folder)
    return folder


def ignore(share, text):
    pass


def origins(data):
    voice = Voice(data)
    return {voice.clip(part)[0] for part in script(voice.wording)}


def test_the_usual_voice_makes_only_what_is_reworded_and_only_once(tmp_path, modules):
    editing.reword(tmp_path, Wording(), "play.pass", ["Hand them on."])
    steps = []
    assert make_clips(tmp_path, "en", USUAL, lambda *step: steps.append(step)) == 1
    assert {(0.25, f"Downloading {USUAL}…"), (1, "Made 1 of 1 phrases…")} <= set(steps)
    assert (origins(tmp_path), make_clips(tmp_path, "en", USUAL, ignore)) == ({Origin.MADE, Origin.SHIPPED}, 0)


def test_another_voice_makes_all_that_is_not_recorded_goes_on_after_a_stop_and_can_be_left(tmp_path, modules):
    def stop_early(share, text):
        if text.startswith("Made 5 "):
            raise InterruptedError

    Recordings(tmp_path, "en").save("Pass the dice.", shipped("Ten."))
    with pytest.raises(InterruptedError):
        make_clips(tmp_path, "en", CORI, stop_early)
    made = len(list(tmp_path.glob("voice/en/made/[!.]*.wav")))  # Piper's process may have been ahead of the stop.
    assert made >= 5
    assert make_clips(tmp_path, "en", CORI, ignore) == len(script(Wording())) - 1 - made
    with pytest.raises(DeviceError, match="en_GB-nobody-low could not be downloaded"):
        make_clips(tmp_path, "en", "en_GB-nobody-low", ignore)
    assert origins(tmp_path) == {Origin.RECORDED, Origin.MADE}
    make_clips(tmp_path, "en", USUAL, ignore)
    assert origins(tmp_path) == {Origin.RECORDED, Origin.SHIPPED}


def test_a_failed_install_names_its_cause(tmp_path, modules, monkeypatch):
    monkeypatch.setattr(natural_voice, "is_installed", lambda: False)
    with pytest.raises(DeviceError, match=r"could not be installed.*No route to the index"):
        make_clips(tmp_path, "en", CORI, ignore)


@pytest.mark.parametrize("name", [CORI, "../../de_DE-x-low", "thorsten", ""])
def test_german_takes_only_a_german_voice(name):
    with pytest.raises(BadInputError, match="Try de_DE-thorsten-medium"):
        natural_voice.checked_voice(name, Wording("de"))


def test_the_page_installs_the_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["optional-dependencies"]["piper"] == list(natural_voice.REQUIREMENTS)
