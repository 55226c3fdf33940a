"""Decides who may speak. The Throw bar, the status light and the buttons' meanings all follow from its `topic`."""

import math
from collections import deque
from collections.abc import Callable
from enum import IntEnum

from glueckhaus_cam.devices.speaker import Speaker
from glueckhaus_cam.settings import VoiceSettings
from glueckhaus_cam.speech import sounds
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.table.cues import Cue, CueKind, Glow

REMINDER_SECONDS = 20  # The same reminder more often than this is nagging.
READING_SECONDS = 3  # A cue stays on the display this long before lesser news replaces it.
LONGEST_CUE_SECONDS = 40  # A speaker that is busy for longer has hung, and is not waited for.
JUST_SAID_SECONDS = 15  # Time to hear a question, look at the dice and reach the button.
START_UP_SECONDS = 0.25  # An estimate of how long a sound card takes to start playing.
MOST_UNSPOKEN = 2  # Typed rolls may come faster than any voice. It skips to the latest.


class Topic(IntEnum):
    """What the table is saying, in rising order of precedence. Staff are answered during any but setup."""

    NOTHING = 0  # Remarks on the board wait for this.
    OTHER_WORDS = 1  # Who is next, a story, an answer to staff. The next throw cuts them off.
    OPEN_QUESTION = 2  # It is asked again after any other words. Only a fault is told meanwhile.
    JUST_ASKED = 3  # It was the last thing said aloud, a moment ago, so the middle button means yes.
    INSTRUCTION = 4  # For as long as it takes to say, even with no speaker. From here up, throws wait.
    MENU = 5  # A change of the game closes it.
    SETUP = 6  # It has the speaker to itself.


