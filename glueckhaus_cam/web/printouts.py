"""The page that prints the card, the signs and the lesson plan, and the boards that anyone may print."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, render_template, request

from glueckhaus_cam.printing.access import Access, Wifi
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.rules.house import HouseRules, house_rules
from glueckhaus_cam.settings import last_good_settings
from glueckhaus_cam.speech.wording import Wording, load_wording
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.address import is_loopback, page_address, served_host
from glueckhaus_cam.web.pin import staff_pin

if TYPE_CHECKING:
    from glueckhaus_cam.printing.printouts import Printouts

KEPT_BOARDS = 10  # Each rule set on each paper, so that a crowd of visitors costs no time.


def printouts_blueprint(table: Table, data: Path) -> Blueprint:
    pages = Blueprint("printouts", __name__)

    def printouts(paper: str, rules: HouseRules) -> "Printouts":
        from glueckhaus_cam.printing.printouts import Printouts  # ReportLab takes memory that most days never need.

        return Printouts(data, paper, rules, table.settings)

    @lru_cache(maxsize=KEPT_BOARDS)
    def boards_pdf(paper: str, rules: HouseRules, _wording: Wording) -> bytes:
        return printouts(paper, rules).boards()

    @pages.get("/games/boards.pdf")
    def boards() -> Response:
        name, settings = request.args.get("rules"), table.settings
        rules = house_rules(name, settings.rules.changes) if name else table.state.game.rules
        return _pdf("boards", boards_pdf(_paper(), rules, load_wording(data, settings.voice.language)))

    @pages.get("/staff/print")
    def page() -> str:
        shut = is_loopback(served_host(last_good_settings(data).web))
        return render_template("print.html", papers=PAPERS, group=table.settings.group, phones_shut_out=shut)

    @pages.get("/staff/print/<name>.pdf")
    def printout(name: str) -> Response:
        made = printouts(_paper(), table.state.game.rules)
        port = int(request.environ["SERVER_PORT"])
        address = os.environ.get("GLUECKHAUS_ADDRESS") or page_address(table.settings.web.host, port)
        makers: dict[str, Callable[[], bytes]] = {
            "card": lambda: made.card(Access(address, staff_pin(data), _hotspot())),
            "sign": made.sign,
            "games-sign": lambda: made.games_sign(address, _hotspot()),
            "lesson-plan": made.lesson_plan,
        }
        if name not in makers:
            abort(404, f"There is no such printout. Choose one of: {', '.join(makers)}.")
        return _pdf(name, makers[name]())

    return pages


def _paper() -> str:
    return request.args.get("paper", "a4")


def _hotspot() -> Wifi | None:
    """The installer gives a Pi's service these."""
    name, password = os.environ.get("GLUECKHAUS_WIFI"), os.environ.get("GLUECKHAUS_WIFI_PASSWORD")
    return Wifi(name, password) if name and password else None


def _pdf(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'inline; filename="glueckhaus-{name}.pdf"'}
    return Response(content, mimetype="application/pdf", headers=headers)
