"""All the pages of one table."""

import functools
from pathlib import Path

from flask import Flask, request

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.camera import LiveView, camera_blueprint
from glueckhaus_cam.web.display import display_blueprint
from glueckhaus_cam.web.games.routes import games_blueprint
from glueckhaus_cam.web.games.search_process import SearchProcess
from glueckhaus_cam.web.review import review_blueprint
from glueckhaus_cam.web.shell import create_shell
from glueckhaus_cam.web.staff import staff_blueprint
from glueckhaus_cam.web.state_cache import StateCache


def create_app(table: Table, data: Path, runner: SetupRunner, live_view: LiveView | None) -> Flask:
    archive = Archive(data)
    state_cache = StateCache(table, archive)
    search_process = SearchProcess()
    app = create_shell(data)
    app.register_blueprint(display_blueprint(state_cache))
    app.register_blueprint(staff_blueprint(table, archive, state_cache, table.settings.rules))
    app.register_blueprint(camera_blueprint(runner, live_view))
    app.register_blueprint(review_blueprint(archive), url_prefix="/staff/log")
    app.register_blueprint(games_blueprint(search_process, lambda: table.state.game.rules))
    app.jinja_env.globals["wants_clock"] = functools.partial(_wants_clock, archive)
    app.extensions["tag"] = state_cache.tag
    app.extensions["closers"].append(search_process.close)
    return app


def _wants_clock(archive: Archive) -> bool:
    """After signing in, and after a boot, when a phone that is still signed in will not do so again."""
    try:
        return "/staff/sign-in" in request.headers.get("Referer", "") or not archive.time_is_set()
    except GlueckhausError:
        return False
