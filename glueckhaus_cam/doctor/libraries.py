"""The libraries, with their own words for why they do not load."""

import importlib
import platform
from pathlib import Path

from glueckhaus_cam.devices import pi
from glueckhaus_cam.doctor.findings import Finding, Verdict

LIBRARIES = ("numpy", "cv2", "PIL", "flask", "waitress", "gpiozero", "tomlkit", "reportlab", "segno", "sqlite3")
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
