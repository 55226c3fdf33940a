"""Fail unless the installed package is whole, and plays. The argument lists the package's files in the checkout."""

import importlib.util
import json
import re
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

import glueckhaus_cam
from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.voice import Origin, Voice

COMMAND = str(Path(sys.prefix, "bin", "glueckhaus-cam"))
PATIENCE_SECONDS = 300
THROWS = 2


def check_files(listing: Path) -> None:
    home = Path(glueckhaus_cam.__file__).parent.parent
    assert home.is_relative_to(sys.prefix), f"The package comes from {home}."
    missing = [name for name in listing.read_text().splitlines() if not (home / name).exists()]
    assert not missing, f"Not installed: {missing}"
    assert importlib.util.find_spec("torch") is None, "PyTorch came along."
    assert {"module-2", "module-3", "hq", "usb"} <= profiles().keys(), "Camera profiles are missing."
    mute = [part for part in script(Voice().wording) if Voice().clip(part)[0] is not Origin.SHIPPED]
    assert not mute, f"No clip for: {mute}"


def check_demo() -> None:
    demo = [COMMAND, "demo", "--throws", str(THROWS), "--no-web", "--json"]
    lines = subprocess.check_output(demo, text=True, timeout=PATIENCE_SECONDS).splitlines()
    assert sum(json.loads(line)["event"] == "roll" for line in lines) == THROWS, lines


def check_play(data: Path) -> None:
    (data / "settings.toml").write_text('[web]\nhost = "127.0.0.1"\n')
    play = [COMMAND, "play", "--rolls", "-", "--data", data, "--port", "0", "--simulate", "--json"]
    with subprocess.Popen(play, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as table:
        lines = map(json.loads, table.stdout)
        port = next(line["port"] for line in lines if line["event"] == "pages")
        print("4 5", file=table.stdin, flush=True)
        assert next(line["total"] for line in lines if line["event"] == "roll") == 9
        check_pages(port)
        table.communicate(timeout=PATIENCE_SECONDS)
    assert table.returncode == 0


def check_pages(port: int) -> None:
    def fetch(path: str) -> bytes:
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with browser.open(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE_SECONDS) as answer:
            return answer.read()

    for page in ("/", "/staff", "/games/"):
        parts = re.findall(r'"(/[^"]*static/[^"]+)"', fetch(page).decode())
        assert parts and all(map(fetch, parts)), page
    assert fetch(json.loads(fetch("/api/state"))["speech"]).startswith(b"RIFF")
    assert fetch("/games/boards.pdf").startswith(b"%PDF")


def check_card(drive: Path, listing: Path) -> None:
    """The project that goes on to a Pi's card must be whole, though this is no checkout."""
    for name in ("config.txt", "cmdline.txt", "kernel8.img", "user-data", "meta-data"):
        (drive / name).touch()
    subprocess.run([COMMAND, "prepare-card", drive, "--data", drive / "laptop"], capture_output=True, check=True)
    with zipfile.ZipFile(drive / "glueckhaus/program.zip") as program:
        names = set(program.namelist())
    assert {name for name in names if name.startswith("glueckhaus_cam/")} == set(listing.read_text().splitlines())
    assert {"pyproject.toml", "README.md", "systemd/install.sh", "calibration/profiles/usb.toml"} <= names


if __name__ == "__main__":
    check_files(Path(sys.argv[1]))
    check_demo()
    with tempfile.TemporaryDirectory() as folder:
        check_play(Path(folder))
        check_card(Path(folder), Path(sys.argv[1]))
