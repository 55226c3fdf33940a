"""Restoring a backup, and opening one for review, from the pages of a running table."""

from pathlib import Path

from flask import Blueprint

from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.web.backups.restoring import add_restore_pages
from glueckhaus_cam.web.backups.reviewing import add_review_pages


def backups_blueprint(data: Path, restarter: Restarter) -> Blueprint:
    pages = Blueprint(
        "backups", __name__, url_prefix="/staff/backups", template_folder="templates", static_folder="static"
    )
    add_restore_pages(pages, data, restarter)
    add_review_pages(pages, data)
    return pages
