"""The speaker: one cue at a time, and a new one cuts off the old."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from glueckhaus_cam.devices.audio_output import Output, Playback, first_that_works
from glueckhaus_cam.devices.worker import REAL_TIME, Timing, Worker
from glueckhaus_cam.speech import sounds
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wav import Samples, silence

PLAYING_POLL_SECONDS = 0.05
IDLE_POLL_SECONDS = 2.0  # How soon an unplugged speaker is missed while nothing is said.


class Utterance(NamedTuple):
    sound: Sound | None
    phrases: tuple[Phrase, ...]


class Speaker(Protocol):
    volume: int  # Per cent.

    @property
    def problem(self) -> str | None: ...

    @property
    def speaking(self) -> bool: ...

    def say(self, phrases: Sequence[Phrase], first: Sound | None = None) -> None:
        """Cut off what is playing. The sound `first` leads into the words."""

    def play(self, sound: Sound) -> None: ...

    def wait(self, timeout: float) -> bool:
        """Block until all is said, or cannot be. False if `timeout` seconds pass first."""


def for_speaker(sound: Samples, volume: int, lead_seconds: float) -> Samples:
    """A sound at its volume, after some silence: many speakers sleep, and swallow the first moment."""
    gain = (volume / 100) ** 2  # The ear hears a square law as even steps.
    return np.concatenate([silence(lead_seconds), sound * np.float32(gain)])


class Loudspeaker:
    """Plays on the first of `find_outputs()` that works, and looks again when that list changes or playing fails."""

    def __init__(
        self,
        find_outputs: Callable[[], Sequence[Output]],
        voice: Voice,
        volume: int,
        lead_seconds: float,
        timing: Timing = REAL_TIME,
    ) -> None:
        self.volume = volume
        self._find_outputs = find_outputs
        self._voice = voice
        self._lead_seconds = lead_seconds
        self._lock = threading.Lock()
        self._next: Utterance | None = None
        self._quiet = threading.Event()
        self._quiet.set()
        self._worker = Worker("speaker", self._open, self._step, timing)
        self._worker.start()

    @property
    def problem(self) -> str | None:
        return self._worker.problem

    @property
    def speaking(self) -> bool:
        return not self._quiet.is_set() and self.problem is None

    def say(self, phrases: Sequence[Phrase], first: Sound | None = None) -> None:
        self._request(Utterance(first, tuple(phrases)))

    def play(self, sound: Sound) -> None:
        self._request(Utterance(sound, ()))

    def wait(self, timeout: float) -> bool:
        return not self.speaking or self._quiet.wait(timeout)

    def close(self) -> None:
        self._worker.close()

    def _request(self, utterance: Utterance) -> None:
        with self._lock:
            self._next = utterance
            self._quiet.clear()
        self._worker.wake()

    @contextmanager
    def _open(self) -> Iterator["_Channel"]:
        try:
            channel = _Channel(self._find_outputs)
            try:
                yield channel
            finally:
                channel.stop()
        finally:
            with self._lock:  # A cue that could not be said now would be wrong later.
                self._next = None
                self._quiet.set()

    def _step(self, channel: "_Channel") -> float:
        with self._lock:
            utterance, self._next = self._next, None
        if utterance is not None:
            channel.stop()
            if any(utterance):
                channel.start(self._render(utterance))
        if channel.playing():
            return PLAYING_POLL_SECONDS
        with self._lock:
            if self._next is None:
                self._quiet.set()
        channel.follow_changes()
        return IDLE_POLL_SECONDS

    def _render(self, utterance: Utterance) -> Samples:
        tune = sounds.samples(utterance.sound) if utterance.sound else silence(0)
        sound = np.concatenate([tune, self._voice.samples(utterance.phrases)])
        return for_speaker(sound, self.volume, self._lead_seconds)


class _Channel:
    """An output that is known to work, and what plays on it."""

    def __init__(self, find_outputs: Callable[[], Sequence[Output]]) -> None:
        self._find_outputs = find_outputs
        self._candidates = find_outputs()
        self._output = first_that_works(self._candidates)
        self._playback: Playback | None = None

    def follow_changes(self) -> None:
        """Move to a speaker that was plugged in late."""
        candidates = self._find_outputs()
        if candidates != self._candidates:
            self._candidates, self._output = candidates, first_that_works(candidates)

    def start(self, samples: Samples) -> None:
        self._playback = self._output.start(samples)

    def playing(self) -> bool:
        if self._playback is not None and self._playback.finished():
            self._playback = None
        return self._playback is not None

    def stop(self) -> None:
        if self._playback is not None:
            self._playback.stop()
            self._playback = None
