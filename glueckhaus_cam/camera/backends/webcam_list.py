"""The webcams that are plugged in, by name. None of them is opened for that."""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

PLATFORM: str = sys.platform
BY_ID = Path("/dev/v4l/by-id")  # Linux lists only real USB cameras here, under names that survive replugging.
VIRTUAL = Path("/sys/devices/virtual/video4linux")  # Such as a phone that an app has made a webcam.
DETAILS = Path("/sys/class/video4linux")
BACKEND_STEP = 100  # In OpenCV, a camera's number is that of its backend, in hundreds, plus its own.


class Listed(NamedTuple):
    name: str
    device: str | int  # For cv2.VideoCapture.


def webcams() -> list[Listed]:
    """The second of two that have one name gets a number after it."""
    listed, seen = [], Counter[str]()
    for name, device in _on_linux() if PLATFORM == "linux" else _on_windows_or_mac():
        seen[name] += 1
        listed.append(Listed(name if seen[name] == 1 else f"{name} ({seen[name]})", device))
    return listed


def _on_linux() -> list[Listed]:
    devices = [link.resolve() for link in sorted(BY_ID.glob("*-video-index0"))]
    devices += [Path("/dev", folder.name) for folder in sorted(VIRTUAL.glob("video*"))]
    return [Listed(_name_on_linux(device), str(device)) for device in devices]


def _name_on_linux(device: Path) -> str:
    try:
        name = (DETAILS / device.name / "name").read_text(encoding="utf-8", errors="replace")
    except OSError:
        name = ""
    return name.partition(": ")[0].strip() or "Webcam"  # The driver adds a cut-off copy of the name after a colon.


def _on_windows_or_mac() -> list[Listed]:
    """Windows lists most cameras under each of two backends, but a phone's app often only under the second."""
    from cv2_enumerate_cameras import enumerate_cameras  # It is not installed on Linux.

    backends: dict[str, int] = {}
    return [
        Listed(camera.name.strip(), camera.index)
        for camera in enumerate_cameras()
        if backends.setdefault(camera.name, camera.index // BACKEND_STEP) == camera.index // BACKEND_STEP
    ]
