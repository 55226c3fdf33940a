"""The programs that play a WAV file: aplay on a Pi, and whichever works on a laptop."""

import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from glueckhaus_cam.devices.alsa import ASOUND, Card, Socket, list_cards
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.programs import NoProgramError, Program
from glueckhaus_cam.speech.wav import RATE, Samples, silence, wav_bytes

GRACE_SECONDS = 5.0  # A player that runs this much longer than its sound has hung.
PROBE_SECONDS = 0.05
STOP_SECONDS = 2.0

INSTALL = "Install alsa-utils, or let the table display speak."
REPLUG = "Unplug the speaker and plug it in again; the table finds it by itself."
CURES = {
    "busy": "Close the other program that plays sound.",
    "permission denied": "Add this user to the group audio.",
}


class Playback(Protocol):
    """One sound while it plays."""

    def finished(self, wait: float = 0.0) -> bool:
        """Whether the sound is over. Raises DeviceError if it could not be played."""

    def stop(self) -> None: ...


class Output(Protocol):
    """Somewhere to play a sound."""

    @property
    def name(self) -> str: ...

    def start(self, samples: Samples) -> Playback: ...


@dataclass(frozen=True)
class AudioPlayer:
    """An output that is a program, started anew for each sound."""

    name: str
    command: tuple[str, ...]
    needs_file: bool = False  # The others read a pipe, which still works when the disk is full.
    card: Card | None = None  # Set where the table, not the system, chooses the card.

    def start(self, samples: Samples) -> Playback:
        return _PlayerRun(self, samples)


class _PlayerRun:
    """One run of a player, fed and watched by a thread."""

    def __init__(self, player: AudioPlayer, samples: Samples) -> None:
        self._player = player
        self._complaint: str | None = None
        self._cleanup = ExitStack()
        wav = wav_bytes(samples)
        try:
            command = (*player.command, self._save(wav)) if player.needs_file else player.command
            self._program = Program(*command)
        except (OSError, NoProgramError) as error:
            self._cleanup.close()
            raise DeviceError(f"{error}. {INSTALL}") from error
        feed = (b"" if player.needs_file else wav, len(samples) / RATE + GRACE_SECONDS)
        self._thread = threading.Thread(target=self._feed, args=feed, name="playback", daemon=True)
        self._thread.start()

    def finished(self, wait: float = 0.0) -> bool:
        self._thread.join(wait)
        if self._complaint is not None:
            cure = next((cure for sign, cure in CURES.items() if sign in self._complaint.lower()), REPLUG)
            raise DeviceError(f"The speaker makes no sound. {cure} Details: {self._player.name}: {self._complaint}")
        return not self._thread.is_alive()

    def stop(self) -> None:
        self._program.kill()
        self._thread.join(STOP_SECONDS)  # The card is busy until the process is gone.

    def _save(self, wav: bytes) -> str:
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        path = Path(folder, "cue.wav")
        path.write_bytes(wav)
        return str(path)

    def _feed(self, wav: bytes, timeout: float) -> None:
        if self._player.card:  # For each sound, since the system resets the level just after a card is plugged in.
            self._player.card.turn_up()
        with self._cleanup:
            try:
                errors = self._program.finish(wav, timeout).errors
                if "Failed to open" in errors:  # ffplay exits with 0 even then.
                    self._complaint = errors.strip().splitlines()[-1]
            except DeviceError as error:
                self._complaint = str(error)


@dataclass(frozen=True)
class SilentCard:
    """The simulated output. Every sound is over as soon as it starts."""

    name: str = "no sound card"

    def start(self, samples: Samples) -> Playback:
        return self

    def finished(self, wait: float = 0.0) -> bool:
        return True

    def stop(self) -> None:
        pass


WINSOUND = "import sys, winsound; winsound.PlaySound(sys.stdin.buffer.read(), winsound.SND_MEMORY)"
LAPTOP_PLAYERS = (
    AudioPlayer("afplay", ("afplay",), needs_file=True),
    AudioPlayer("pw-play", ("pw-play",), needs_file=True),
    AudioPlayer("paplay", ("paplay",), needs_file=True),
    AudioPlayer("aplay", ("aplay", "-q")),
    AudioPlayer("ffplay", ("ffplay", "-nodisp", "-autoexit", "-loglevel", "error", "-i", "-")),
)


def laptop_players() -> list[AudioPlayer]:
    """The installed players that use the system's own choice of speaker, best first."""
    if sys.platform == "win32":
        return [AudioPlayer("Windows", (sys.executable, "-I", "-S", "-c", WINSOUND))]
    players = [player for player in LAPTOP_PLAYERS if shutil.which(player.command[0])]
    if not players:
        raise DeviceError(f"No program to play sound was found. {INSTALL}")
    return players


class CardChooser:
    """Names the one card to play on. A Pi's default card may be an HDMI socket with nothing in it."""

    def __init__(self, wanted: str, asound: Path = ASOUND) -> None:
        self._wanted = wanted
        self._asound = asound
        self._worst = Socket.JACK

    def __call__(self) -> list[AudioPlayer]:
        cards = list_cards(self._asound)
        card = self._named(cards, self._wanted) if self._wanted else self._best(cards)
        return [AudioPlayer(f"sound card {card.name}", ("aplay", "-q", "-D", card.address), card=card)]

    def _best(self, cards: list[Card]) -> Card:
        if not cards or cards[0].socket > self._worst:
            raise DeviceError("No speaker found. Plug in a USB speaker; the table finds it by itself.")
        # When a USB speaker drops out, playing on into the empty jack would hide the fault.
        self._worst = cards[0].socket
        return cards[0]

    @staticmethod
    def _named(cards: list[Card], wanted: str) -> Card:
        for card in cards:
            if card.name.casefold() == wanted.casefold():
                return card
        choices = ", ".join(f'"{name}"' for name in ["", *(card.name for card in cards)])
        raise DeviceError(f"There is no sound card {wanted}. Plug it in, or set voice.card to one of: {choices}.")


def play_through(output: Output, samples: Samples) -> None:
    """Play a sound and wait for its end."""
    playback = output.start(samples)
    while not playback.finished(wait=GRACE_SECONDS):
        pass


def first_that_works(outputs: Sequence[Output]) -> Output:
    """Try each with a moment of silence. If none works, raise the first one's DeviceError."""
    errors = []
    for output in outputs:
        try:
            play_through(output, silence(PROBE_SECONDS))
        except DeviceError as error:
            errors.append(error)
        else:
            return output
    raise errors[0]
