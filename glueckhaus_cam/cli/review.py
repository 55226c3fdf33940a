"""`review`: the log's pages in a browser, with no table."""

import itertools
import signal
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
from click.core import ParameterSource

from glueckhaus_cam.app.lock import LOCK_NAME, FolderInUseError, data_lock
from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Logbook, open_archive
from glueckhaus_cam.logbook.recovery.restore import restore, was_restored
from glueckhaus_cam.web.app import create_review_app
from glueckhaus_cam.web.server import Server

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8090  # Apart from the table's own, which may run on the same computer.


@click.command("review")
@click.argument("backup", type=click.Path(exists=True, path_type=Path), required=False)
@data_option
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port of the pages.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@json_option
def command(backup: Path | None, data: Path, port: int | None, no_browser: bool, as_json: bool) -> None:
    """Open a backup or a data folder in the browser, to check and export its log.

    A BACKUP is unpacked into a folder beside it, or into --data, and is itself never changed. Only this computer can
    reach the pages.
    """
    data_given = click.get_current_context().get_parameter_source("data") is not ParameterSource.DEFAULT
    if backup and backup.is_dir():
        if data_given:
            raise BadInputError(f"{backup} is a folder, and so is --data. Give only one of the two.")
        data = backup
    elif backup:
        data = _unpacked(backup, data if data_given else None)
    app, path = create_review_app(_opened(data))
    with Server(app, LOOPBACK, USUAL_PORT if port is None else port, or_next=port is None) as server:
        address = server.address + path
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if as_json:
                print_json({"event": "pages", "address": address, "port": server.port, "data": str(data)})
            else:
                click.echo(f"The log is at {address}\nYour marks are kept in {data}. Press Ctrl+C to stop.")
            if not no_browser:
                webbrowser.open(address)
            while True:
                time.sleep(3600)


def _unpacked(backup: Path, data: Path | None) -> Path:
    """The folder that holds this backup, with the marks of any earlier review. No other log is touched."""
    endings = itertools.chain(["-review"], (f"-review-{number}" for number in itertools.count(2)))
    for folder in [data] if data else (backup.with_name(backup.stem + ending) for ending in endings):
        if not Archive(folder).exists():
            _restore(backup, folder)
            return folder
        if was_restored(backup, folder):
            return folder
    raise BadInputError(f"{data} holds another log, which was left as it is. Give an empty folder with --data.")


def _restore(backup: Path, folder: Path) -> None:
    is_new = not folder.exists()
    try:
        with data_lock(folder):
            restore(backup, folder)
    except BadInputError:
        if is_new:
            with suppress(OSError):
                (folder / LOCK_NAME).unlink()
                folder.rmdir()
        raise


def _opened(data: Path) -> Archive:
    archive = open_archive(data)
    if not archive.exists():
        raise BadInputError(f"There is no log in {data}. Name a backup, or the table's folder with --data.")
    with suppress(FolderInUseError), data_lock(data), Logbook(data) as logbook:  # It upgrades or repairs the log.
        for warning in logbook.warnings():
            click.echo(warning, err=True)
    return archive
