"""Takes a backup from the browser, and has it unpacked while the page waits."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Blueprint

from glueckhaus_cam import limits
from glueckhaus_cam.logbook.database import LOG_NAME, plain_errors
from glueckhaus_cam.logbook.recovery import restore, upgrade
from glueckhaus_cam.logbook.recovery.copies import SNAPSHOT_PREFIX
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.web.jobs import Job
from glueckhaus_cam.web.uploads import save_upload, takes_upload, upload_name

Unpack = Callable[[Path], Path]  # Unpacks the backup inside a data folder, and returns where it waits.
Receive = Callable[[str, Unpack], str]  # Is given the backup's fingerprint. Returns the address to show next.


def add_upload(pages: Blueprint, data: Path, path: str, receive: Receive) -> Job:
    job = Job("Unpacking the backup", pages, f"{path}/job")

    @pages.post(path, endpoint=path)
    @takes_upload(limits.MAX_BACKUP_BYTES)
    def upload() -> dict[str, Any]:
        folder, name = Path(tempfile.mkdtemp(prefix=SNAPSHOT_PREFIX, dir=data)), upload_name()
        file = folder / "backup.zip"

        def work(progress: Progress) -> str:
            try:
                return receive(restore.fingerprint(file), lambda into: _unpack(file, name, into, progress))
            finally:
                shutil.rmtree(folder, ignore_errors=True)

        try:
            save_upload(file)
            return job.start(work)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    return job


def _unpack(file: Path, name: str, data: Path, progress: Progress) -> Path:
    def report(share: float) -> None:
        progress(share, f"Unpacking {name}…")

    unpacked = restore.unpack(file, data, name, limits.ROOM_BESIDE_UPLOADS_BYTES, report)
    with plain_errors(unpacked / LOG_NAME):
        upgrade.upgrade(unpacked / LOG_NAME)
    return unpacked
