"""`play`: the main job."""

from pathlib import Path

import click

from glueckhaus_cam.app.wiring import Plan, no_web_option, port_option, run_table
from glueckhaus_cam.cli.options import data_option, json_option
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_COINS
from glueckhaus_cam.names import checked_names
from glueckhaus_cam.rules.house import PRESETS, house_rules
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.vision.tray.calibration import read_squares


@click.command("play")
@click.option("--source", metavar="SOURCE", help="picamera, usb:N, auto, demo, a video file, or none.")
@click.option("--rolls", metavar="FILE", help="Typed rolls, one a line, in place of a camera; - reads them as typed.")
@click.option(
    "--squares",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where the tray and board lie.",
)
@click.option("--rules", metavar="NAME", help=f"Start a game by these rules: {', '.join(PRESETS)}.")
@click.option("--players", metavar="A,B,C", help="Start a game with these players, in throwing order.")
@click.option("--coins", type=click.IntRange(1, MAX_COINS), metavar="N", help="What each player starts with.")
@data_option
@port_option
@no_web_option
@click.option("--simulate", is_flag=True, help="Use mock pins and no sound card.")
@json_option
def command(
    source: str | None,
    rolls: str | None,
    squares: Path | None,
    rules: str | None,
    players: str | None,
    coins: int | None,
    data: Path,
    port: int | None,
    no_web: bool,
    simulate: bool,
    as_json: bool,
) -> None:
    """Play Glückshaus: read the dice, speak the rulings, keep the log.

    With no --players or --rules, it resumes the open game, or starts walk-up play.
    """
    if rolls is not None and source is not None and source.strip().lower() != "none":
        raise BadInputError("--rolls takes the place of a camera. Leave out either --rolls or --source.")
    start = _game_asked_for(players, rules, coins)
    sketch = None if squares is None else read_squares(squares)
    run_table(Plan(data, start, source, rolls, sketch, port=port, no_web=no_web, simulate=simulate, as_json=as_json))


def _game_asked_for(players: str | None, rules: str | None, coins: int | None) -> StartGame | None:
    is_walk_up = rules is None or house_rules(rules).walk_up
    if players is None and (coins is not None or not is_walk_up):
        flag = "--coins" if is_walk_up else f"--rules {rules}"
        raise BadInputError(f"{flag} needs players. Name two or more, as in: --players Lions,Dragons")
    if players is None:
        return None if rules is None else StartGame(rules=rules)
    names = checked_names(players.strip().removesuffix(",").split(","))
    if len(names) == 1:
        raise BadInputError("One player cannot play alone. Name two or more, as in: --players Lions,Dragons")
    return StartGame(names, rules, {} if coins is None else {"coins": coins, "pot": 0})
