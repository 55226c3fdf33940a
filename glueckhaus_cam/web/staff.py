"""Running the table. `auth` keeps all of this behind the PIN."""

import dataclasses
from typing import NoReturn

from flask import Blueprint, abort, jsonify, make_response, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.rules.estimate import estimate
from glueckhaus_cam.rules.house import OPTIONS, PRESETS, TEN_MINUTE_GAME, house_rules
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.table.commands import AlreadyDoneError, Command, EnterRoll, StaleCommandError
from glueckhaus_cam.table.state import Json, TableState
from glueckhaus_cam.table.table import CommandResult, Table
from glueckhaus_cam.web import commands
from glueckhaus_cam.web.bodies import Body, json_body

ANSWER_SECONDS = 6.0  # A worn card can take seconds over one write; a page gives up after eight.
NO_REVISION = -1
MINUTES_A_DAY = 24 * 60


def staff_blueprint(table: Table, archive: Archive) -> Blueprint:
    pages = Blueprint("staff", __name__)

    @pages.get("/staff/", strict_slashes=False)
    def play() -> str:
        return render_template("play.html", teams=table.state.wording.teams, limits=limits)

    @pages.get("/staff/new-game")
    def new_game() -> str:
        return _new_game_form(table.state, table.settings.rules)

    @pages.post("/api/rolls")
    def enter_roll() -> Json:
        body = json_body()
        return _submit(table, EnterRoll(commands.faces(body)), body).roll or {}

    @pages.post("/staff/api/<name>")
    def command(name: str) -> Json:
        if name not in commands.COMMANDS:
            abort(404, f"There is no such command. Use one of: {', '.join(commands.COMMANDS)}.")
        body = json_body()
        return _submit(table, commands.COMMANDS[name](body), body).state.as_json()

    @pages.post("/staff/api/outcome")
    def outcome() -> Json:
        """Whether the command with this id was done. The question queues behind it, and is always refused."""
        asked = table.submit(Command(), json_body().text("id", commands.WORD_CHARACTERS), NO_REVISION)
        try:
            refusal = asked.exception(ANSWER_SECONDS)
        except TimeoutError:
            asked.cancel()
            refusal = None
        if not isinstance(refusal, StaleCommandError):
            abort(503, "The table did not answer. Ask again.")
        return {"done": isinstance(refusal, AlreadyDoneError)}

    @pages.post("/staff/api/estimate")
    def length() -> Json:
        body = json_body()
        try:
            rules = house_rules(commands.rule_set(body), commands.changes(body))
            return dataclasses.asdict(estimate(rules, len(commands.players(body))))
        except BadInputError as error:  # Ordinary, while the form is being filled in.
            return {"problem": str(error)}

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


def _submit(table: Table, command: Command, body: Body) -> CommandResult:
    """A retry repeats its `id`. `seen` is the revision that the sender acted on, so two phones cannot both act."""
    command_id = body.text("id", commands.WORD_CHARACTERS) if body.has("id") else None
    seen = body.whole("seen", 0, commands.LARGEST_ID) if body.has("seen") else None
    future = table.submit(command, command_id, seen)
    try:
        return future.result(ANSWER_SECONDS)
    except StaleCommandError as error:
        _refuse(409, str(error), done=isinstance(error, AlreadyDoneError))
    except TimeoutError:
        if future.cancel():
            abort(503, "The table did not answer in time, so nothing was changed. Try again.")
        _refuse(503, "The table is still doing this. Look at the last roll before you try again.", pending=True)


def _refuse(status: int, problem: str, **outcome: bool) -> NoReturn:
    abort(make_response(jsonify(error=problem, **outcome), status))


def _new_game_form(state: TableState, settings: RuleSettings) -> str:
    """It shows the rules of the next game. From walk-up play it offers the settings' rules, for ten minutes."""
    rules = state.next_rules
    if rules.walk_up:
        rules = house_rules(settings.set, settings.changes)
        if not any(value for name, value in rules.as_json().items() if name.startswith("end_after_")):
            rules = house_rules(settings.set, {**settings.changes, **TEN_MINUTE_GAME})
    form = {
        "presets": {name: house_rules(name, settings.changes).as_json() for name in PRESETS},
        "players": [state.names[player] for player in state.game.roster],
        "short": TEN_MINUTE_GAME,
        "revision": state.revision,
    }
    teams = state.wording.teams
    return render_template("new-game.html", form=form, rules=rules, options=OPTIONS, teams=teams, limits=limits)
