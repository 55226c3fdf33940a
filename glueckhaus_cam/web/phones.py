"""The switch that lets phones reach a laptop's pages, and the code that leads them there."""

from pathlib import Path
from typing import Any

import segno
from flask import Blueprint, current_app, request

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings import change_settings
from glueckhaus_cam.settings.file import mended_text
from glueckhaus_cam.web.address import EVERY_INTERFACE, LOOPBACK, is_loopback, page_address, served_host
from glueckhaus_cam.web.bodies import json_body


def phones_blueprint(data: Path) -> Blueprint:
    pages = Blueprint("phones", __name__, url_prefix="/staff")

    @pages.get("/api/phones")
    def state() -> dict[str, Any]:
        """Where the server listens at this moment."""
        host, port = current_app.config.get("LISTENING", (LOOPBACK, 80))
        address = page_address(host, port)
        return {
            "on": not is_loopback(host),
            "address": address,
            "has_network": address != page_address(LOOPBACK, port),
            "qr_code": segno.make_qr(address).svg_data_uri(scale=6, light="#fff"),
            "pin": current_app.extensions["auth"].sessions.pin,
            "from_here": is_loopback(request.host.rpartition(":")[0] or request.host),
        }

    @pages.post("/api/phones")
    def switch() -> dict[str, Any]:
        if is_service():
            raise BadInputError("This table has no screen of its own, so phones can always join it.")
        changes = {"phones": json_body().flag("on"), "host": EVERY_INTERFACE}
        mended_text(data)
        current_app.config["MOVE_TO"] = served_host(change_settings(data, {"web": changes}).web)  # See app/pages.py.
        return {}

    return pages
