"""A cue's phrases as one sound."""

import functools
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path

import numpy as np

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.languages import ENGLISH
from glueckhaus_cam.speech import clips, espeak
from glueckhaus_cam.speech.own_words import MADE, clips_folder
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.recorded import Recordings
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.wav import RATE, Samples, silence
from glueckhaus_cam.speech.wording import SENTENCE_ENDS, Wording, load_wording

SENTENCE_GAP_SECONDS = 0.32  # With less, one sentence runs into the next.
CLAUSE_GAP_SECONDS = 0.05
REMEMBERED_PARTS = 128  # A full table of names, and the parts that make up most of play.


class Origin(StrEnum):
    RECORDED = "recorded"
    MADE = "made"
    SHIPPED = "shipped"
    ESPEAK = "espeak"


class Voice:
    """Speaks each part from the first of these that has it: a recording, a made clip, a shipped clip, espeak-ng."""

    def __init__(
        self,
        data: Path | None = None,
        language: str = ENGLISH,
        synthesize: Callable[[str, str], Samples] = espeak.synthesize,
    ) -> None:
        self._data, self._language = data, language
        self._recordings = data and Recordings(data, language)
        self._folders = {Origin.MADE: clips_folder(data, language, MADE)} if data else {}
        self._folders[Origin.SHIPPED] = clips.SHIPPED / language
        self._synthesize = functools.lru_cache(REMEMBERED_PARTS)(synthesize)

    @property
    def wording(self) -> Wording:
        return load_wording(self._data, self._language)

    @property
    def problem(self) -> str | None:
        if self._recordings and self._recordings.damaged():
            return "A recording is damaged, so another voice says those words. Record them again on the words page."
        if not espeak.is_installed() and self._lacks_clips():
            return "Some phrases are silent: they have no clip, and espeak-ng is missing. Make them on the words page."
        return self.wording.problem

    def samples(self, phrases: Sequence[Phrase]) -> Samples:
        return self.speak(self.wording.parts(phrases))

    def speak(self, parts: Sequence[str]) -> Samples:
        sounds = (sound for part in parts for sound in (self._part(part), silence(_gap_after(part))))
        return np.concatenate([silence(0), *sounds])

    def seconds(self, phrases: Sequence[Phrase]) -> float:
        """To the end of the last word."""
        parts = self.wording.parts(phrases)
        return sum(map(self._seconds, parts)) + sum(map(_gap_after, parts[:-1]))

    def clip(self, part: str) -> tuple[Origin, Samples | None]:
        if self._recordings and (recording := self._recordings.read(part)) is not None:
            return Origin.RECORDED, recording
        for origin, folder in self._folders.items():
            if (clip := clips.read_clip(folder / clips.clip_name(part))) is not None:
                return origin, clip
        return Origin.ESPEAK, None

    def _lacks_clips(self) -> bool:
        """It goes by the files' names alone, since the table asks twice a second."""
        own = (self._folders[Origin.MADE], self._recordings.folder) if self._recordings else ()
        return not _not_shipped(self.wording, self._language) <= _clip_names(*own)

    def _seconds(self, part: str) -> float:
        _, clip = self.clip(part)
        return espeak.seconds(part, self._language) if clip is None else len(clip) / RATE

    def _part(self, part: str) -> Samples:
        _, clip = self.clip(part)
        try:
            return self._synthesize(part, self._language) if clip is None else clip
        except DeviceError:  # The rest of the cue is worth more than silence, and `doctor` names the cure.
            return silence(0)


@functools.lru_cache(maxsize=2)
def _not_shipped(wording: Wording, language: str) -> set[str]:
    return {clips.clip_name(part, suffix="") for part in script(wording)} - _clip_names(clips.SHIPPED / language)


def _clip_names(*folders: Path) -> set[str]:
    return {path.stem for folder in folders for path in folder.glob("*")}


def _gap_after(part: str) -> float:
    return SENTENCE_GAP_SECONDS if part.endswith(SENTENCE_ENDS) else CLAUSE_GAP_SECONDS
