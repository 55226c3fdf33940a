"""`backup`: save the whole data folder as one file."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import sync_folder
from glueckhaus_cam.logbook import Archive


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path), default=".")
@data_option
def command(file: Path, data: Path) -> None:
    """Save the log, pictures, settings and calibration in FILE, a zip file. The table may play on.

    Given a folder, or nothing, it names the file by the date.
    """
    archive = Archive(data)
    if not archive.exists() and not data.is_dir():
        raise BadInputError(f"There is no data folder at {data}. Play a game first, or name the folder with --data.")
    try:
        if file.is_dir():
            file /= f"glueckhaus-backup-{archive.today()}.zip"
        if file.exists():
            raise BadInputError(f"{file} exists already, and was left as it is. Give the backup another name.")
        _write_whole(file, archive.backup())
    except OSError as error:
        raise BadInputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from error
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB). It holds the staff PIN and the players' names.")


def _write_whole(file: Path, pieces: Iterable[bytes]) -> None:
    """The file takes its name only once it is whole."""
    draft = file.with_name(f".{file.name}.draft")
    try:
        with draft.open("wb") as target:
            target.writelines(pieces)
            target.flush()
            os.fsync(target.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(file.parent)
