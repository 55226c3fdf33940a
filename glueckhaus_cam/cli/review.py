"""`review`: the log's pages in a browser, with no table."""

import signal
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
from click.core import ParameterSource

from glueckhaus_cam.app.review_copy import folder_for_backup, folder_for_data
from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.recovery.review_folders import under_review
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

    A BACKUP is unpacked into a folder beside it, or into --data, and is itself never changed. It takes over the marks
    of the same table's backups that lie beside it. Only this computer can reach the pages.
    """
    data_given = click.get_current_context().get_parameter_source("data") is not ParameterSource.DEFAULT
    if backup and backup.is_dir():
        if data_given:
            raise BadInputError(f"{backup} is a folder, and so is --data. Give only one of the two.")
        data, backup = backup, None
    data = folder_for_backup(backup, data if data_given else None, _tell) if backup else folder_for_data(data, _tell)
    app, path = create_review_app(Archive(data))
    with (
        under_review(data),
        Server(app, LOOPBACK, USUAL_PORT if port is None else port, or_next=port is None) as server,
    ):
        address = server.address + path
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if as_json:
                print_json({"event": "pages", "address": address, "port": server.port, "data": str(data)})
            else:
                later = " A later backup takes them over if you save it beside this one." if backup else ""
                click.echo(f"The log is at {address}\nYour marks are kept in {data}.{later} Press Ctrl+C to stop.")
            if not no_browser:
                webbrowser.open(address)
            while True:
                time.sleep(3600)


def _tell(text: str) -> None:
    click.echo(text, err=True)
