"""`restore`: put a backup in place."""

from pathlib import Path

import click

from glueckhaus_cam.cli.lock import data_lock
from glueckhaus_cam.cli.options import data_option
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.restore import restore


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def command(file: Path, data: Path) -> None:
    """Put back the log, pictures, settings and calibration from FILE, a backup. What they replace is kept."""
    with data_lock(data):
        kept = restore(file, data)
        rolls = Archive(data).statistics().rolls
    click.echo(f"Restored {rolls:,} roll{'' if rolls == 1 else 's'} into {data}.")
    if kept:
        click.echo(f"What was there before is kept in {kept}. Delete that folder once you no longer need it.")
