"""A cue's phrases as one sound."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.speech import clips, espeak
from glueckhaus_cam.speech.wav import Samples, silence, wav_bytes

SENTENCE_GAP_SECONDS = 0.32  # With less, one sentence runs into the next.
CLAUSE_GAP_SECONDS = 0.05
REMEMBERED_PHRASES = 64  # A full table of names, in each of the forms that cues use.


class Voice:
    """Joins the recorded clips of a cue's phrases. A phrase that has no clip is synthesized."""

    def __init__(self, folder: Path = clips.FOLDER, synthesize: Callable[[str], Samples] = espeak.synthesize) -> None:
        self._folder = folder
        self._synthesize = functools.lru_cache(REMEMBERED_PHRASES)(synthesize)

    def samples(self, phrases: Sequence[str]) -> Samples:
        parts = [silence(0)]
        for phrase in phrases:
            ends_sentence = phrase.rstrip().endswith((".", "!", "?"))
            parts += [self._phrase(phrase), silence(SENTENCE_GAP_SECONDS if ends_sentence else CLAUSE_GAP_SECONDS)]
        return np.concatenate(parts)

    def wav(self, phrases: Sequence[str]) -> bytes:
        return wav_bytes(self.samples(phrases))

    def _phrase(self, phrase: str) -> Samples:
        clip = clips.read_clip(phrase, self._folder)
        if clip is not None:
            return clip
        try:
            return self._synthesize(phrase)
        except DeviceError:  # The rest of the cue is worth more than silence, and `doctor` names the cure.
            return silence(0)
