"""The settings, behind the PIN."""

from typing import Any

from flask import Blueprint, current_app

from glueckhaus_cam.table.restarter import Restarter
from glueckhaus_cam.web.bodies import json_body


def settings_blueprint(restarter: Restarter) -> Blueprint:
    pages = Blueprint("settings", __name__, url_prefix="/staff")

    @pages.get("/api/restart")
    def restart() -> dict[str, Any]:
        jobs = [job.title for job in current_app.extensions["jobs"] if job.state.running]
        return {"run": restarter.run, "problem": restarter.problem, "waits_for": jobs}

    @pages.post("/api/settings")
    def change() -> dict[str, str]:
        body = json_body()
        return restarter.apply_settings({section: body.part(section).fields for section in body.fields})

    return pages
