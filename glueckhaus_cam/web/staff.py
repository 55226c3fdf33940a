"""Running the table. `auth` keeps all of this behind the PIN."""

import dataclasses

from flask import Blueprint, abort, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.rules.estimate import estimate
from glueckhaus_cam.rules.house import OPTIONS, PRESETS, TEN_MINUTE_GAME, house_rules
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.speech.phrases import TEAMS
from glueckhaus_cam.table.commands import Command, EnterRoll, StaleCommandError
from glueckhaus_cam.table.state import Json, TableState
from glueckhaus_cam.table.table import CommandResult, Table
from glueckhaus_cam.web import commands
from glueckhaus_cam.web.bodies import Body, json_body

ANSWER_SECONDS = 6.0  # A worn card can take seconds over one write; a page gives up after eight.
MINUTES_A_DAY = 24 * 60


def staff_blueprint(table: Table, archive: Archive) -> Blueprint:
    pages = Blueprint("staff", __name__)

    @pages.get("/staff/", strict_slashes=False)
    def play() -> str:
        return render_template("play.html", teams=TEAMS, limits=limits, event=_event_name(archive))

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
        archive.set_time(body.whole("seconds", 0, commands.LARGEST_ID), offset)
        return {}

    @pages.post("/staff/api/event")
    def name_event() -> Json:
        body = json_body()
        name, current = body.text("name", limits.MAX_NAME_CHARACTERS), archive.current_event()
        if body.has("new") and body.flag("new") and name.strip() != current.name:  # A retry begins no second one.
            archive.start_event(name)
        else:
            archive.rename_event(current.id, name)
        return {}

    return pages


def _event_name(archive: Archive) -> str:
    try:
        return archive.current_event().name
    except GlueckhausError:  # This page is where staff read what is wrong with the log.
        return ""


def _submit(table: Table, command: Command, body: Body) -> CommandResult:
    """A retry repeats its `id`. `seen` is the revision that the sender acted on, so two phones cannot both act."""
    command_id = body.text("id", commands.WORD_CHARACTERS) if body.has("id") else None
    seen = body.whole("seen", 0, commands.LARGEST_ID) if body.has("seen") else None
    future = table.submit(command, command_id, seen)
    try:
        return future.result(ANSWER_SECONDS)
    except StaleCommandError as error:
        abort(409, str(error))
    except TimeoutError:
        if future.cancel():
            abort(503, "The table did not answer in time, so nothing was changed. Try again.")
        abort(503, "The table is still doing this. Look at the last roll before you try again.")


def _new_game_form(state: TableState, settings: RuleSettings) -> str:
    """It starts from what the table plays now. Where that has no limit, a ten-minute game comes first."""
    rules = house_rules(settings.set, settings.changes) if state.next_rules.walk_up else state.next_rules
    if not (rules.end_after_rolls or rules.end_after_kings or rules.end_after_minutes):
        rules = dataclasses.replace(rules, end_after_minutes=TEN_MINUTE_GAME["end_after_minutes"])
    form = {
        "presets": {name: house_rules(name, settings.changes).as_json() for name in PRESETS},
        "players": [state.names[player] for player in state.game.roster],
        "short": TEN_MINUTE_GAME,
    }
    return render_template("new-game.html", form=form, rules=rules, options=OPTIONS, teams=TEAMS, limits=limits)
