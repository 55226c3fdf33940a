"""How soon the instruction of a roll is over, measured from the clips. Exits 1 if the aim is missed or a throw is lost.

python -m benchmarks.speech_pace [--throws N] [--language de]

A real table plays seeded throws on a simulated clock. The times run from the start of the sound, with its leading
silence, to the end of the instruction's last word. The baseline is the full wording, as a slow player hears it.
"""

import random
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from benchmarks.fake_devices import FakeButtons, FakeLights
from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.languages import ENGLISH, LANGUAGES
from glueckhaus_cam.logbook import Archive, Logbook, Selection
from glueckhaus_cam.settings import Settings, VoiceSettings
from glueckhaus_cam.speech import sounds
from glueckhaus_cam.speech.phrase import Phrase, filled
from glueckhaus_cam.speech.phrases import TEAMS, Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.voice import SENTENCE_GAP_SECONDS, Voice
from glueckhaus_cam.speech.wav import RATE
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.events import Throw

AIM_SECONDS, AIM_SHARE = 2.0, 0.9
STEP_SECONDS = 0.2
PACES = {"slow": (12.0, 20.0), "queue": (4.0, 9.0), "rush": (2.05, 3.0)}  # Seconds between throws.
GAMES = {"walk-up": StartGame(), "teams": StartGame(TEAMS[:4], "classroom", {"coins": 999})}
INSTRUCTIONS = {
    Line.TAKE,
    Line.PUT,
    Line.PASS,
    Line.PASS_BRIEFLY,
    Line.PIG_TAKES,
    Line.KING_TAKES,
    Line.NOTHING_TO_TAKE,
}


@dataclass
class TimedSpeaker:
    """It speaks for as long as the real clips last, on a clock that the caller moves."""

    now: float = 0.0
    volume: int = 80
    problem: str | None = None
    instruction_seconds: list[float] = field(default_factory=list)
    cut_off: int = 0
    voice: Voice = field(default_factory=Voice)
    _ends_at: float = 0.0
    _instruction_ends_at: float = 0.0

    @property
    def speaking(self) -> bool:
        return self.now < self._ends_at

    def say(self, phrases: Sequence[Phrase], first: Sound | None = None) -> None:
        self.cut_off += self.now < self._instruction_ends_at
        lead = Settings().voice.lead_ms / 1000 + (sounds.seconds(first) if first else 0)
        self._ends_at = self.now + lead + len(self.voice.samples(phrases)) / RATE
        self._instruction_ends_at = self.now
        for count in (place for place, phrase in enumerate(phrases, start=1) if filled(phrase).line in INSTRUCTIONS):
            seconds = lead + len(self.voice.samples(phrases[:count])) / RATE - SENTENCE_GAP_SECONDS
            self.instruction_seconds.append(seconds)
            self._instruction_ends_at = self.now + seconds

    def play(self, sound: Sound) -> None:
        self.say((), sound)

    def wait(self, timeout: float) -> bool:
        return True


class StillCamera:
    def ignore_dice(self, epoch: int) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...


def play(
    data: Path, start: StartGame, pace: tuple[float, float], throws: int, language: str = ENGLISH
) -> tuple[TimedSpeaker, int]:
    """Returns the speaker, and how many throws did not become rolls."""
    chance, speaker = random.Random(0), TimedSpeaker(voice=Voice(data, language))
    settings = Settings(voice=VoiceSettings(language=language))
    with Logbook(data) as logbook:
        table = Table(data, settings, logbook, Devices(FakeLights(), speaker, FakeButtons(), list), lambda: speaker.now)
        table.attach(StillCamera(), live=True)
        table.open(start)

        def wait(seconds: float) -> None:
            until = speaker.now + seconds
            while speaker.now < until:
                speaker.now = min(until, speaker.now + STEP_SECONDS) if speaker.speaking else until
                table.step()

        for _ in range(throws):
            wait(chance.uniform(*pace))
            dice = tuple(Die(chance.randint(1, 6), x, 0, 40, 0.99) for x in (0, 100))
            table.do(Sighting(Throw(dice, 0.3), 0, speaker.now, None))
        wait(30)
    return speaker, throws - len(list(Archive(data).rolls(Selection())))


@click.command(help=__doc__)
@click.option("--throws", default=500, show_default=True, type=click.IntRange(min=10), help="For each row.")
@click.option("--language", default=ENGLISH, type=click.Choice(LANGUAGES), help="With no clips, espeak-ng is timed.")
def main(throws: int, language: str) -> None:
    click.echo("game     pace   median  9 in 10  longest  within 2 s  of baseline  cut off  lost")
    missed = False
    for game, start in GAMES.items():
        baseline = 0.0
        for pace, gaps in PACES.items():
            with tempfile.TemporaryDirectory() as data:
                speaker, lost = play(Path(data), start, gaps, throws, language)
            times = speaker.instruction_seconds
            median, share = statistics.median(times), statistics.mean(time <= AIM_SECONDS for time in times)
            baseline = baseline or median
            click.echo(
                f"{game:8} {pace:6} {median:4.1f} s {statistics.quantiles(times, n=10)[-1]:6.1f} s {max(times):6.1f} s"
                f" {share:11.0%} {median / baseline:12.2f} {speaker.cut_off:8} {lost:5}"
            )
            missed |= bool(speaker.cut_off or lost or (pace != "slow" and share < AIM_SHARE))
    sys.exit(missed)


if __name__ == "__main__":
    main()
