"""The staff's pages for reviewing the log. Whoever mounts them puts them behind the PIN."""

from flask import Blueprint

from glueckhaus_cam import limits
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.web.review import wording
from glueckhaus_cam.web.review.downloads import add_downloads
from glueckhaus_cam.web.review.events import add_event_pages
from glueckhaus_cam.web.review.marks import add_mark_pages
from glueckhaus_cam.web.review.report import add_report_page
from glueckhaus_cam.web.review.rolls import add_roll_pages


def review_blueprint(archive: Archive) -> Blueprint:
    pages = Blueprint("review", __name__, template_folder="templates", static_folder="static")
    # Globals, since macros see nothing else.
    pages.record_once(lambda state: state.app.jinja_env.globals.update(log_wording=wording, limits=limits))
    for add in (add_roll_pages, add_mark_pages, add_report_page, add_event_pages, add_downloads):
        add(pages, archive)
    return pages
