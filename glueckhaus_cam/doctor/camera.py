"""The dice reader, the camera and its calibration."""

import time
from contextlib import closing
from pathlib import Path

import cv2

from glueckhaus_cam.camera.backends.base import CameraBusyError
from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.doctor.checks import Finding, Verdict
from glueckhaus_cam.doctor.software import settings_or_defaults
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.coins.finder import CoinFinder
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.tray.calibration import FILE_NAME, read_calibration

FACES = (3, 5)
COIN_DIE_WIDTHS = 1.4
NO_CAMERA = Finding(Verdict.SKIPPED, "The settings ask for typed rolls only.")


def model(data: Path) -> Finding:
    """Read a rendered throw and a coin: some versions of OpenCV load a model and then compute it wrongly."""
    reader, stage = Reader(), Stage()
    for number, face in enumerate(FACES):
        stage.lay(number, face)
    frame = next(stage.hold(1))
    started = time.perf_counter()
    reading = reader.read_at(frame, stage.die_px)
    seconds = time.perf_counter() - started
    if not reading.sure or reading.faces != FACES:
        cause = f"The reader cannot read a rendered throw with OpenCV {cv2.__version__}."
        return Finding(Verdict.FAILED, f"{cause} Install Glückhaus Cam and OpenCV again.")
    stage.dice.clear()
    stage.drop_coin()
    if len(CoinFinder().count(next(stage.hold(1)), COIN_DIE_WIDTHS * stage.die_px).coins) != 1:
        cause = f"The reader cannot find a rendered coin with OpenCV {cv2.__version__}."
        return Finding(Verdict.FAILED, f"{cause} Install Glückhaus Cam and OpenCV again.")
    return Finding(Verdict.OK, f"Reads a rendered throw, in {seconds:.2f} s, and finds a coin.")


def camera(data: Path) -> Finding:
    chosen = settings_or_defaults(data).camera
    if not _has_camera(data):
        return NO_CAMERA
    try:
        return Finding(Verdict.OK, f"{probe(Source.parse(chosen.source, chosen.profile, chosen.mains_hertz))}.")
    except CameraBusyError as error:
        return Finding(Verdict.WARNING, str(error))


def probe(source: Source) -> str:
    """The camera's name and picture size. A broken camera can hang this, so call it in a process of its own."""
    if source.kind is SourceKind.DEMO:
        return "rendered throws, no camera"
    with closing(open_camera(source)) as camera:
        shot = camera.read()
    if shot is None:
        raise DeviceError(f"{camera.name} gave no picture. Choose another source in the settings.")
    height, width = shot.frame.shape[:2]
    return f"{camera.name}, {width}×{height}"


def calibration(data: Path) -> Finding:
    if not _has_camera(data):
        return NO_CAMERA
    path = data / FILE_NAME
    if not path.exists():
        return Finding(Verdict.WARNING, "None yet, so the whole picture counts as the tray. Run: glueckhaus-cam setup")
    found = read_calibration(path)
    if found is None:
        return Finding(Verdict.WARNING, f"{path} is damaged. Run: glueckhaus-cam setup")
    return Finding(Verdict.OK, f"For {found.camera}; a die is {found.die_px:.0f} pixels wide.")


def _has_camera(data: Path) -> bool:
    return settings_or_defaults(data).camera.source.strip().lower() != "none"