class Announcer:
    """Holds the cue and the lit squares that are on show, and decides when and how each cue is heard."""

    def __init__(self, speaker: Speaker, speech: Voice, voice: VoiceSettings, clock: Callable[[], float]) -> None:
        self.voice, self.speech = voice, speech
        self.cue: Cue | None = None
        self.cues = self.glows = 0  # How many have been given, so that a new one can be told from the same words.
        self.glow = self.lit = Glow()  # The lights stay with an instruction for as long as it is spoken.
        self.question: Cue | None = None
        self.in_setup = False
        self._speaker, self._clock = speaker, clock
        self._given_at = self._instruction_ends_at = -math.inf
        self._unspoken: deque[tuple[Cue, bool]] = deque(maxlen=MOST_UNSPOKEN)  # Each with whether it must be aloud.
        self._spoken: Cue | None = None  # None if the latest cue was given without words.
        self._worth_repeating: Cue | None = None
        self._news: list[Cue] = []
        self._soft_sound_due = False
        self._reminded_at: dict[tuple[Phrase, ...], float] = {}

    @property
    def topic(self) -> Topic:
        if self.in_setup:
            return Topic.SETUP
        if self.cue and self.cue.kind is CueKind.MENU:
            return Topic.MENU
        if self._clock() < self._instruction_ends_at or any(cue.essential for cue, _ in self._unspoken):
            return Topic.INSTRUCTION
        if self.question:
            just_said = self._spoken is self.cue is self.question and self._since_given <= JUST_SAID_SECONDS
            return Topic.JUST_ASKED if just_said else Topic.OPEN_QUESTION
        return Topic.OTHER_WORDS if self.speaking else Topic.NOTHING

    @property
    def speaking(self) -> bool:
        return bool(self._unspoken) or (self._speaker.speaking and self._since_given <= LONGEST_CUE_SECONDS)

    def text(self, cue: Cue) -> str:
        return cue.text(self.speech.wording)

    def set_voice(self, voice: VoiceSettings) -> None:
        self.voice = voice
        self._speaker.volume = voice.volume

    def announce(self, cue: Cue, aloud: bool = False, spoken_as: Cue | None = None) -> None:
        """Show it now, and speak it once no instruction is in the way. `aloud` speaks even with the voice off."""
        self.show(cue)
        while self._unspoken and not self._unspoken[-1][0].essential:
            self._unspoken.pop()
        self._unspoken.append((spoken_as or cue, aloud))
        self._speak_next()

    def show(self, cue: Cue) -> None:
        self.cue, self.cues, self._given_at = cue, self.cues + 1, self._clock()
        self._soft_sound_due = False
        self.glow = self.glow if cue.glow is None else cue.glow
        if cue.kind not in (CueKind.WARN, CueKind.INFO, CueKind.SETUP, CueKind.MENU) and cue is not self.question:
            self._worth_repeating = cue

    def remind(self, cue: Cue) -> None:
        """Words that were spoken a moment ago are only shown, with a soft sound, so that nobody meets silence."""
        if self._clock() - self._reminded_at.get(cue.phrases, -math.inf) >= REMINDER_SECONDS:
            self._reminded_at[cue.phrases] = self._clock()
            self.announce(cue)
        else:
            self.cue = cue
            self._worth_repeating = self._worth_repeating if cue.kind is CueKind.INFO else cue
            self.sound_softly()

    def repeat(self, otherwise: Cue) -> None:
        """A question is repeated aloud even with the voice off, so that the next press can be a yes."""
        self.withdraw_instruction()
        self.announce(self.question or self._worth_repeating or otherwise, aloud=self.question is not None)

    def mention(self, news: Cue) -> None:
        """News waits until nothing else is being said."""
        if news not in self._news:
            self._news.append(news)

    def sound_softly(self) -> None:
        self._soft_sound_due = self.voice.mode != "lights"

    def withdraw_instruction(self) -> None:
        """It no longer holds, so the next cue may cut it off."""
        self._unspoken.clear()
        self._instruction_ends_at = -math.inf

    def forget(self) -> None:
        """What was said of the game, or was yet to be said, is no longer true."""
        self._worth_repeating = None
        self._news = [news for news in self._news if news.kind is not CueKind.BOARD]

    def tick(self, paused: bool) -> None:
        """Give whatever has been waiting, if its turn has come."""
        self._speak_next()
        if self.speaking or self.topic >= Topic.MENU:
            return
        if self._soft_sound_due:
            self._soft_sound_due = False
            self._speaker.play(Sound.SOFT)
        elif self._since_given >= READING_SECONDS and self.topic <= Topic.OPEN_QUESTION:
            if due := [news for news in self._news if news.kind is CueKind.WARN or not self.question]:
                self._news.remove(due[0])
                self.announce(due[0])
            elif self.question and self.cue is not self.question and not paused:
                self.announce(self.question)

    def speak_last(self) -> None:
        """The table is stopping, so the latest cue cannot wait."""
        if self._unspoken:
            self._give(*self._unspoken[-1])
            self._unspoken.clear()

    @property
    def _since_given(self) -> float:
        return self._clock() - self._given_at

    def _speak_next(self) -> None:
        if not (self.in_setup or (self._speaker.speaking and self._clock() < self._instruction_ends_at)):
            self.lit = self.glow
            if self._unspoken:
                self._give(*self._unspoken.popleft())

    def _give(self, cue: Cue, aloud: bool) -> None:
        in_words = aloud or self.voice.mode == "voice"
        self._spoken, self._given_at = cue if in_words else None, self._clock()
        self.glows += cue.glow is not None
        if cue.essential:
            lead = START_UP_SECONDS + self.voice.lead_ms / 1000 + (sounds.seconds(cue.fanfare) if cue.fanfare else 0)
            self._instruction_ends_at = self._clock() + lead + self.speech.seconds(cue.phrases[: cue.essential])
            self.lit = cue.glow or self.glow
        if in_words:
            self._speaker.say(cue.phrases, first=cue.fanfare)
        elif self.voice.mode == "chime" and cue.kind not in (CueKind.INFO, CueKind.BOARD):
            self._speaker.play(cue.fanfare or (Sound.ASK if cue.kind in (CueKind.ASK, CueKind.WARN) else Sound.CHIME))
