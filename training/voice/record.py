"""Render a clip for each phrase that has none, and delete the clips that no phrase uses.

python -m training.voice.record [--polish]

Piper's takes differ at random, and it often garbles a lone word. So a speech model with no sense of grammar listens to
each take, and the clearest is kept. To replace one clip, delete its file.
"""

import functools
import json
import re
from pathlib import Path

import click
import numpy as np
import onnxruntime
import torch
from piper import PiperConfig, PiperVoice
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

from glueckhaus_cam.speech.clips import SHIPPED, clip_name, read_clip
from glueckhaus_cam.speech.lines import LINES
from glueckhaus_cam.speech.piper_process import SLOWNESS, download, render, take
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.wav import RATE, Samples, mu_law_bytes
from glueckhaus_cam.speech.wording import Wording

FOLDER = SHIPPED / "en"
PHRASES = script(Wording())
FIRST_CALLS = {call: line.english[0] for line in LINES.values() if line.is_call for call in line.english[1:]}

VOICE = "en_US-ljspeech-medium"
LISTENER = "facebook/wav2vec2-base-960h"

CLEAR = 1.0  # The listener's doubt in nats: at this, it gives the right spelling a chance of one in three.
TAKES_SECONDS = 8.0  # Of takes for one part: many for a word, a few for a sentence.


@functools.cache
def piper() -> PiperVoice:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model, settings = download(VOICE)
    config = json.loads(Path(settings).read_text(encoding="utf-8"))
    session = onnxruntime.InferenceSession(model, options)
    return PiperVoice(session=session, config=PiperConfig.from_dict(config))


@functools.cache
def listener() -> tuple[Wav2Vec2Processor, Wav2Vec2ForCTC]:
    torch.set_num_threads(1)
    return Wav2Vec2Processor.from_pretrained(LISTENER), Wav2Vec2ForCTC.from_pretrained(LISTENER)


def doubt(speech: Samples, text: str) -> float:
    """How unlikely the listener finds it that the speech says the text."""
    processor, model = listener()
    vocabulary = processor.tokenizer.get_vocab()
    letters = [vocabulary[letter] for word in re.findall(r"[A-Z']+", text.upper()) for letter in f"{word}|"]
    heard = processor(np.pad(speech, RATE // 5), sampling_rate=RATE, return_tensors="pt")
    with torch.inference_mode():
        return float(model(heard.input_values, labels=torch.tensor([letters])).loss)


def clearest_take(text: str, slowness: float) -> Samples:
    takes: list[tuple[float, Samples]] = []
    while sum(len(speech) for _, speech in takes) < TAKES_SECONDS * RATE:
        speech = take(piper(), text, slowness)
        takes.append((doubt(speech, text), speech))
        if takes[-1][0] < CLEAR:
            break
    return min(takes, key=lambda scored: scored[0])[1]


def record(phrase: str) -> Samples:
    """A further call is hurried until it takes about as long as the first, so that it delays no instruction."""
    first = read_clip(FOLDER / clip_name(FIRST_CALLS[phrase])) if phrase in FIRST_CALLS else None
    for slowness in (SLOWNESS,) if first is None else (0.9, 0.8, 0.7, 0.6):
        clip = render(phrase, functools.partial(clearest_take, slowness=slowness))
        if first is None or len(clip) <= len(first) + RATE / 10:
            break
    return clip


def better_clip(phrase: str, polish: bool) -> Samples | None:
    """A clip to replace the phrase's present one, or None to keep that."""
    old = read_clip(FOLDER / clip_name(phrase))
    if old is None:
        return record(phrase)
    if not polish or (old_doubt := doubt(old, phrase)) < CLEAR:
        return None
    new = record(phrase)
    return new if doubt(new, phrase) < old_doubt else None


@click.command(help=__doc__)
@click.option("--polish", is_flag=True, help="Also listen to the present clips, and try to better the unclear ones.")
def main(polish: bool) -> None:
    FOLDER.mkdir(exist_ok=True)
    wanted = {FOLDER / clip_name(phrase): phrase for phrase in PHRASES}
    for path in sorted(set(FOLDER.glob("*.wav")) - set(wanted)):
        path.unlink()
        click.echo(f"Deleted {path.name}")
    for path, phrase in wanted.items():
        if (clip := better_clip(phrase, polish)) is not None:
            path.write_bytes(mu_law_bytes(clip))
            click.echo(f"Recorded {phrase} (doubt {doubt(clip, phrase):.1f})")
    size = sum(path.stat().st_size for path in wanted)
    click.echo(f"{len(wanted)} clips, {size / RATE:.0f} s, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
