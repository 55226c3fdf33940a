"""The list of checks, and how one is run so that no fault stops the others.

A check is a function from the data folder to a Finding. It is named here and imported only when its turn comes,
because a broken library is among the things to be found.
"""

import json
import os
import pkgutil
import re
import subprocess
import sys
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.processes import start_module

TIMEOUT_SECONDS = 60.0  # A Pi 4 needs several seconds to import OpenCV, and a webcam several to wake.
REINSTALL = "Install Glückhaus Cam again."


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"  # The table plays, but something could be better, or could not be checked.
    FAILED = "failed"
    SKIPPED = "skipped"  # This computer has no such part.


class Finding(NamedTuple):
    verdict: Verdict
    text: str  # One line: what was found, or the cause and the cure.


class Check(NamedTuple):
    name: str
    function: str
    if_stuck: str | None = None  # A check with this cure calls code that can hang or crash, so it gets a process.
    simulated: str | None = None  # The function that `--simulate` calls instead.


CHECKS = (
    Check("libraries", "glueckhaus_cam.doctor.software:libraries", if_stuck=REINSTALL),
    Check("model", "glueckhaus_cam.doctor.camera:model", if_stuck=REINSTALL),
    Check("settings", "glueckhaus_cam.doctor.software:settings"),
    Check("camera", "glueckhaus_cam.doctor.camera:camera", if_stuck="Power off, and reseat the camera's cable."),
    Check("calibration", "glueckhaus_cam.doctor.camera:calibration"),
    Check("pins", "glueckhaus_cam.doctor.hardware:pins", simulated="glueckhaus_cam.doctor.hardware:mock_pins"),
    Check("sound", "glueckhaus_cam.doctor.hardware:sound", simulated="glueckhaus_cam.doctor.hardware:no_sound"),
    Check("voice", "glueckhaus_cam.doctor.hardware:voice"),
    Check("disk", "glueckhaus_cam.doctor.log:disk"),
    Check("database", "glueckhaus_cam.doctor.log:database"),
    Check("clock", "glueckhaus_cam.doctor.log:clock"),
    Check("power", "glueckhaus_cam.doctor.hardware:power"),
    Check("heat", "glueckhaus_cam.doctor.hardware:heat"),
)


def run(check: Check, data: Path, timeout: float = TIMEOUT_SECONDS, simulate: bool = False) -> Finding:
    if simulate and check.simulated:
        check = check._replace(function=check.simulated)
    verdict, text = _run_apart(check, data, timeout) if check.if_stuck else _run_here(check.function, data)
    return Finding(verdict, " ".join(text.split()))


def _run_here(function: str, data: Path) -> Finding:
    try:
        finding: Finding = pkgutil.resolve_name(function)(data)
    except GlueckhausError as error:
        return Finding(Verdict.FAILED, re.sub(r"[,;] then run: glueckhaus-cam doctor$", ".", str(error)))
    except Exception as error:  # Libraries that do not fit each other raise errors of every kind.
        return Finding(Verdict.FAILED, f"{type(error).__name__}: {error}. {REINSTALL}")
    return finding


def _run_apart(check: Check, data: Path, timeout: float) -> Finding:
    process = start_module(__name__, check.function, str(data), stderr=subprocess.DEVNULL)  # libcamera talks a lot.
    try:
        printed, _ = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        process.kill()  # And no waiting for it: a process that is stuck in a camera's driver may never end.
        return Finding(Verdict.FAILED, f"No answer in {timeout:.0f} seconds. {check.if_stuck}")
    try:
        verdict, text = json.loads(printed.splitlines()[-1])
    except (IndexError, ValueError):
        return Finding(Verdict.FAILED, f"The check crashed, with exit status {process.returncode}. {check.if_stuck}")
    return Finding(Verdict(verdict), text)


if __name__ == "__main__":
    print("\n" + json.dumps(_run_here(sys.argv[1], Path(sys.argv[2]))), flush=True)
    os._exit(0)  # picamera2 closes cameras at exit, which can hang.
