"""Report a problem, behind the PIN."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, render_template, send_file

from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.setup.problem_report import REPORT_NAME, discard_parts, make_report, why_no_recording
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.jobs import Job


def report_blueprint(table: Table, camera: CameraSupervisor | None, data: Path) -> Blueprint:
    pages = Blueprint("problem_report", __name__, url_prefix="/staff")
    job = Job("The problem report", pages, "/api/report/job")
    report = (data / REPORT_NAME).absolute()
    discard_parts(data)  # What a power cut left.

    @pages.get("/report")
    def page() -> str:
        return render_template("problem-report.html", no_recording=why_no_recording(camera))

    @pages.get("/api/report")
    def state() -> dict[str, Any]:
        return {"bytes": report.stat().st_size if report.exists() else None, "busy": job.state.running}

    @pages.post("/api/report/start")
    def start() -> dict[str, Any]:
        health, simulated = dict(table.state.health), table.state.simulated
        return job.start(lambda progress: make_report(data, camera, health, simulated, progress))

    @pages.post("/api/report/delete")
    def delete() -> dict[str, Any]:
        report.unlink(missing_ok=True)
        return state()

    @pages.get(f"/{REPORT_NAME}")
    def download() -> Response:
        if not report.exists():
            abort(404, "There is no problem report. Make one first.")
        return send_file(report, as_attachment=True)

    return pages
