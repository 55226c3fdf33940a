"""ALSA's sound cards, which of them is most likely the table's speaker, and their level."""

import contextlib
import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.programs import Program

ASOUND = Path("/proc/asound")
LEVEL_CONTROLS = ("Master", "PCM", "Speaker", "Headphone", "Digital")
# Raising an input would make the speaker howl or hiss.
NOT_A_LEVEL = re.compile(r"\b(mic\w*|line|in|input|capture|sidetone|bass|mid|treble|gain|loudness)\b(?! out)", re.I)
MIXER_SECONDS = 1.0


class Socket(IntEnum):
    """Best first. The jack and HDMI are always listed, whether or not anything is plugged in."""

    USB = 0
    BOARD = 1  # An I2S amplifier or a sound HAT.
    JACK = 2
    HDMI = 3


@dataclass(frozen=True)
class Card:
    name: str  # Stays the same when the card's number shifts.
    device: int
    socket: Socket

    @property
    def address(self) -> str:
        if self.socket is Socket.HDMI:  # It takes only S/PDIF frames, which Bookworm's plughw cannot make.
            return f"sysdefault:CARD={self.name}"
        return f"plughw:CARD={self.name},DEV={self.device}"

    def turn_up(self) -> None:
        """Unmute the card and set its full level. ALSA starts a card that it has not seen before at -20 dB."""
        amixer = ("amixer", "--device", f"hw:CARD={self.name}")
        with contextlib.suppress(DeviceError):  # A card with no mixer still plays.
            if self.socket is Socket.USB:  # Its maker names the controls, and often states their decibels wrongly.
                listed = Program(*amixer, "scontrols").finish(timeout=MIXER_SECONDS).output.decode(errors="replace")
                names = re.findall(r"^Simple mixer control '(.+)',(\d+)", listed, re.MULTILINE)
                controls = [f'"{name},{index}"' for name, index in names if not NOT_A_LEVEL.search(name)]
                level = "100%"
            else:  # The jack distorts above 0 dB.
                controls, level = list(LEVEL_CONTROLS), "0dB"
            orders = "".join(f"sset {control} playback {level} unmute\n" for control in controls)
            Program(*amixer, "--quiet", "--stdin").finish(orders.encode(), MIXER_SECONDS)


def list_cards(asound: Path = ASOUND) -> list[Card]:
    """The cards that can play, best first. A webcam's microphone is a card too, but cannot."""
    try:
        cards, streams = ((asound / name).read_text(errors="replace") for name in ("cards", "pcm"))
    except OSError:
        return []
    playing = re.findall(r"^(\d+)-(\d+):.*: playback \d", streams, re.MULTILINE)
    first_device = {int(number): int(device) for number, device in reversed(playing)}
    found = [
        Card(name, first_device[int(number)], _socket(description))
        for number, name, description in re.findall(r"^ *(\d+) \[(\S+) *\]: (.*)", cards, re.MULTILINE)
        if int(number) in first_device
    ]
    return sorted(found, key=lambda card: card.socket)


def _socket(description: str) -> Socket:
    if description.startswith("USB-Audio"):
        return Socket.USB
    if "hdmi" in description.lower():
        return Socket.HDMI
    return Socket.JACK if description.startswith("bcm2835") else Socket.BOARD
