"""The settings page, drawn from the settings' own declarations, and the staff PIN."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, current_app, jsonify, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.house import LABELS
from glueckhaus_cam.rules.options import Option, known_key
from glueckhaus_cam.settings import Settings, last_good_settings
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.settings.sections import SECTIONS
from glueckhaus_cam.settings.text import options_in
from glueckhaus_cam.web.auth import StaffAuth
from glueckhaus_cam.web.bodies import json_body

FIRST = ("voice.language", "voice.mode", "voice.volume", "voice.teaching", "group.name", "group.contact")
# A wrong address or port would shut the owner out. The switch for phones is the only way to change them here.
ADDRESS_KEYS = ("web.host", "web.port", "web.phones")
CHOSEN_BY_PICTURE = "camera.source"


@dataclass(frozen=True)
class Field:
    section: str
    key: str
    option: Option
    value: object
    optional: bool  # A house rule that is left empty is as its rule set says.

    @property
    def name(self) -> str:
        return f"{self.section}.{self.key}"


def settings_blueprint(data: Path, restarter: Restarter) -> Blueprint:
    pages = Blueprint("settings", __name__, url_prefix="/staff")

    @pages.get("/settings")
    def page() -> str:
        settings = last_good_settings(data)  # Those in use, even while the file holds a mistake.
        fields = {field.name: field for field in _fields(settings)}
        first = [fields.pop(name) for name in FIRST if name in fields]
        others = [field for name, field in fields.items() if name not in (*ADDRESS_KEYS, CHOSEN_BY_PICTURE)]
        return render_template("settings.html", rule_labels=LABELS, first=first, others=others)

    @pages.post("/api/settings")
    def change() -> dict[str, str]:
        body = json_body()
        changes = {known_key(section, SECTIONS): body.part(section).fields for section in body.fields}
        for section, values in changes.items():
            if any(f"{section}.{known_key(key, options_in(section))}" in ADDRESS_KEYS for key in values):
                raise BadInputError("The pages cannot change their own address. Use the switch Let phones join.")
        return restarter.apply_settings(changes)

    @pages.get("/api/restart")
    def restart() -> dict[str, Any]:
        jobs = [job.title for job in current_app.extensions["jobs"] if job.state.running]
        return {"run": restarter.run, "problem": restarter.problem, "waits_for": jobs}

    @pages.post("/api/pin")
    def change_pin() -> Response:
        auth: StaffAuth = current_app.extensions["auth"]
        auth.sessions.change_pin(data, json_body().text("pin", limits.MAX_NAME_CHARACTERS))
        return auth.sign_in(jsonify(pin=auth.sessions.pin))

    return pages


def _fields(settings: Settings) -> list[Field]:
    fields = []
    for section in SECTIONS:
        values = vars(getattr(settings, section))
        for key, option in options_in(section).items():
            value = values[key] if key in values else settings.rules.changes.get(key)
            fields.append(Field(section, key, option, value, optional=key not in values))
    return fields
