"""`log`: print the rolls."""

import sys
from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option
from glueckhaus_cam.logbook import Selection, export, open_archive

FORMATS = {"table": export.table_lines, "csv": export.csv_lines, "json": export.json_lines}


@click.command("log")
@data_option
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="table",
    help="A table to read (the default), CSV for a spreadsheet, or JSON Lines.",
)
@click.option("--all", "with_all", is_flag=True, help="Add undone and ignored rolls.")
@json_option
def command(data: Path, form: str, with_all: bool, as_json: bool) -> None:
    """Print every roll that stands, in order and as corrected."""
    archive = open_archive(data)
    archive.current_event()  # A log that cannot be read is refused before any heading is printed.
    form = "json" if as_json else form
    # Bytes, so that no system changes the line ends or the encoding of a file made with `>`.
    encoding = sys.stdout.encoding if form == "table" else "utf-8"
    for line in FORMATS[form](archive.rolls(Selection(show="played" if with_all else "standing"))):
        click.echo(line.encode(encoding, errors="replace"), nl=False)
