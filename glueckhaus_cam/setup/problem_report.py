"""Report a problem: a minute of the tray, and what is needed to understand it, in one zip file."""

import contextlib
import json
import os
import platform
import shutil
import subprocess
import time
import zipfile
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from glueckhaus_cam import programs
from glueckhaus_cam.camera.recording_files import FRAMES_NAME, STEPS_NAME
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.errors import BadInputError, DeviceError, GlueckhausError
from glueckhaus_cam.limits import MAX_RECORDING_BYTES, RECORDING_SECONDS, ROOM_BESIDE_UPLOADS_BYTES
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.rolls import Selection
from glueckhaus_cam.processes import start_module
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME
from glueckhaus_cam.vision.tray import calibration

REPORT_NAME = "problem-report.zip"  # In the data folder. Each report replaces the last.
PARTS_NAME = "problem-report-parts"
RECENT = 200  # Rolls, stops, and lines of the system's journal.
DOCTOR_SECONDS = 300  # Each of its checks that can hang has a limit of its own.
PROGRESS_SECONDS = 0.25

NO_CAMERA = "There is no recording, since this table has no camera."
NO_TRAY = "There is no recording, since the tray's corners are not set up, and nothing else may be filmed."
NO_FRAMES = "There is no recording. The table was paused or in setup, or the camera did not see the tray."


def why_no_recording(camera: CameraSupervisor | None) -> str | None:
    if camera is None:
        return NO_CAMERA
    return None if camera.calibration and camera.calibration.tray else NO_TRAY


def make_report(
    data: Path, camera: CameraSupervisor | None, health: Mapping[str, str | None], simulated: bool, progress: Progress
) -> list[str]:
    """Returns what the owner could not foresee. Only files that are named here go in, so no secret can."""
    parts = data / PARTS_NAME
    discard_parts(data)
    try:
        if shutil.disk_usage(data).free < 2 * MAX_RECORDING_BYTES + ROOM_BESIDE_UPLOADS_BYTES:
            raise BadInputError("The disk has no room for a report. Remove an old event from the log, then try again.")
        (parts / FRAMES_NAME).mkdir(parents=True)
        for name in (calibration.FILE_NAME, LESSONS_NAME):
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(data / name, parts / name)
        missing = why_no_recording(camera)
        if camera and not missing:
            _record(camera, parts, progress)
            missing = None if (parts / STEPS_NAME).exists() else NO_FRAMES
        texts = {
            "about.txt": "\n".join(_about(health, missing)),
            "doctor.txt": _doctor(data, health, simulated, progress),
            "journal.txt": "\n".join(_journal(data)),
        }
        for name, text in texts.items():  # A home folder is often named after its owner.
            (parts / name).write_text(text.replace(str(data), "DATA").replace(_home(), "HOME") + "\n", "utf-8")
        progress(None, "Packing the report…")
        _pack(parts, data / REPORT_NAME)
    except OSError as error:
        raise BadInputError(f"Cannot save the report: {error.strerror}. Free some room, then try again.") from error
    finally:
        discard_parts(data)
    return [NO_FRAMES] if missing == NO_FRAMES else []


def discard_parts(data: Path) -> None:
    shutil.rmtree(data / PARTS_NAME, ignore_errors=True)


def _record(camera: CameraSupervisor, folder: Path, progress: Progress) -> None:
    with camera.recording(folder):
        end = time.monotonic() + RECORDING_SECONDS
        while (left := end - time.monotonic()) > 0:
            progress(
                1 - left / RECORDING_SECONDS, f"Recording the tray for {left:.0f} more seconds. Show the problem now."
            )
            time.sleep(PROGRESS_SECONDS)


def _about(health: Mapping[str, str | None], missing: str | None) -> Iterator[str]:
    yield f"Glückhaus Cam {metadata.version('glueckhaus-cam')}"
    yield f"Python {platform.python_version()} on {platform.platform()}"
    yield missing or f"To see the recording's decisions again, run: glueckhaus-cam watch {REPORT_NAME}"
    yield from (f"{part}: {problem or 'working'}" for part, problem in health.items())


def _doctor(data: Path, health: Mapping[str, str | None], simulated: bool, progress: Progress) -> str:
    """What the table is using is left alone: to open a webcam a second time can undo its focus."""
    arguments = ["doctor", "--json", "--data", str(data), "--skip=pins", *["--simulate"] * simulated]
    if not health.get("camera"):
        arguments.append("--skip=camera")
    with start_module("glueckhaus_cam", *arguments, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(round(DOCTOR_SECONDS / PROGRESS_SECONDS)):
                progress(None, "Checking each part of the table…")
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(PROGRESS_SECONDS)
                    break
        finally:
            process.kill()
        findings = [json.loads(line) for line in process.communicate()[0].splitlines()]
    return "\n".join(f"{each['status']:<8} {each['check']:<12} {each['message']}" for each in findings)


def _journal(data: Path) -> Iterator[str]:
    """From the log, only what is no name or note. The service writes neither names nor its PIN to the journal."""
    try:
        archive = Archive(data)
        for stop in archive.latest_stops(None, None, RECENT):
            yield f"{stop.time:%F %T} {stop.kind} {stop.part or ''} {stop.text or ''}".rstrip()
        for roll in archive.page(Selection(show="everything"), RECENT, newest=True):
            yield f"{roll.time:%F %T} {roll.source} {roll.faces} {roll.status} {roll.doubt or ''}".rstrip()
    except GlueckhausError as error:
        yield f"The log cannot be read: {error}"
    with contextlib.suppress(DeviceError):  # Only a Pi has it.
        yield programs.run("journalctl", "--quiet", "--no-hostname", "--unit=glueckhaus-cam", f"--lines={RECENT}")


def _home() -> str:
    return os.path.expanduser("~")  # noqa: PTH111 - Path.home raises for a user who has none.


def _pack(parts: Path, report: Path) -> None:
    """Frames go in after the steps, so each step has its frame even if the camera is still writing."""
    unfinished = parts / REPORT_NAME
    texts = sorted(path for path in parts.iterdir() if path.is_file())
    with zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as packed:
        for path in texts:
            packed.write(path, path.name, zipfile.ZIP_DEFLATED)
        for path in sorted((parts / FRAMES_NAME).iterdir()):
            packed.write(path, f"{FRAMES_NAME}/{path.name}")
    with unfinished.open("rb+") as file:
        os.fsync(file.fileno())
    unfinished.replace(report)
