"""Transcribe the table's cues with Whisper, joined as the speaker plays them. Exits 1 if one is misheard.

python -m training.voice.listen [--every-phrase]
"""

import difflib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import click
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from glueckhaus_cam.devices.speaker import for_speaker
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.settings import VoiceSettings
from glueckhaus_cam.speech import phrases
from glueckhaus_cam.speech.script import TOTALS
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import RATE, Samples
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table import cues
from training.voice.record import PHRASES

KEY_WORDS = {*phrases.NUMBERS[1:], "take", "put", "pass", "every", "except", "wedding", "pig", "king"}
WINDOW_SECONDS = 20  # Whisper hears 30 s at a time.

Words = tuple[str, ...]


def roll_cues() -> list[Words]:
    """Each different cue for a roll: every total, on a bare and on a full board, in full and in brief."""
    bare = Game.start(house_rules("walk-up"))
    full = replace(bare, board=dict.fromkeys(set(SQUARES) - {2, 12}, 1))
    rolls = [game.roll((total // 2, total - total // 2)) for total in TOTALS for game in (bare, full)]
    spoken = (
        cues.for_roll(ruling, game, {}, call, story=True, teaching=False, brief=brief).phrases
        for game, ruling in rolls
        for first in [cues.call_for(ruling)]
        for call in (replace(first, call=number) for number in range(len(first.line.english)))
        for brief in (False, True)
    )
    found = (tuple(Wording().parts(cue)) for cue in spoken)
    return list(dict.fromkeys(found))


def in_windows(voice: Voice, all_phrases: Iterable[str]) -> Iterator[Words]:
    window: Words = ()
    for phrase in all_phrases:
        if len(voice.speak((*window, phrase))) > WINDOW_SECONDS * RATE:
            yield window
            window = ()
        window += (phrase,)
    yield window


def load_whisper(name: str) -> Callable[[Samples], str]:
    torch.set_num_threads(1)
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name)

    def transcribe(samples: Samples) -> str:
        heard = processor(samples, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True)
        tokens = model.generate(**heard, language="en", task="transcribe")
        return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()

    return transcribe


def words(text: str) -> list[str]:
    spelled = {str(number): word for number, word in enumerate(phrases.NUMBERS) if number}
    return [spelled.get(word, word) for word in re.findall(r"[a-z]+|\d+", text.lower())]


def key_words(text: str) -> list[str]:
    return [word for word in words(text) if word in KEY_WORDS]


def words_heard(said: str, heard: str) -> int:
    matcher = difflib.SequenceMatcher(None, words(said), words(heard), autojunk=False)
    return sum(block.size for block in matcher.get_matching_blocks())


@click.command(help=__doc__)
@click.option("--model", default="openai/whisper-base", show_default=True, help="A Whisper model's name or folder.")
@click.option("--every-phrase", is_flag=True, help="Hear all the clips in a row, in place of the cues for rolls.")
def main(model: str, every_phrase: bool) -> None:
    voice, transcribe = Voice(), load_whisper(model)
    passages = list(in_windows(voice, PHRASES)) if every_phrase else roll_cues()
    understood = said_count = heard_count = 0
    for passage in passages:
        sound = for_speaker(voice.speak(passage), VoiceSettings().volume, VoiceSettings().lead_ms / 1000)
        said, heard = " ".join(passage), transcribe(sound)
        right = key_words(said) == key_words(heard)
        understood += right
        said_count += len(words(said))
        heard_count += words_heard(said, heard)
        if words(said) != words(heard):
            click.echo(f"{'Differs' if right else 'MISHEARD'}\n  said:  {said}\n  heard: {heard}")
    click.echo(f"Number, action and square: {understood} of {len(passages)}. Words: {heard_count} of {said_count}.")
    sys.exit(understood < len(passages))


if __name__ == "__main__":
    main()
