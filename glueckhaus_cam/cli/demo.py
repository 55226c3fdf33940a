"""`demo`: the whole table, with rendered dice and coins, and simulated devices."""

import tempfile
from pathlib import Path

import click

from glueckhaus_cam.app.wiring import Plan, no_web_option, port_option, run_table
from glueckhaus_cam.cli.options import json_option
from glueckhaus_cam.simulation.demo import CHANGES, PLAYERS, RULES, demo_calibration
from glueckhaus_cam.speech.phrases import TEAMS
from glueckhaus_cam.table.commands import StartGame

GAME = StartGame(TEAMS[:PLAYERS], RULES, CHANGES)


@click.command("demo")
@click.option("--throws", type=click.IntRange(min=1), metavar="N", help="Stop after this many throws.")
@port_option
@no_web_option
@json_option
def command(throws: int | None, port: int | None, no_web: bool, as_json: bool) -> None:
    """Play rendered throws and coins through the real readers, with no hardware.

    It has a data folder of its own, which is removed at the end.
    """
    with tempfile.TemporaryDirectory(prefix="glueckhaus-demo-", ignore_cleanup_errors=True) as data:
        plan = Plan(
            Path(data), GAME, "demo", None, demo_calibration(), throws, port, no_web, simulate=True, as_json=as_json
        )
        run_table(plan)
