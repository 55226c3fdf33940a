"""What the owner and the volunteer can do: type commands, read the card, and use the pages."""

import json
import re
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

DATA = Path("/var/lib/glueckhaus-cam")
CARD = "/home/owner/glueckhaus-card.pdf"
LAPTOP_CARD = "/kit/printed-card.pdf"


def sh(command):
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout.strip()


def type_in(command):
    """Run a command as the owner, and show what it prints."""
    print(f"$ {command}")
    subprocess.run(["runuser", "--login", "owner", "--command", command], check=True)


def wait_for(what, find, seconds=90):
    deadline, trouble = time.monotonic() + seconds, ""
    while time.monotonic() < deadline:
        try:
            if found := find():
                return found
        except (OSError, AssertionError) as error:
            if str(error) != trouble and time.monotonic() > deadline - seconds * 0.8:
                print(f"Waiting for {what}: {(trouble := str(error))}", file=sys.stderr)
        time.sleep(0.5)
    raise AssertionError(f"Waited {seconds} s for {what}. {trouble}")


def unit(name):
    return sh(f"systemctl show --value --property {name} glueckhaus-cam")


def journal(options="--boot"):
    return sh(f"journalctl --unit glueckhaus-cam --output cat {options}")


def logged_rolls():
    return [json.loads(line) for line in sh("cd /tmp && glueckhaus-cam log --format json").splitlines()]


def read_card():
    """The Wi-Fi's name, its password and the PIN, as printed."""
    text = sh(f"pdftotext {CARD if Path(CARD).exists() else LAPTOP_CARD} -")
    patterns = (r"Glueckhaus-\d{3}", r"\b(?![a-z]*[ilo])[a-z2-9]{12}\b", r"\b\d{6}\b")
    found = [re.search(pattern, text) for pattern in patterns]
    assert all(found), text
    return [match[0] for match in found]


class Pages:
    def __init__(self, address="http://127.0.0.1"):
        self._address = address
        self._browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def open(self, path, body=None, kind="application/x-www-form-urlencoded"):
        request = urllib.request.Request(self._address + path, body, {"Content-Type": kind} if body else {})
        with self._browser.open(request, timeout=30) as answer:
            return answer.read().decode()

    def state(self):
        return json.loads(self.open("/api/state"))

    def sign_in(self, pin):
        self.open("/staff/sign-in", urllib.parse.urlencode({"pin": pin}).encode())
        return self

    def roll(self, *faces):
        return json.loads(self.open("/api/rolls", json.dumps({"faces": faces}).encode(), "application/json"))


def running_table():
    """The staff's pages, once the table answers."""
    wait_for("the table", Pages().state, 180)
    return Pages().sign_in(read_card()[2])


def healthy_table():
    """The same, once all of its devices work."""
    pages = running_table()

    def is_healthy():
        health = pages.state()["health"]
        assert "camera" in health and not any(health.values()), health
        return True

    wait_for("a table with no fault", is_healthy, 180)
    return pages
