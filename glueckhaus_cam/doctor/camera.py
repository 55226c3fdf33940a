"""The camera and its calibration."""

from pathlib import Path

from glueckhaus_cam.camera.backends.base import CameraBusyError
from glueckhaus_cam.camera.backends.probe import probe
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.doctor.findings import Finding, Verdict
from glueckhaus_cam.doctor.settings import settings_or_defaults
from glueckhaus_cam.vision.tray.calibration import FILE_NAME, read_calibration


def camera(data: Path) -> Finding:
    chosen = settings_or_defaults(data).camera
    if chosen.source.strip().lower() == "none":
        return Finding(Verdict.SKIPPED, "The settings ask for typed rolls only.")
    try:
        return Finding(Verdict.OK, f"{probe(Source.parse(chosen.source, chosen.profile, chosen.mains_hertz))}.")
    except CameraBusyError as error:
        return Finding(Verdict.WARNING, str(error))


def calibration(data: Path) -> Finding:
    path = data / FILE_NAME
    if not path.exists():
        return Finding(Verdict.WARNING, "None yet, so the whole picture counts as the tray. Run: glueckhaus-cam setup")
    found = read_calibration(path)
    if found is None:
        return Finding(Verdict.WARNING, f"{path} is damaged. Run: glueckhaus-cam setup")
    return Finding(Verdict.OK, f"For {found.camera}; a die is {found.die_px:.0f} pixels wide.")
