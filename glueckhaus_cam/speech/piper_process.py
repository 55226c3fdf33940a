"""Downloads a Piper voice and speaks with it. It runs as a process of its own, so the table never loads Piper.

It reads one JSON object with "voice" and "parts", and prints a JSON line for each step.
"""

import base64
import json
import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from tqdm import tqdm

from glueckhaus_cam.processes import lower_priority
from glueckhaus_cam.speech.takes import evened
from glueckhaus_cam.speech.voice import SENTENCE_GAP_SECONDS
from glueckhaus_cam.speech.wav import Samples, mu_law_bytes, resample, silence, trim

VOICES = "rhasspy/piper-voices"
SLOWNESS = 1.1  # A little slow, for a noisy fair.
# After a sentence, and after a first word that is called out: "Two, the Lucky Pig!" must not become "to the".
PIECE = re.compile(r"^\w+,(?= )|\S.*?(?:[.!?](?= )|$)")


class DownloadProgress(tqdm):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=False, file=sys.stderr)

    def display(self, *_: object, **__: object) -> None:
        tell(downloaded=self.n / self.total if self.total else None)


def download(voice: str, progress: type[tqdm] | None = None) -> tuple[str, str]:
    """The paths of the model and of its settings. Both are kept, so each voice is fetched once."""
    region, speaker, quality = voice.split("-")
    model = f"{region.split('_')[0]}/{region}/{speaker}/{quality}/{voice}.onnx"
    settings = hf_hub_download(VOICES, f"{model}.json")
    return hf_hub_download(VOICES, model, tqdm_class=progress), settings


def take(piper: PiperVoice, text: str, slowness: float = SLOWNESS) -> Samples:
    style = SynthesisConfig(length_scale=slowness, noise_scale=0.6, noise_w_scale=0.6)
    # Double square brackets would be read as phonemes.
    chunks = piper.synthesize(re.sub(r"[\[\]]", " ", text), style)
    return trim(np.concatenate([silence(0), *(resample(each.audio_float_array, each.sample_rate) for each in chunks)]))


def render(part: str, speak: Callable[[str], Samples]) -> Samples:
    gap = silence(SENTENCE_GAP_SECONDS)
    speech = np.concatenate([sound for piece in PIECE.findall(part) for sound in (gap, speak(piece))][1:])
    return evened(speech) if speech.any() else silence(0)


def tell(**step: object) -> None:
    print(json.dumps(step), flush=True)


def main() -> None:
    lower_priority()  # A game may be going on.
    request = json.load(sys.stdin)
    try:
        files = download(request["voice"], DownloadProgress)
    except Exception as error:  # The hub and its HTTP library have no common root.
        tell(not_downloaded=type(error).__name__)
        return
    piper = PiperVoice.load(*files)
    tell(loaded=True)
    for part in request["parts"]:
        clip = render(part, lambda text: take(piper, text))
        tell(part=part, clip=base64.b64encode(mu_law_bytes(clip)).decode())


if __name__ == "__main__":
    main()
