"""The cameras that staff can choose from, each with a picture. Other processes open them, since a camera can hang."""

import json
import subprocess
from collections.abc import Sequence
from typing import Any, NamedTuple

from glueckhaus_cam.camera.source import NAMED, Source, SourceKind
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.processes import start_module

ANSWER_SECONDS = 40.0  # A Pi loads OpenCV slowly, and a Mac first asks whether the camera may be used.


class CameraChoice(NamedTuple):
    source: str  # As it stands in the settings.
    name: str


def camera_choices() -> list[CameraChoice]:
    """The ribbon camera comes first, as for the source `auto`."""
    return [CameraChoice(*choice) for choice in _ask("list")]


def picture_from(choice: CameraChoice) -> str:
    """A JPEG in Base64. It may show people, and is never stored."""
    return str(_ask("picture", choice.source))


def choice_behind(source: Source, choices: Sequence[CameraChoice]) -> CameraChoice | None:
    """The camera that a running table has opened."""
    if source.kind is SourceKind.PICAMERA:
        return next((choice for choice in choices if choice.source == SourceKind.PICAMERA), None)
    if not source.live:
        return None
    if source.kind is SourceKind.USB or source.profile == "usb":
        choices = [choice for choice in choices if choice.source.startswith(NAMED)]
    if isinstance(source.webcam, int):
        return choices[source.webcam] if source.webcam < len(choices) else None
    return next((choice for choice in choices if choice.name.casefold() == source.webcam.casefold()), None)


def _ask(*question: str) -> Any:
    process = start_module("glueckhaus_cam.camera.choice_process", *question, stderr=subprocess.DEVNULL)
    try:
        answer = json.loads(process.communicate(timeout=ANSWER_SECONDS)[0].splitlines()[-1])
    except (subprocess.TimeoutExpired, IndexError, ValueError) as error:
        process.kill()  # And no waiting for it: a process that is stuck in a camera's driver may never end.
        raise DeviceError("A camera does not answer. Unplug it, plug it in again, and look again.") from error
    if "problem" in answer:
        raise DeviceError(answer["problem"])
    return answer["found"]
