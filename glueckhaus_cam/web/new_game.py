"""The forms that start a game: with players and rules, which staff can save under a name, or for a school class."""

import dataclasses
from pathlib import Path

from flask import Blueprint, abort, render_template

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.estimate import estimate
from glueckhaus_cam.rules.house import LABELS, OPTIONS, PRESETS, TEN_MINUTE_GAME, HouseRules, house_rules
from glueckhaus_cam.rules.school_class import ClassPlan, plan_class
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.settings.saved_rules import NameTakenError, delete_rules, load_saved_rules, save_rules
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.table.state import Json
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web import commands
from glueckhaus_cam.web.bodies import Body, json_body

USUAL_CLASS = 24


def new_game_blueprint(table: Table) -> Blueprint:
    pages = Blueprint("new_game", __name__, url_prefix="/staff")
    data, settings = table.data, table.settings.rules

    @pages.get("/new-game")
    def form() -> str:
        state = table.state
        for_script = {
            "presets": {name: house_rules(name, settings.changes).as_json() for name in PRESETS},
            "players": [state.names[player] for player in state.game.roster],
            "most_players": limits.MAX_PLAYERS,
            "short": TEN_MINUTE_GAME,
        }
        return render_template(
            "new-game.html",
            form=for_script | _saved(data),
            revision=state.revision,
            rules=_rules_on_offer(state.next_rules, settings),
            teams=state.wording.teams,
            options=OPTIONS,
            labels=LABELS,
            limits=limits,
        )

    @pages.post("/api/estimate")
    def length() -> Json:
        body = json_body()
        try:
            return dataclasses.asdict(estimate(_rules(body), len(commands.players(body))))
        except BadInputError as error:  # Ordinary, while the form is being filled in.
            return {"problem": str(error)}

    @pages.post("/api/rules/save")
    def save() -> Json:
        body = json_body()
        try:
            save_rules(data, _name(body), _rules(body), replace=body.has("replace") and body.flag("replace"))
        except NameTakenError as error:
            abort(409, str(error))
        return _saved(data)

    @pages.post("/api/rules/delete")
    def delete() -> Json:
        delete_rules(data, _name(json_body()))
        return _saved(data)

    @pages.get("/class")
    def class_form() -> str:
        children = table.state.game.rules.children or USUAL_CLASS
        return render_template("class.html", revision=table.state.revision, children=children, limits=limits)

    @pages.post("/api/class-plan")
    def class_plan() -> Json:
        try:
            plan = _plan(json_body())
        except BadInputError as error:
            return {"problem": str(error)}
        teams = [
            {"name": name, "size": size} for name, size in zip(table.state.wording.teams, plan.sizes, strict=False)
        ]
        return {"teams": teams} | {key: getattr(plan, key) for key in ("throws", "coins", "coins_each", "minutes")}

    @pages.post("/api/start-class")
    def start_class() -> Json:
        plan = _plan(body := json_body())
        teams = table.state.wording.teams[: len(plan.sizes)]
        start = StartGame(teams, "classroom", plan.house_rules(settings.changes), children=sum(plan.sizes))
        return commands.submit(table, start, body).state.as_json()

    return pages


def _rules_on_offer(next_rules: HouseRules, settings: RuleSettings) -> HouseRules:
    """Those of the next game. After walk-up play or a class they are the settings' rules, for ten minutes."""
    if not (next_rules.walk_up or next_rules.children):
        return next_rules
    rules = house_rules(settings.set, settings.changes)
    has_end = any(value for name, value in rules.as_json().items() if name.startswith("end_after_"))
    return rules if has_end else house_rules(settings.set, {**settings.changes, **TEN_MINUTE_GAME})


def _saved(data: Path) -> Json:
    try:
        return {"saved": [{"name": each.name, "rules": each.rules.as_json()} for each in load_saved_rules(data)]}
    except BadInputError as error:
        return {"saved": [], "problem": str(error)}


def _rules(body: Body) -> HouseRules:
    return house_rules(commands.rule_set(body), commands.changes(body))


def _name(body: Body) -> str:
    return body.text("name", limits.MAX_NAME_CHARACTERS)


def _plan(body: Body) -> ClassPlan:
    """The plan names the range that each number must lie in."""

    def number(key: str) -> int:
        return body.whole(key, -commands.LARGEST_ID, commands.LARGEST_ID)

    return plan_class(number("children"), number("minutes"), number("teams") if body.has("teams") else None)
