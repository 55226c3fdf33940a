"""ALSA's sound cards, and which of them is most likely the table's speaker."""

import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

ASOUND = Path("/proc/asound")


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
        return f"plughw:CARD={self.name},DEV={self.device}"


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
