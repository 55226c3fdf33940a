"""Flags and output that several commands share."""

import json
import os
from pathlib import Path

import click
import platformdirs


def default_data_folder() -> Path:
    state = os.environ.get("STATE_DIRECTORY")
    return Path(state.split(os.pathsep)[0]) if state else platformdirs.user_data_path("glueckhaus-cam", False)


data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=default_data_folder,
    metavar="DIR",
    help="The folder for settings, calibration, log and pictures.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def print_json(line: object) -> None:
    click.echo(json.dumps(line))
