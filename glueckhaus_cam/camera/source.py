"""Where frames come from, as a person names it. Checked here without opening anything."""

import os
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from glueckhaus_cam.errors import BadInputError

CHOICES = "picamera, usb:0, webcam:NAME, auto, demo or a video file"
NAMED = "webcam:"  # Before the name of a webcam. Its number changes with whatever else is plugged in.


class SourceKind(StrEnum):
    AUTO = "auto"
    PICAMERA = "picamera"
    USB = "usb"
    DEMO = "demo"
    FILE = "file"


@dataclass(frozen=True)
class Source:
    """Which camera or file to open, and how. It is a plain value, so it can be sent to the camera's process."""

    kind: SourceKind
    webcam: int | str = 0  # Its number, or its name.
    path: Path = Path()
    profile: str = "auto"
    mains_hertz: int = 0
    demo_throws: int | None = None
    demo_board: bool = False  # The demo's film shows a board beside the tray.

    @classmethod
    def parse(cls, text: str, profile: str = "auto", mains_hertz: int = 0, demo_throws: int | None = None) -> Self:
        word = text.strip().lower()
        if word in (SourceKind.AUTO, SourceKind.PICAMERA, SourceKind.USB, SourceKind.DEMO):
            return cls(SourceKind(word), profile=profile, mains_hertz=mains_hertz, demo_throws=demo_throws)
        if word.startswith(NAMED) and (name := text.strip()[len(NAMED) :].strip()):
            return cls(SourceKind.USB, webcam=name)
        if word.startswith("usb:"):
            if not re.fullmatch(r"usb:[0-9]{1,2}", word):
                raise BadInputError(f"{text} is not a webcam. Give its number, such as usb:0 for the first.")
            return cls(SourceKind.USB, webcam=int(word.removeprefix("usb:")))
        return cls(SourceKind.FILE, path=_video_path(text))

    @property
    def is_file(self) -> bool:
        return self.kind is SourceKind.FILE

    @property
    def live(self) -> bool:
        return self.kind not in (SourceKind.FILE, SourceKind.DEMO)


def _video_path(text: str) -> Path:
    if not os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        raise BadInputError(f"There is no video file named {text}. Give {CHOICES}.")
    if not os.access(text, os.R_OK):
        raise BadInputError(f"Cannot read {text}. Check its permissions.")
    return Path(text).absolute()  # FFmpeg would take a relative name with a colon for a protocol.
