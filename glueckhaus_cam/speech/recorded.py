"""What a group's herald has recorded. The files are FLAC, whose checksums show any damage."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile

from glueckhaus_cam.files import set_aside
from glueckhaus_cam.speech.clips import clip_name
from glueckhaus_cam.speech.own_words import RECORDED, clips_folder, store
from glueckhaus_cam.speech.wav import RATE, Samples


class Recordings:
    """A recording is named after its words, so a reworded phrase never finds the old one."""

    def __init__(self, data: Path, language: str) -> None:
        self.folder = clips_folder(data, language, RECORDED)

    def read(self, words: str) -> Samples | None:
        """A damaged recording is set aside, where `damaged` finds it."""
        path = self._path(words)
        if not path.is_file():
            return None
        with suppress(OSError, ValueError, soundfile.LibsndfileError), soundfile.SoundFile(path) as file:
            speech: Samples = file.read(dtype="float32")
            if (file.samplerate, speech.shape) == (RATE, (file.frames,)) and file.frames:
                return speech
        with suppress(OSError):
            set_aside(path)
        return None

    def save(self, words: str, speech: Samples) -> None:
        file = io.BytesIO()
        soundfile.write(file, np.clip(speech, -1, 1), RATE, "PCM_16", format="FLAC")
        store(self._path(words), file.getvalue())
        self._remove(self.damaged(words))

    def remove(self, words: str) -> None:
        self._remove([self._path(words), *self.damaged(words)])

    def damaged(self, words: str | None = None) -> list[Path]:
        """Those of these words, or all."""
        return list(self.folder.glob(f"{'*' if words is None else self._path(words).name}.damaged-*"))

    def forget_damaged(self) -> None:
        self._remove(self.damaged())

    def _path(self, words: str) -> Path:
        return self.folder / clip_name(words, ".flac")

    def _remove(self, paths: list[Path]) -> None:
        for path in paths:
            path.unlink(missing_ok=True)
