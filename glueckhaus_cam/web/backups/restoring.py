"""Restoring a backup: it is unpacked beside the table's data, compared with it, and put in place by a restart."""

import shutil
from pathlib import Path

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook.recovery import own_setup, restore
from glueckhaus_cam.logbook.recovery.copies import UNPACKING
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.vision.tray.calibration import load_calibration
from glueckhaus_cam.web.backups.contents import contents_of, rolls_not_in
from glueckhaus_cam.web.backups.receiving import Unpack, add_upload
from glueckhaus_cam.web.bodies import json_body

PAGE = "/staff/backups/restore"
FINGERPRINT_CHARACTERS = 64


def add_restore_pages(pages: Blueprint, data: Path, restarter: Restarter) -> None:
    unpacked = data / UNPACKING

    def receive(_: str, unpack: Unpack) -> str:
        try:
            load_calibration(unpack(data))  # The table could not start with one from a newer version.
        except BaseException:
            shutil.rmtree(unpacked, ignore_errors=True)
            raise
        return PAGE

    job = add_upload(pages, data, "/api/restore/upload", receive)

    def waiting() -> str | None:
        """The fingerprint of the backup that waits to be confirmed."""
        return None if job.state.running else restore.origin(unpacked)

    def check_shown(backup: str) -> None:
        if backup != waiting():
            raise BadInputError("That backup is no longer waiting, so nothing was changed. Choose it again.")

    @pages.get("/restore")
    def restore_page() -> str:
        backup = waiting()
        comparison = backup and {
            "backup": backup,
            "ours": contents_of(data),
            "theirs": contents_of(unpacked),
            "missing": rolls_not_in(unpacked, data),
        }
        done = contents_of(data) if request.args.get("done", "") == restore.origin(data) else None
        return render_template("backups/restore.html", job=job, comparison=comparison, done=done, kept=own_setup.KEPT)

    @pages.post("/restore/cancel")
    def cancel() -> ResponseReturnValue:
        if request.form.get("backup", "") == waiting():
            shutil.rmtree(unpacked, ignore_errors=True)
        return redirect(PAGE, 303)

    @pages.post("/api/restore")
    def confirm() -> dict[str, str]:
        check_shown(backup := json_body().text("backup", FINGERPRINT_CHARACTERS))

        def decide() -> None:
            if not restore.is_unfinished(data):  # Otherwise this was a second tap.
                check_shown(backup)
                restore.decide(data)

        return restarter.restart(decide)
