"""The table's sounds without words, made from a few bell notes."""

from enum import StrEnum

import numpy as np

from glueckhaus_cam.speech.wav import RATE, Samples, silence


class Sound(StrEnum):
    CHIME = "chime"  # A roll, when the voice is off.
    SOFT = "soft"  # A throw that was ignored.
    ASK = "ask"  # A question or a fault, when the voice is off.
    TICK = "tick"  # A button was pressed, in setup.
    FANFARE = "fanfare"  # The King or the Pig.


# Pitches in hertz, the seconds that each note rings, and loudness. A small speaker gives little below 300 Hz.
TUNES = {
    Sound.CHIME: ((784, 1175), 0.7, 0.7),
    Sound.SOFT: ((392,), 0.3, 0.3),
    Sound.ASK: ((659, 523, 659), 0.4, 0.7),
    Sound.TICK: ((1568,), 0.08, 0.5),
    Sound.FANFARE: ((523, 659, 784, 1047), 0.25, 0.7),
}
NOTE_SECONDS = 0.14  # From one note to the next.
ATTACK_SECONDS = 0.004  # A note that starts at once clicks.


def samples(sound: Sound) -> Samples:
    pitches, rings, loudness = TUNES[sound]
    notes = [_bell(pitch, rings) for pitch in pitches]
    tune = silence(rings + NOTE_SECONDS * len(notes))
    for number, note in enumerate(notes):
        start = round(number * NOTE_SECONDS * RATE)
        tune[start : start + len(note)] += note
    tune *= loudness / np.abs(tune).max()
    return tune


def seconds(sound: Sound) -> float:
    return len(samples(sound)) / RATE


def _bell(hertz: float, seconds: float) -> Samples:
    time = np.arange(round(seconds * RATE)) / RATE
    tone = np.sin(2 * np.pi * hertz * time) + 0.3 * np.sin(4 * np.pi * hertz * time)
    envelope = np.minimum(time / ATTACK_SECONDS, 1) * (1 - time / seconds) ** 3
    return np.asarray(tone * envelope, np.float32)
