"""Sounds that stand in for a herald."""

import io

import numpy as np
import soundfile

from glueckhaus_cam.speech import clips
from glueckhaus_cam.speech.wav import RATE


def shipped(words):
    return clips.read_clip(clips.SHIPPED / "en" / clips.clip_name(words))


def in_a_room(speech, gain=0.2, noise=0.002, before=1.0, after=2.0):
    """A quiet take, with hiss throughout and the click of a key at its start."""
    take = np.concatenate([np.zeros(round(before * RATE)), speech * gain, np.zeros(round(after * RATE))])
    take[800:1000] = 0.5 * (-1) ** np.arange(200)
    return take + np.random.default_rng(0).normal(0, noise, len(take))


def sound_file(samples, rate=RATE, format="WAV"):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format=format)
    return file.getvalue()
