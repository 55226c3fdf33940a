"""A download as an owner unpacks it, and its starter as a double-click runs it."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
LINUX, MACOS, WINDOWS = "Start on Linux.sh", "Start on macOS.command", "Start on Windows.cmd"
NEEDED = ("run", "run.py", "pyproject.toml", "README.md", "LICENSE", LINUX, MACOS, WINDOWS)
NOTE_LINK = "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a'))"


def unpack(folder):
    """Its name has what a browser and a German owner put into it."""
    download = folder / "Glückhaus Cam (1)"
    for name in ("glueckhaus_cam", "calibration", "systemd"):
        shutil.copytree(ROOT / name, download / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in NEEDED:
        shutil.copy(ROOT / name, download)
    return download


def environment(home, **more):
    """That of a new user, whose browser only notes the links that it is given, in `opened(home)`."""
    browser = shlex.join([sys.executable, "-c", NOTE_LINK, str(home / "opened.txt"), "%s"])
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "GLUECKHAUS_VENV", "STATE_DIRECTORY", "NOTIFY_SOCKET", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if name not in hidden}
    return kept | {"BROWSER": browser, "XDG_DATA_HOME": str(home)} | more


def opened(home):
    file = home / "opened.txt"
    return file.read_text().split("\n")[:-1] if file.exists() else []


@contextmanager
def double_click(command, env, window):
    """All that it prints goes to the file `window`, through a pipe: under Wine, Python cannot print to a file."""
    with window.open("ab") as output, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=output) as cat:
        pipes = {"stdin": subprocess.PIPE, "stdout": cat.stdin, "stderr": cat.stdin}
        process = subprocess.Popen(command, env=env, start_new_session=True, **pipes)
        process.stdin.close()
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()
            cat.terminate()
