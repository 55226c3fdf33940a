"""`backup`: save the whole data folder as one file."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.logbook import open_archive


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path), default=".")
@data_option
@json_option
def command(file: Path, data: Path, as_json: bool) -> None:
    """Save the data folder as one zip file.

    It holds the log, pictures, settings and calibration. The table may play on. If FILE is a folder, or left out, the
    file is named by the date.
    """
    archive = open_archive(data)
    repaired: list[int] = []
    try:
        if file.is_dir():
            file /= f"glueckhaus-backup-{archive.today()}.zip"
        if file.exists():
            raise BadInputError(f"{file} exists already, and was left as it is. Give the backup another name.")
        write_safely(file, archive.backup(on_repair=repaired.append), private=True)
    except OSError as error:
        raise BadInputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from error
    for rolls in repaired:
        click.echo(f"The log is damaged. The backup holds a repaired copy, with {rolls:,} rolls.", err=True)
    size = file.stat().st_size
    if as_json:
        print_json({"file": str(file), "bytes": size})
    else:
        click.echo(f"Saved {file} ({size / 1e6:,.1f} MB). It holds the staff PIN and the players' names.")
