"""Whether a recording holds these phrases, whole and at the table's volume. Run it with the table's own Python."""

import sys
from pathlib import Path

import numpy as np

from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import RATE, read_wav, trim

GAIN = 0.8**2  # Of the default volume.


def main(recording, *phrases):
    heard = read_wav(Path(recording).read_bytes()) / GAIN
    for phrase in phrases:
        said = trim(Voice().speak([phrase]))
        size = len(heard) + len(said)
        likeness = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(said, size).conj(), size)
        start = int(likeness[: len(heard)].argmax())
        part, heard = heard[start : start + len(said)], heard[start + len(said) :]
        assert len(part) == len(said) and np.abs(part - said).max() < 0.01, f"{phrase} was not heard whole."
        print(f'Heard "{phrase}", sample for sample, for {len(said) / RATE:.1f} s.')


if __name__ == "__main__":
    main(*sys.argv[1:])
