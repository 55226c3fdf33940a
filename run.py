"""Runs Glückhaus Cam from this folder, and installs it into .venv first if need be. It needs nothing but Python.

`./run` and the three starters only find a Python, and pass their arguments on to this file.
"""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
VENV = Path(os.environ.get("GLUECKHAUS_VENV") or HERE / ".venv").absolute()
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OTHER_INSTALL_SECONDS = 3600


def main(arguments: list[str]) -> NoReturn:
    if arguments[:1] == ["test"]:
        install(f"{HERE}[test]", VENV / "installed-for-tests")
        os.chdir(HERE)
        run("-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", *arguments[1:])
    install(str(HERE), VENV / "installed")
    run("-P", "-m", "glueckhaus_cam", *arguments)


def install(requirement: str, stamp: Path) -> None:
    """The stamp says what was installed, so that an upgrade, a moved folder or a lost Python installs again."""
    wanted = os.fsencode(HERE) + (HERE / "pyproject.toml").read_bytes()

    def is_installed() -> bool:
        return stamp.exists() and stamp.read_bytes() == wanted and works("-c", "import click")

    if is_installed():
        return
    say(f"Installing Glückhaus Cam into {VENV}. This needs the internet once, and takes a few minutes.")
    try:
        VENV.mkdir(parents=True, exist_ok=True)
        # A second double-click waits here. SQLite's is the one file lock that Python has on every system.
        with closing(sqlite3.connect(VENV / "install.lock", OTHER_INSTALL_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not is_installed():
                make_environment()
                fetch(requirement)
                stamp.write_bytes(wanted)
    except (OSError, sqlite3.Error) as error:
        fail(f"Cannot install into {VENV}: {error}. Move this folder to your Documents, then start it again.")


def make_environment() -> None:
    say("Step 1 of 2: making room for it.")
    if works("-m", "pip", "--version"):
        return
    for link in VENV.glob("bin/python*"):  # They lead to a Python that has gone.
        link.unlink()
    if subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        fail("Python lacks its part venv. On Debian and Ubuntu, install the package python3-venv, then start again.")


def fetch(requirement: str) -> None:
    say("Step 2 of 2: fetching what it needs.")
    # Without --prefer-binary, pip would compile the newest OpenCV on a Mac for which only an older one is built.
    pip = [PYTHON, "-m", "pip", "install", "--prefer-binary", "--disable-pip-version-check", "--editable", requirement]
    if subprocess.call(pip, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        fail("It could not be installed. Check the internet and the free disk space, then start it again.")
    say("Installed.")


def works(*arguments: str) -> bool:
    try:
        return subprocess.run([PYTHON, *arguments], stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def run(*arguments: str) -> NoReturn:
    # pip's own pointer to this folder is misread by Python 3.11 on Windows, if a name in the path has an umlaut.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(HERE)]))
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec, and Ctrl+C is for the table.
    sys.exit(subprocess.call([PYTHON, *arguments]))


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def fail(text: str) -> NoReturn:
    say(text)
    sys.exit(2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
