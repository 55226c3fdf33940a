"""The staff's pages for reviewing the log. Whoever mounts them puts them behind the PIN."""

import functools
from collections.abc import Callable

from flask import Blueprint

from glueckhaus_cam import limits
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.web.review import wording
from glueckhaus_cam.web.review.downloads import add_downloads
from glueckhaus_cam.web.review.events import add_event_pages, open_event
from glueckhaus_cam.web.review.marks import add_mark_pages
from glueckhaus_cam.web.review.report import add_report_page
from glueckhaus_cam.web.review.rolls import add_roll_pages


def review_blueprint(archive: Archive, after_erasing: Callable[[], object] = lambda: None) -> Blueprint:
    pages = log_pages("review", archive, after_erasing)
    # Globals, since macros see nothing else.
    shared = {"log_wording": wording, "limits": limits, "open_event": functools.partial(open_event, archive)}
    pages.record_once(lambda state: state.app.jinja_env.globals.update(shared))
    return pages


def log_pages(name: str, archive: Archive, after_erasing: Callable[[], object] = lambda: None) -> Blueprint:
    """The pages of one log. They link to each other by relative names, so an app may show more than one."""
    pages = Blueprint(name, __name__, template_folder="templates", static_folder="static")
    for add in (add_roll_pages, add_mark_pages, add_report_page, add_downloads):
        add(pages, archive)
    add_event_pages(pages, archive, after_erasing)
    return pages
