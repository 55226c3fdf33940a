"""An app with the theme, the guards and the PIN, but no pages of its own."""

import mimetypes
from pathlib import Path

from flask import Flask, jsonify, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.web import guards
from glueckhaus_cam.web.auth import Auth


def create_shell(data: Path) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which browsers will not run.
    app = Flask("glueckhaus_cam.web")
    app.config["MAX_CONTENT_LENGTH"] = limits.MAX_REQUEST_BYTES
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    app.extensions["closers"] = []
    app.before_request(guards.refuse_other_sites)
    app.register_blueprint(Auth(data).blueprint())
    app.before_request(guards.refuse_large_bodies)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, _explain_status)
    app.register_error_handler(GlueckhausError, _explain_error)
    return app


def _explain_status(error: HTTPException) -> ResponseReturnValue:
    return _explain(error.description or error.name, error.code or 500)


def _explain_error(error: GlueckhausError) -> ResponseReturnValue:
    return _explain(" ".join(str(error).splitlines()), 400 if isinstance(error, BadInputError) else 503)


def _explain(problem: str, status: int) -> ResponseReturnValue:
    if guards.wants_json():
        return jsonify(error=problem), status
    return render_template("problem.html", problem=problem), status
