"""The process that lists the cameras, or takes a picture with one. Its last line of output is the answer, in JSON."""

import base64
import json
import os
import sys
from contextlib import closing

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.backends.picamera import has_ribbon_camera
from glueckhaus_cam.camera.backends.webcam_list import webcams
from glueckhaus_cam.camera.choices import CameraChoice
from glueckhaus_cam.camera.source import NAMED, Source, SourceKind
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.vision.dice.reading import Reading


def _choices() -> list[CameraChoice]:
    ribbon = [CameraChoice(SourceKind.PICAMERA, "The Pi’s own camera")] if has_ribbon_camera() else []
    return ribbon + [CameraChoice(NAMED + name, name) for name, _ in webcams()]


def _picture(source: str) -> str:
    with closing(open_camera(Source.parse(source))) as camera:
        shot = camera.read()
    assert shot is not None  # Only a film ends.
    return base64.b64encode(jpeg.live_view(shot.frame, None, Reading())).decode()


if __name__ == "__main__":
    answer: dict[str, object]
    try:
        answer = {"found": _choices() if sys.argv[1] == "list" else _picture(sys.argv[2])}
    except GlueckhausError as error:
        answer = {"problem": str(error)}
    print("\n" + json.dumps(answer), flush=True)
    os._exit(0)  # picamera2 closes cameras at exit, which can hang.
