"""The log, and the disk and the clock that it depends on."""

import contextlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from glueckhaus_cam.devices import pi
from glueckhaus_cam.doctor.checks import Finding, Verdict
from glueckhaus_cam.errors import DeviceError, GlueckhausError
from glueckhaus_cam.logbook import LOW_DISK_BYTES, check_log
from glueckhaus_cam.programs import run

ROOMY_BYTES = 500_000_000  # A long weekend of pictures, with room to spare.
CLOCK_SLACK_SECONDS = 300  # The phone that dated the log may be a little ahead.
SET_TIME = "Rolls keep their order; to date them, sign in on the staff page, which takes the phone's time."


def disk(data: Path) -> Finding:
    folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
    if not folder.is_dir():
        return Finding(Verdict.FAILED, f"{folder} is a file, not a folder. Choose another with --data.")
    if not os.access(folder, os.W_OK | os.X_OK):
        return Finding(
            Verdict.FAILED, f"Cannot write to {folder}. Check its permissions, or choose another with --data."
        )
    free = shutil.disk_usage(folder).free
    if free >= ROOMY_BYTES:
        return Finding(Verdict.OK, f"{free / 1e9:.1f} GB free for {data}")
    verdict = Verdict.FAILED if free < LOW_DISK_BYTES else Verdict.WARNING
    cure = "Make a backup, then delete old events' pictures or other files."
    return Finding(verdict, f"Only {free / 1e6:.0f} MB free for {data}. {cure}")


def database(data: Path) -> Finding:
    summary = check_log(data)
    if summary is None:
        return Finding(Verdict.OK, "No log yet.")
    return Finding(Verdict.OK, f"Sound, with {summary.rolls:,} {'roll' if summary.rolls == 1 else 'rolls'}.")


def clock(data: Path, wall: Callable[[], float] = time.time) -> Finding:
    now = wall()
    shown = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(now))
    latest = _latest_roll(data)
    if latest is not None and now < latest - CLOCK_SLACK_SECONDS:
        return Finding(Verdict.WARNING, f"{shown}, which is before the last roll. {SET_TIME}")
    if pi.is_pi() and not _set_by_network():
        return Finding(Verdict.WARNING, f"{shown}, which may be wrong: no network has set it. {SET_TIME}")
    return Finding(Verdict.OK, f"{shown}.")


def _latest_roll(data: Path) -> float | None:
    with contextlib.suppress(GlueckhausError):  # A damaged log has a finding of its own.
        summary = check_log(data)
        return summary.latest if summary else None
    return None


def _set_by_network() -> bool:
    try:
        return run("timedatectl", "show", "--property=NTPSynchronized", "--value").strip() == "yes"
    except DeviceError:
        return False
