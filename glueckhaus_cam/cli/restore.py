"""`restore`: put a backup in place."""

from pathlib import Path

import click

from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.recovery import own_setup
from glueckhaus_cam.logbook.recovery.restore import restore


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@json_option
def command(file: Path, data: Path, as_json: bool) -> None:
    """Put a backup's files back in the data folder.

    What they replace is kept. A table that has a PIN keeps it, and the settings of its own network and devices. Stop
    the table first.
    """
    with data_lock(data):
        has_own = own_setup.has_own_setup(data)
        kept = restore(file, data)
        rolls = Archive(data).statistics().rolls
    if has_own:
        click.echo(own_setup.KEPT, err=as_json)
    if as_json:
        print_json({"rolls": rolls, "kept": kept and str(kept)})
        return
    click.echo(f"Restored {rolls:,} roll{'' if rolls == 1 else 's'} into {data}.")
    if kept:
        click.echo(f"What was there before is kept in {kept}. Delete that folder once you no longer need it.")
