"""The folder that the guest sees as /kit: this checkout, the released one, wheels for pip, and films for the webcam."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2

from glueckhaus_cam.simulation.stage import Stage
from tests.appliance.guest.webcam import FPS

CHECKOUT = Path(__file__).parents[2]
PYTHON_OF = {"trixie": "3.13", "bookworm": "3.11"}
# pip must choose releases that suit these, as it does on a Pi.
FROM_APT = {"trixie": ["numpy==2.2.4", "pillow==11.1.0"], "bookworm": ["numpy==1.24.2", "pillow==9.4.0"]}
THROWS = [(4, 5), (3, 4), (5, 4), (6, 6), (1, 2), (1, 1), (2, 6), (5, 5)]


def git(*arguments):
    return subprocess.check_output(["git", "-C", CHECKOUT, *arguments])


def copy_checkout(kit):
    """The files as they are now, committed or not."""
    for old in kit.glob("*"):
        if old.is_dir() and old.name not in ("wheels", "films"):
            shutil.rmtree(old)
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard").decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (kit / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, kit / name)


def copy_released(kit, commit):
    shutil.rmtree(kit / "released", ignore_errors=True)
    (kit / "released").mkdir()
    subprocess.run(["tar", "-xC", kit / "released"], input=git("archive", commit), check=True)


def pip_for(suite, processor, verb, checkout, *arguments):
    """Fetch what the installer asks pip for. Only wheels will do, since a Pi has no compiler."""
    wanted = subprocess.check_output([sys.executable, checkout / "systemd/requirements.py", "pip"], text=True)
    platforms = [f"--platform={name}_{processor}" for name in ("manylinux2014", "manylinux_2_28", "manylinux_2_34")]
    options = ["--quiet", "--only-binary=:all:", "--python-version", PYTHON_OF[suite], *platforms]
    subprocess.run(
        [sys.executable, "-m", "pip", verb, *options, *arguments, *wanted.splitlines(), *FROM_APT[suite]], check=True
    )


def fetch_wheels(kit, suite, checkout):
    pip_for(suite, "x86_64", "download", checkout, "--dest", kit / "wheels", "hatchling")
    links = (f'<a href="{wheel.name}">{wheel.name}</a>' for wheel in (kit / "wheels").glob("*.whl"))
    (kit / "wheels/index.html").write_text("\n".join(links))


def render_films(folder):
    """`dice` shows two dice lying, and `clear` takes them away. Each throw begins and ends with an empty tray."""
    stage = Stage(seed=1, fps=FPS)

    def save(name, *actions):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, frame in enumerate(frame for action in actions for frame in action):
            cv2.imwrite(str(folder / name / f"{number:04}.jpg"), frame, [cv2.IMWRITE_JPEG_QUALITY, 85])

    stage.lay(0, 2)
    stage.lay(1, 5)
    save("dice", stage.hold(1))
    save("clear", stage.reach(take=[0, 1]), stage.hold(3))
    for number, faces in enumerate(THROWS):
        save(f"throw-{number}", stage.throw(*faces), stage.hold(4), stage.reach(take=[0, 1]), stage.hold(2))
    (folder / "throws.json").write_text(json.dumps(THROWS))
