"""The laptop's page that prepares a card for the Pi, and reads one that has come back."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, render_template, send_file

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.sd_card.boot_partition import check_drive, find_drive, is_installed
from glueckhaus_cam.sd_card.prepare import PDF_FILE, prepare_card
from glueckhaus_cam.sd_card.status import read_status
from glueckhaus_cam.web.jobs import Job
from glueckhaus_cam.web.pin import staff_pin


def sd_card_blueprint(data: Path) -> Blueprint:
    """No request names a drive, so none can make the laptop write anywhere but to the card that is in it."""
    pages = Blueprint("sd_card", __name__, url_prefix="/staff")
    job = Job("Preparing the card", pages, "/api/sd-card/job")
    pdf = data.absolute() / PDF_FILE

    @pages.get("/sd-card")
    def page() -> str:
        return render_template("sd-card.html", is_running=job.state.running, has_pdf=pdf.exists())

    @pages.get("/api/sd-card")
    def look() -> dict[str, Any]:
        try:
            drive = find_drive()
            check_drive(drive)
            status = read_status(drive)
            return {"drive": str(drive), "upgrade": is_installed(drive), "trouble": status.is_trouble, **vars(status)}
        except BadInputError as error:
            return {"drive": None, "text": str(error)}

    def work(_: Progress) -> dict[str, Any]:
        prepared = prepare_card(find_drive(), data, staff_pin(data))
        return {"warning": prepared.warning}

    @pages.post("/api/sd-card")
    def prepare() -> dict[str, Any]:
        return job.start(work)

    @pages.get("/sd-card/volunteer-card.pdf")
    def volunteer_card() -> Response:
        if not pdf.exists():
            abort(404, "No card has been prepared on this computer. Prepare one first.")
        return send_file(pdf)

    return pages
