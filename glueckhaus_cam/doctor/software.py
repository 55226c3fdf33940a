"""The libraries and the settings file."""

import importlib
import platform
from pathlib import Path

from glueckhaus_cam.devices import pi
from glueckhaus_cam.doctor.checks import Finding, Verdict
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings import FILE_NAME, Settings, load_settings

LIBRARIES = ("numpy", "cv2", "PIL", "flask", "tornado", "gpiozero", "soundfile", "reportlab", "segno", "sqlite3")
PI_LIBRARIES = ("picamera2",)  # lgpio and spidev are tried with the pins.

CURE = "Install Glückhaus Cam again, in a new virtual environment."
PI_CURE = "Run the installer again: on a Pi, numpy, OpenCV and picamera2 must come from apt, never from pip."


def libraries(data: Path) -> Finding:
    on_pi = pi.is_pi()
    for name in LIBRARIES + (PI_LIBRARIES if on_pi else ()):
        try:
            importlib.import_module(name)
        except Exception as error:  # A library that was built for another numpy raises ValueError.
            cause = f"Cannot import {name} ({type(error).__name__}: {error})."
            return Finding(Verdict.FAILED, f"{cause} {PI_CURE if on_pi else CURE}")
    numpy, opencv = (importlib.import_module(name).__version__ for name in ("numpy", "cv2"))
    computer = pi.model() or platform.system()
    return Finding(Verdict.OK, f"Python {platform.python_version()}, numpy {numpy}, OpenCV {opencv}, on {computer}.")


def settings(data: Path) -> Finding:
    load_settings(data)
    path = data / FILE_NAME
    return Finding(Verdict.OK, str(path) if path.exists() else f"The defaults; the first game writes {path}")


def settings_or_defaults(data: Path) -> Settings:
    """A mistake in the settings is reported once, and does not keep the devices from being checked."""
    try:
        return load_settings(data)
    except (BadInputError, OSError):
        return Settings()
