"""Running the table. `auth` keeps all of this behind the PIN."""

from flask import Blueprint, abort, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.table.commands import AlreadyDoneError, Command, EnterRoll, StaleCommandError
from glueckhaus_cam.table.state import Json
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web import commands
from glueckhaus_cam.web.bodies import json_body
from glueckhaus_cam.web.new_game import new_game_blueprint

NO_REVISION = -1
MINUTES_A_DAY = 24 * 60


def staff_blueprint(table: Table, archive: Archive) -> Blueprint:
    pages = Blueprint("staff", __name__)
    pages.register_blueprint(new_game_blueprint(table))

    @pages.get("/staff/", strict_slashes=False)
    def play() -> str:
        return render_template("play.html", teams=table.state.wording.teams, limits=limits)

    @pages.post("/api/rolls")
    def enter_roll() -> Json:
        body = json_body()
        return commands.submit(table, EnterRoll(commands.faces(body)), body).roll or {}

    @pages.post("/staff/api/<name>")
    def command(name: str) -> Json:
        if name not in commands.COMMANDS:
            abort(404, f"There is no such command. Use one of: {', '.join(commands.COMMANDS)}.")
        body = json_body()
        return commands.submit(table, commands.COMMANDS[name](body), body).state.as_json()

    @pages.post("/staff/api/outcome")
    def outcome() -> Json:
        """Whether the command with this id was done. The question queues behind it, and is always refused."""
        asked = table.submit(Command(), json_body().text("id", commands.WORD_CHARACTERS), NO_REVISION)
        try:
            refusal = asked.exception(commands.ANSWER_SECONDS)
        except TimeoutError:
            asked.cancel()
            refusal = None
        if not isinstance(refusal, StaleCommandError):
            abort(503, "The table did not answer. Ask again.")
        return {"done": isinstance(refusal, AlreadyDoneError)}

    @pages.post("/staff/api/clock")
    def set_clock() -> Json:
        body = json_body()
        offset = body.whole("utc_offset_minutes", -MINUTES_A_DAY, MINUTES_A_DAY)
        was_new_day = archive.is_new_day()
        archive.set_time(body.whole("seconds", 0, commands.LARGEST_ID), offset)
        return {"reload": archive.is_new_day() != was_new_day}

    @pages.post("/staff/api/event")
    def name_event() -> Json:
        body = json_body()
        name, current = body.text("name", limits.MAX_NAME_CHARACTERS), archive.current_event()
        if not (body.has("new") and body.flag("new")):
            archive.rename_event(current.id, name)
        elif name.strip() != current.name or archive.is_new_day():
            archive.start_event(name)
        elif current.rolls:  # With none, this is a retry.
            abort(409, f"{current.name} began today already. Give a new event another name.")
        return {}

    return pages
