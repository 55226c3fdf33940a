"""The reader on a Pi's instruction set and Debian's own OpenCV, against this computer's readings."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.appliance.kit import CHECKOUT, PYTHON_OF, pip_for
from tests.appliance.machine import StepError


def emulated_python(cache, suite):
    root, packages = cache / suite / "arm64", cache / suite / "arm64-packages"
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([CHECKOUT / "tests/appliance/image/arm64.sh", suite, root], check=True)
    shutil.rmtree(packages, ignore_errors=True)
    pip_for(suite, "aarch64", "install", CHECKOUT, "--target", packages, "--no-compile")
    libraries = "/usr/lib/aarch64-linux-gnu"
    variables = {
        "LD_LIBRARY_PATH": f"{libraries}/blas:{libraries}/lapack",
        "PYTHONHOME": root / "usr",
        "PYTHONPATH": f"{CHECKOUT}:{root}/usr/lib/python3/dist-packages:{packages}",  # As on a Pi, apt's numpy wins.
        "PYTHONPYCACHEPREFIX": cache / suite / "arm64-bytecode",
    }
    settings = [word for name, value in variables.items() for word in ("-E", f"{name}={value}")]
    return ["qemu-aarch64-static", "-cpu", "cortex-a72", "-L", root, *settings, root / "usr/bin/python3"]


def readings(python, pictures):
    command = [*python, "-m", "glueckhaus_cam", "read", pictures, "--die-px", "36", "--json"]
    return [json.loads(line) for line in subprocess.check_output(command, env={"PATH": os.defpath}).splitlines()]


def compare(cache):
    same_readings = runpy.run_path(CHECKOUT / ".ci/same_readings.py")
    with tempfile.TemporaryDirectory() as pictures:
        same_readings["render"](Path(pictures))
        here = readings([sys.executable], pictures)
        dice = sum(len(reading["dice"]) for reading in here)
        if dice < len(here):
            raise StepError("Too few dice were read for the comparison to mean anything.")
        for suite in PYTHON_OF:
            python = emulated_python(cache, suite)
            which = "import cv2, platform; print('OpenCV', cv2.__version__, 'on', platform.machine(), end='')"
            version = subprocess.check_output([*python, "-c", which], text=True)
            for expected, found in zip(here, readings(python, pictures), strict=True):
                if not same_readings["alike"](expected, found):
                    raise StepError(f"{version} reads otherwise:\n{expected}\n{found}")
            print(f"    {version}: {len(here)} pictures with {dice} dice read alike.", flush=True)
