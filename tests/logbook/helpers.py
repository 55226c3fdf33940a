"""A clock to turn by hand, and short ways to fill and read a log."""

import io
import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest

from glueckhaus_cam.logbook import Announcement, Archive, Clock, GivenDice, Selection

SATURDAY_NOON = datetime(2026, 6, 6, 12, tzinfo=UTC).timestamp()
HOUR = 3600
DAY = 24 * HOUR
JPEG = b"\xff\xd8 a tray \xff\xd9"
FILE_OPERATIONS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "sqlite3.connect"}


class Time:
    """A machine's sense of time. `wall` may be set to anything, as a Pi's can be."""

    def __init__(self, wall=SATURDAY_NOON, boot="first"):
        self.wall, self.uptime = wall, 100.0
        self.clock = Clock(boot, lambda: self.uptime, lambda: self.wall)

    def wait(self, seconds):
        self.wall += seconds
        self.uptime += seconds


def announcement(faces, player=None, say=None):
    return Announcement(player, "pay", 1, (sum(faces),), say or f"Put a coin on {sum(faces)}.")


def roll(log, faces=(3, 4), *, player=None, say=None, state=None, answers=None, command=None, **dice):
    return log.record_roll(
        GivenDice(faces, **dice),
        announcement(faces, player, say),
        state or {"last": list(faces)},
        answers=answers,
        command=command,
    )


def throw(log, faces=(3, 4), *, confidence=0.99, delay=0.3, picture=JPEG, **rest):
    return roll(log, faces, source="camera", confidence=confidence, delay=delay, picture=picture, **rest)


def correct(log, roll_id, faces, player=None):
    return log.record_correction(roll_id, faces, announcement(faces, player), {"last": list(faces)})


def start_game(log, *names):
    players = [log.player_id(name) for name in names]
    state = {"game": {"seats": [[player, 10, True] for player in players]}}
    log.record_start(state, "classroom")
    return players, state


def rolls_in(data, **selection):
    return list(Archive(data).rolls(Selection(**selection)))


def ids_in(data, **selection):
    return [found.id for found in rolls_in(data, **selection)]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def backed_up(data, file):
    file.write_bytes(b"".join(Archive(data).backup()))
    return file


def files_with(data, *names):
    """Searches every byte of the data folder, and of a new backup of it."""
    with zipfile.ZipFile(io.BytesIO(b"".join(Archive(data).backup()))) as backup:
        files = {f"backup/{name}": backup.read(name) for name in backup.namelist()} | contents(data)
    return [file for file, content in files.items() if any(name.encode() in content for name in names)]


def run(*arguments):
    command = [sys.executable, "-m", "glueckhaus_cam", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)


def killed_at_step(step, work, *arguments):
    """Do the work in a child, and `kill -9` it just before that many file operations. False if it finished first."""
    if not hasattr(os, "fork"):
        pytest.skip("This system cannot fork")
    child = multiprocessing.get_context("fork").Process(target=_work_until, args=(step, work, arguments))
    child.start()
    child.join(60)
    assert child.exitcode in (0, -signal.SIGKILL)
    return child.exitcode != 0


def _work_until(step, work, arguments):
    steps = itertools.count()

    def watch(event, _):
        if event in FILE_OPERATIONS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    work(*arguments)
