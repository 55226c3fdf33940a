"""Assembles the Flask app: all the pages of a table, or those of the log alone."""

import functools
import mimetypes
import secrets
from concurrent.futures import wait
from pathlib import Path

from flask import Flask, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.setup.dice_trial import DiceTrial
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.table.commands import ReadNames
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web import guards, uploads
from glueckhaus_cam.web.auth import StaffAuth
from glueckhaus_cam.web.backups import backups_blueprint
from glueckhaus_cam.web.camera import LiveView, camera_blueprint
from glueckhaus_cam.web.commands import ANSWER_SECONDS
from glueckhaus_cam.web.devices import devices_blueprint
from glueckhaus_cam.web.display import StateCache, display_blueprint
from glueckhaus_cam.web.games.routes import games_blueprint
from glueckhaus_cam.web.games.search_process import SearchProcess
from glueckhaus_cam.web.lessons import lessons_blueprint
from glueckhaus_cam.web.phones import phones_blueprint
from glueckhaus_cam.web.pin import Sessions, staff_sessions
from glueckhaus_cam.web.printouts import printouts_blueprint
from glueckhaus_cam.web.problem_report import report_blueprint
from glueckhaus_cam.web.review import review_blueprint
from glueckhaus_cam.web.sd_card import sd_card_blueprint
from glueckhaus_cam.web.settings import settings_blueprint
from glueckhaus_cam.web.staff import staff_blueprint
from glueckhaus_cam.web.start import start_blueprint
from glueckhaus_cam.web.try_dice import try_dice_blueprint
from glueckhaus_cam.web.words import words_blueprint

LOG = "/staff/log"


def create_app(
    table: Table, data: Path, runner: SetupRunner, live_view: LiveView | None, restarter: Restarter | None = None
) -> Flask:
    restarter = restarter or Restarter(data)
    archive = Archive(data)
    state_cache = StateCache(table, archive)
    search_process = SearchProcess()
    app = create_base_app(data)
    app.register_blueprint(display_blueprint(state_cache))
    app.register_blueprint(staff_blueprint(table, archive))
    app.register_blueprint(camera_blueprint(runner, live_view))
    app.register_blueprint(devices_blueprint(table, runner.camera))
    app.register_blueprint(lessons_blueprint(runner))
    app.register_blueprint(review_blueprint(archive, functools.partial(_drop_erased_names, table)), url_prefix=LOG)
    app.register_blueprint(games_blueprint(search_process))
    app.register_blueprint(printouts_blueprint(table, data))
    app.register_blueprint(settings_blueprint(data, restarter))
    app.register_blueprint(words_blueprint(data, table.settings.voice.language))
    app.register_blueprint(backups_blueprint(data, restarter))
    app.register_blueprint(phones_blueprint(data))
    app.register_blueprint(start_blueprint(data, archive, restarter))
    if not is_service():
        app.register_blueprint(sd_card_blueprint(data))
    app.extensions["dice_trial"] = trial = DiceTrial(data, runner.play_lessons)
    app.register_blueprint(try_dice_blueprint(trial, data))
    app.register_blueprint(report_blueprint(table, runner.camera, data))
    app.jinja_env.globals["is_service"] = is_service
    app.jinja_env.globals["wants_clock"] = functools.partial(_wants_clock, archive)
    app.extensions["tag"] = state_cache.tag
    app.extensions["closers"].append(search_process.close)
    return app


def create_review_app(archive: Archive) -> tuple[Flask, str]:
    """The log's pages alone, and the path that signs in to them while this app lives. It needs no PIN."""
    app = _guarded_app(Sessions(secrets.token_hex(16), secrets.token_hex(32)))
    app.jinja_env.globals["review_only"] = True
    app.register_blueprint(review_blueprint(archive), url_prefix=LOG)
    for path in ("/", "/staff/"):
        app.add_url_rule(path, path, lambda: redirect(f"{LOG}/"), strict_slashes=False)
    return app, app.extensions["auth"].link


def create_base_app(data: Path) -> Flask:
    """An app with the theme, the guards and the PIN of this data folder, but no pages of its own."""
    return _guarded_app(staff_sessions(data), data)  # On a Pi, /tmp is in memory.


def _guarded_app(sessions: Sessions, upload_folder: Path | None = None) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which browsers will not run.
    app = Flask("glueckhaus_cam.web")
    app.config["UPLOAD_FOLDER"] = upload_folder
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    app.extensions["closers"], app.extensions["jobs"] = [], []
    app.before_request(guards.refuse_other_sites)
    auth = app.extensions["auth"] = StaffAuth(sessions)
    app.register_blueprint(auth.blueprint())
    app.before_request(uploads.refuse_large_bodies)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(GlueckhausError, _explain)
    return app


def _explain(error: HTTPException | GlueckhausError) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        problem, status = error.description or error.name, error.code or 500
    else:
        problem, status = " ".join(str(error).splitlines()), 400 if isinstance(error, BadInputError) else 503
    if guards.wants_json():
        return jsonify(error=problem), status
    return render_template("problem.html", problem=problem), status


def _drop_erased_names(table: Table) -> None:
    """The page says that names are deleted only once the table has stopped showing them."""
    wait([table.submit(ReadNames())], ANSWER_SECONDS)


def _wants_clock(archive: Archive) -> bool:
    """After signing in, and after a boot, when a phone that is still signed in will not do so again."""
    try:
        return "/staff/sign-in" in request.headers.get("Referer", "") or not archive.time_is_set()
    except GlueckhausError:
        return False
