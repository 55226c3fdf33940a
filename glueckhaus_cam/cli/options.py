"""Flags and output that several commands share."""

import json
import os
from pathlib import Path

import click
import platformdirs

from glueckhaus_cam.limits import MAX_DIE_PX, MIN_DIE_PX


def default_data_folder() -> Path:
    state = os.environ.get("STATE_DIRECTORY")
    return Path(state.split(os.pathsep)[0]) if state else platformdirs.user_data_path("glueckhaus-cam", False)


def _checked_die_px(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not MIN_DIE_PX <= value <= MAX_DIE_PX:  # Unlike click's own range, this refuses "nan".
        raise click.BadParameter(f"give a number from {MIN_DIE_PX} to {MAX_DIE_PX}, or leave it out.")
    return value


data_option = click.option(
    "--data",
    type=click.Path(path_type=Path, readable=False),  # click's own check does not see the rights that sudo lends.
    default=default_data_folder,
    metavar="DIR",
    help="The folder for settings, calibration, log and pictures.",
)
die_px_option = click.option(
    "--die-px",
    type=float,
    callback=_checked_die_px,
    metavar="N",
    help="The rough side of a die, in pixels. Without it, the size is found.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def print_json(line: object) -> None:
    click.echo(json.dumps(line))
