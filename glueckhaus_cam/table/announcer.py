"""Gives cues to the speaker: at once when they matter now, otherwise when it has finished."""

from collections import deque
from collections.abc import Callable

from glueckhaus_cam.devices.speaker import Speaker
from glueckhaus_cam.settings import VoiceSettings
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.table.cues import Cue, CueKind, Glow

REMINDER_SECONDS = 20  # The same reminder more often than this is nagging.
READING_SECONDS = 3  # A cue stays on the display this long before lesser news replaces it.
LONGEST_CUE_SECONDS = 40  # A speaker that is busy for longer has hung, and is not waited for.


class Announcer:
    """Holds the cue and the lit squares that are on show, and decides when and how each cue is heard."""

    def __init__(self, speaker: Speaker, voice: VoiceSettings, clock: Callable[[], float]) -> None:
        self.voice = voice
        self.cue: Cue | None = None
        self.cues = 0  # How many have been given, so that a page can tell a new cue from the same words.
        self.glow = Glow()
        self.glows = 0
        self._speaker = speaker
        self._clock = clock
        self._given_at = -float("inf")
        self._worth_repeating: Cue | None = None
        self._news: deque[Cue] = deque()
        self._soft_sound_due = False
        self._reminded_at: dict[str, float] = {}

    @property
    def silent(self) -> bool:
        return not self._speaker.speaking or self._clock() - self._given_at > LONGEST_CUE_SECONDS

    def set_voice(self, voice: VoiceSettings) -> None:
        self.voice = voice
        self._speaker.volume = voice.volume

    def announce(self, cue: Cue, aloud: bool = False) -> None:
        """Cut off the old cue. `aloud` speaks even in chime or lights-only mode."""
        self.show(cue)
        if aloud or self.voice.mode == "voice":
            self._speaker.say(cue.phrases)
        elif self.voice.mode == "chime" and cue.kind is not CueKind.INFO:
            self._speaker.play(Sound.ASK if cue.kind in (CueKind.ASK, CueKind.WARN) else Sound.CHIME)

    def show(self, cue: Cue) -> None:
        self.cue, self.cues, self._given_at = cue, self.cues + 1, self._clock()
        self._soft_sound_due = False
        if cue.glow is not None:
            self.glow, self.glows = cue.glow, self.glows + 1
        if cue.kind not in (CueKind.WARN, CueKind.INFO, CueKind.SETUP):
            self._worth_repeating = cue

    def remind(self, cue: Cue) -> None:
        """Words that were spoken a moment ago are only shown, with a soft sound, so that nobody meets silence."""
        if self._clock() - self._reminded_at.get(cue.text, -REMINDER_SECONDS) >= REMINDER_SECONDS:
            self._reminded_at[cue.text] = self._clock()
            self.announce(cue)
        else:
            self.cue = self._worth_repeating = cue
            self.sound_softly()

    def repeat(self, otherwise: Cue) -> None:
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

    def catch_up(self) -> None:
        """Give whatever has been waiting for silence."""
        if not self.silent:
            return
        if self._soft_sound_due:
            self._soft_sound_due = False
            self._speaker.play(Sound.SOFT)
        elif self._news and self._clock() - self._given_at >= READING_SECONDS:
            self.announce(self._news.popleft())
