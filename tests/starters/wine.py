"""Runs the Windows starter under Wine, from a fresh download to a roll. It is no part of `.ci/run`.

    apt install wine wine64
    micromamba create --prefix windows-python --platform win-64 --channel conda-forge python=3.12
    python -m tests.starters.wine windows-python

That Python comes with Microsoft's C library. Its pip needs the internet.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import cv2

from tests.starters.helpers import NOTE_LINK, WINDOWS, double_click, environment, opened, unpack
from tests.vision.dice.pictures import picture

PATIENCE_SECONDS = 900


def main(windows_python):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        libraries = "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"  # numpy needs Microsoft's own ucrtbase.dll.
        env = environment(home, WINEPREFIX=str(home / "wine"), WINEDEBUG="-all", WINEDLLOVERRIDES=libraries)
        try:
            subprocess.run(["wine", "winecfg", "-v", "win10"], env=env, check=True, capture_output=True)
            try_starter(home, env, windows_python)
        except BaseException:
            print((home / "window.txt").read_text(errors="replace"))
            raise
        finally:
            subprocess.run(["wineserver", "--kill"], env=env)  # That of this prefix alone.
            subprocess.run(["wineserver", "--wait"], env=env)


def try_starter(home, env, windows_python):
    window = home / "window.txt"
    starter = ["wine", "cmd", "/c", "call", in_wine(unpack(home) / WINDOWS), "--port", "0"]
    with double_click(starter, env, window):
        check("With no Python, it says where to get it", wait_for(lambda: b"python.org" in window.read_bytes()))

    python = shutil.copytree(windows_python, home / "python", ignore=shutil.ignore_patterns("lib"))  # Wine wants Lib.
    for library in python.glob("Library/bin/*.dll"):  # From where conda keeps them to where python.org does.
        shutil.copy(library, python / "DLLs")
    (python / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # It crashes under Wine 8, and so does CopyFile2.
    copying = python / "Lib/shutil.py"
    copying.write_bytes(copying.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
    (home / "browser.py").write_text(NOTE_LINK)
    env |= {
        "WINEPATH": in_wine(python),
        "BROWSER": f"python Z:{home}/browser.py Z:{home}/opened.txt %s",
    }
    with double_click(starter, env, window) as table:
        check("It installs, and opens a browser", wait_for(lambda: opened(home) or table.poll()) and opened(home))
        try_pages(opened(home)[0])
        with double_click(starter, env, window) as second:
            check("A second double-click opens the same table", second.wait() == 0 and len(opened(home)) == 2)


def try_pages(link):
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    site = link.partition("/staff")[0]

    def ask(path, body=None):
        with browser.open(site + path, json.dumps(body).encode() if isinstance(body, dict) else body) as answer:
            return json.load(answer)

    def job(start, path, body):
        ask(start, body)
        wait_for(lambda: not ask(path)["running"])
        assert ask(path)["problem"] is None, ask(path)
        return ask(path)["result"]

    check("The link signs in to the first page", b"Try your dice" in browser.open(link).read())
    job("/staff/api/trial/files", "/staff/api/trial/job", cv2.imencode(".png", picture(3, 4))[1].tobytes())
    check("A photo is read", sorted(die["face"] for die in ask("/staff/api/trial")["pictures"][0]["dice"]) == [3, 4])
    check("Cameras are looked for", job("/staff/api/cameras/look", "/staff/api/cameras/job", {}) == [])
    check("A roll is ruled", ask("/api/rolls", {"faces": [4, 5]})["lit"] == [9])
    run = ask("/staff/api/settings", {"voice": {"volume": 30}})["run"]
    wait_for(lambda: ask("/staff/api/restart")["run"] != run)
    check("A setting applies, and the game goes on", wait_for(lambda: ask("/api/state")["board"] == {"9": 1}))
    for on in (True, False):
        ask("/staff/api/phones", {"on": on})
        check(f"Phones may join: {on}", wait_for(lambda on=on: ask("/staff/api/phones")["on"] == on))
    check("A backup downloads", browser.open(f"{site}/staff/log/backup.zip").read().startswith(b"PK"))
    check("The card downloads", browser.open(f"{site}/staff/print/card.pdf").read().startswith(b"%PDF"))
    demo = job("/staff/api/demo/start", "/staff/api/demo/job", {})["address"]
    check("The demo reads a throw", wait_for(lambda: json.load(browser.open(f"{demo}api/state"))["roll"]))
    ask("/staff/api/demo/stop", {})


def in_wine(path):
    return "Z:" + str(path).replace("/", "\\")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if condition():
                return True
        except (urllib.error.URLError, ConnectionError):  # The pages are away for a moment.
            pass
        time.sleep(0.5)
    return False


def check(claim, holds):
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
