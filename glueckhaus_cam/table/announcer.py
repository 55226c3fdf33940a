"""Gives cues to the speaker: an instruction is heard whole, and anything else gives way to the next cue."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from glueckhaus_cam.devices.speaker import Speaker
from glueckhaus_cam.settings import VoiceSettings
from glueckhaus_cam.speech import sounds
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.cues import Cue, CueKind, Glow

REMINDER_SECONDS = 20  # The same reminder more often than this is nagging.
READING_SECONDS = 3  # A cue stays on the display this long before lesser news replaces it.
LONGEST_CUE_SECONDS = 40  # A speaker that is busy for longer has hung, and is not waited for.
JUST_SAID_SECONDS = 15  # Time to hear a question, look at the dice and reach the button.
START_UP_SECONDS = 0.25  # An estimate of how long a sound card takes to start playing.
LIT_SECONDS = 1.5  # With the voice off, the light is the instruction, and is given this long.
MOST_UNSPOKEN = 2  # Typed rolls may come faster than any voice. It skips to the latest.


class _Unspoken(NamedTuple):
    cue: Cue
    aloud: bool


class Announcer:
    """Holds the cue and the lit squares that are on show, and decides when and how each cue is heard."""

    def __init__(self, speaker: Speaker, speech: Voice, voice: VoiceSettings, clock: Callable[[], float]) -> None:
        self.voice = voice
        self.cue: Cue | None = None
        self.cues = 0  # How many have been given, so that a page can tell a new cue from the same words.
        self.glow = Glow()
        self.glows = 0
        self._speaker, self._speech = speaker, speech
        self._clock = clock
        self._given_at = -float("inf")
        self._unspoken: deque[_Unspoken] = deque(maxlen=MOST_UNSPOKEN)
        self._spoken: Cue | None = None  # None if the latest cue was given without words.
        self._instruction_glow = Glow()
        self._instruction_ends_at = -float("inf")
        self._worth_repeating: Cue | None = None
        self._news: deque[Cue] = deque()
        self._soft_sound_due = False
        self._reminded_at: dict[tuple[Phrase, ...], float] = {}

    @property
    def silent(self) -> bool:
        speaking = self._speaker.speaking and self._clock() - self._given_at <= LONGEST_CUE_SECONDS
        return not (speaking or self._unspoken)

    @property
    def busy(self) -> bool:
        """Whether a new cue would have to wait."""
        return self._instructing or any(unspoken.cue.essential for unspoken in self._unspoken)

    @property
    def lit(self) -> Glow:
        """What the lights show: they stay with an instruction for as long as it is spoken."""
        return self._instruction_glow if self._instructing else self.glow

    @property
    def wording(self) -> Wording:
        return self._speech.wording

    def text(self, cue: Cue) -> str:
        return cue.text(self.wording)

    def set_voice(self, voice: VoiceSettings) -> None:
        self.voice = voice
        self._speaker.volume = voice.volume

    def announce(self, cue: Cue, aloud: bool = False, spoken_as: Cue | None = None) -> None:
        """Show it now, and speak it once no instruction is in the way. `aloud` speaks even with the voice off."""
        self.show(cue)
        while self._unspoken and not self._unspoken[-1].cue.essential:
            self._unspoken.pop()
        self._unspoken.append(_Unspoken(spoken_as or cue, aloud))
        if not self._instructing:
            self._give(*self._unspoken.popleft())

    def withdraw_instruction(self) -> None:
        """It no longer holds, so the next cue may cut it off."""
        self._unspoken.clear()
        self._instruction_ends_at = -float("inf")

    def show(self, cue: Cue) -> None:
        self.cue, self.cues, self._given_at = cue, self.cues + 1, self._clock()
        self._soft_sound_due = False
        self.glow = self.glow if cue.glow is None else cue.glow
        if cue.kind not in (CueKind.WARN, CueKind.INFO, CueKind.SETUP, CueKind.MENU):
            self._worth_repeating = cue

    def has_just_said(self, cue: Cue) -> bool:
        return self._spoken is cue and self.cue is cue and self._clock() - self._given_at <= JUST_SAID_SECONDS

    def remind(self, cue: Cue) -> None:
        """Words that were spoken a moment ago are only shown, with a soft sound, so that nobody meets silence."""
        if self._clock() - self._reminded_at.get(cue.phrases, -REMINDER_SECONDS) >= REMINDER_SECONDS:
            self._reminded_at[cue.phrases] = self._clock()
            self.announce(cue)
        else:
            self.cue = self._worth_repeating = cue
            self.sound_softly()

    def repeat(self, otherwise: Cue) -> None:
        self.withdraw_instruction()
        self.announce(self._worth_repeating or otherwise)

    def forget(self) -> None:
        """The latest cue is no longer true, so it is not repeated."""
        self._worth_repeating = None

    def mention(self, news: Cue) -> None:
        """News waits until the current cue has been heard."""
        if news not in self._news:
            self._news.append(news)

    def sound_softly(self) -> None:
        self._soft_sound_due = self.voice.mode != "lights"

    def speak_next(self) -> None:
        """Give a cue that has been waiting for an instruction to end."""
        if self._unspoken and not self._instructing:
            self._give(*self._unspoken.popleft())

    def speak_last(self) -> None:
        """The table is stopping, so the latest cue cannot wait."""
        if self._unspoken:
            self._give(*self._unspoken[-1])
            self._unspoken.clear()

    def catch_up(self) -> None:
        """Give whatever has been waiting for silence."""
        if not self.silent:
            return
        if self._soft_sound_due:
            self._soft_sound_due = False
            self._speaker.play(Sound.SOFT)
        elif self._news and self._clock() - self._given_at >= READING_SECONDS:
            self.announce(self._news.popleft())

    @property
    def _instructing(self) -> bool:
        return self._clock() < self._instruction_ends_at and (self._speaker.speaking or self._spoken is None)

    def _give(self, cue: Cue, aloud: bool) -> None:
        in_words = aloud or self.voice.mode == "voice"
        self._spoken, self._given_at = cue if in_words else None, self._clock()
        self.glows += cue.glow is not None
        if cue.essential:
            seconds = START_UP_SECONDS + self._essential_seconds(cue) if in_words else LIT_SECONDS
            self._instruction_glow, self._instruction_ends_at = cue.glow or self.glow, self._clock() + seconds
        if in_words:
            self._speaker.say(cue.phrases, first=cue.fanfare)
        elif self.voice.mode == "chime" and cue.kind is not CueKind.INFO:
            self._speaker.play(cue.fanfare or (Sound.ASK if cue.kind in (CueKind.ASK, CueKind.WARN) else Sound.CHIME))

    def _essential_seconds(self, cue: Cue) -> float:
        """From the start of the sound to the end of the last word that must be heard."""
        tune = sounds.seconds(cue.fanfare) if cue.fanfare else 0.0
        return self.voice.lead_ms / 1000 + tune + self._speech.seconds(cue.phrases[: cue.essential])
