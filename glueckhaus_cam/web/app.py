"""All the pages of one table."""

import functools
from pathlib import Path

from flask import Flask, request

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.setup.desk import SetupDesk
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.bulletin import Bulletin
from glueckhaus_cam.web.camera import LiveView, camera_blueprint
from glueckhaus_cam.web.display import display_blueprint
from glueckhaus_cam.web.games.routes import games_blueprint
from glueckhaus_cam.web.games.thinker import Thinker
from glueckhaus_cam.web.review import review_blueprint
from glueckhaus_cam.web.shell import create_shell
from glueckhaus_cam.web.staff import staff_blueprint


def create_app(table: Table, data: Path, desk: SetupDesk, live_view: LiveView | None) -> Flask:
    archive = Archive(data)
    bulletin = Bulletin(table, archive)
    thinker = Thinker()
    app = create_shell(data)
    app.register_blueprint(display_blueprint(bulletin))
    app.register_blueprint(staff_blueprint(table, archive, bulletin, table.settings.rules))
    app.register_blueprint(camera_blueprint(desk, live_view))
    app.register_blueprint(review_blueprint(archive), url_prefix="/staff/log")
    app.register_blueprint(games_blueprint(thinker, lambda: table.state.game.rules))
    app.jinja_env.globals["wants_clock"] = functools.partial(_wants_clock, archive)
    app.extensions["tag"] = bulletin.tag
    app.extensions["closers"].append(thinker.close)
    return app


def _wants_clock(archive: Archive) -> bool:
    """After signing in, and after a boot, when a phone that is still signed in will not do so again."""
    try:
        return "/staff/sign-in" in request.headers.get("Referer", "") or not archive.time_is_set()
    except GlueckhausError:
        return False
