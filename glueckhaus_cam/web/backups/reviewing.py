"""Reviewing a backup beside the table's own log. Each lies in a folder of its own, and shows in the log's pages."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.local import LocalProxy

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.database import LOG_NAME, plain_errors
from glueckhaus_cam.logbook.recovery import restore, upgrade
from glueckhaus_cam.logbook.recovery.copies import REVIEWS_FOLDER
from glueckhaus_cam.logbook.recovery.review_folders import take_marks
from glueckhaus_cam.web.backups.contents import contents_of
from glueckhaus_cam.web.backups.receiving import Unpack, add_upload
from glueckhaus_cam.web.review import log_pages

NAME_CHARACTERS = 12  # Of a backup's fingerprint.


def add_review_pages(pages: Blueprint, data: Path) -> None:
    def receive(fingerprint: str, unpack: Unpack) -> str:
        folder = data / REVIEWS_FOLDER / fingerprint[:NAME_CHARACTERS]
        if restore.origin(folder) != fingerprint:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                unpack(folder)
                restore.decide(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
        restore.finish_restore(folder)
        return f"/staff/backups/review/{folder.name}"

    job = add_upload(pages, data, "/api/review/upload", receive)
    pages.register_blueprint(_pages_of_a_copy(data), url_prefix="/log/<copy>")

    @pages.get("/review")
    def review_page() -> str:
        copies = [(folder.name, folder.parent == data, contents_of(folder)) for folder in _copies(data)]
        return render_template("backups/review.html", job=job, copies=copies)

    @pages.get("/review/<copy>")
    def open_copy(copy: str) -> ResponseReturnValue:
        """Each time, it catches up with what was marked in the others."""
        with plain_errors(log := _find(data, copy) / LOG_NAME):
            upgrade.upgrade(log)
        marks = take_marks(log.parent, _opened_backups(data))
        return redirect(url_for(".copy.index", copy=copy, carried=marks or None), 303)

    @pages.get("/review/<copy>/delete")
    def ask_to_delete(copy: str) -> str:
        folder = _find(data, copy)
        return render_template("backups/delete.html", contents=contents_of(folder), replaced=folder.parent == data)

    @pages.post("/review/<copy>/delete")
    def delete(copy: str) -> ResponseReturnValue:
        for folder in (folder for folder in _copies(data) if folder.name == copy):  # None, at a second tap.
            for other in _opened_backups(data):
                with suppress(GlueckhausError):  # A damaged one cannot take them.
                    take_marks(other, [folder])
            shutil.rmtree(folder)
        return redirect(url_for(".review_page"), 303)


def _pages_of_a_copy(data: Path) -> Blueprint:
    pages = log_pages("copy", cast(Archive, LocalProxy(lambda: Archive(_find(data, g.copy)))))

    @pages.url_value_preprocessor
    def take_copy(_: str | None, values: dict[str, Any] | None) -> None:
        g.copy = (values or {}).pop("copy")

    @pages.url_defaults
    def give_copy(_: str, values: dict[str, Any]) -> None:
        values.setdefault("copy", g.get("copy"))

    pages.context_processor(lambda: {"review_only": True, "is_copy": True})
    return pages


def _opened_backups(data: Path) -> list[Path]:
    return [log.parent for log in data.glob(f"{REVIEWS_FOLDER}/*/{LOG_NAME}")]


def _copies(data: Path) -> list[Path]:
    """The backups that were opened, and what restores have replaced. The latest to be used comes first."""
    folders = [*_opened_backups(data), *(log.parent for log in data.glob(f"before-restore-*/{LOG_NAME}"))]
    return sorted(folders, key=lambda folder: (folder / LOG_NAME).stat().st_mtime, reverse=True)


def _find(data: Path, name: str) -> Path:
    found = (folder for folder in _copies(data) if folder.name == name)
    return next(found, None) or abort(404, "That backup is no longer here. Open its file again.")
