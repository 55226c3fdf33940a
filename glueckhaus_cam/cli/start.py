"""`start`: what the starters run. It plays, and opens the first page in a browser."""

import threading
import time
import webbrowser
from pathlib import Path

import click

from glueckhaus_cam.app.link import forget_link, stored_link
from glueckhaus_cam.app.lock import FolderInUseError, data_lock
from glueckhaus_cam.app.wiring import Plan, port_option, run_table
from glueckhaus_cam.cli.options import data_option, json_option
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings import CameraSettings, last_good_settings
from glueckhaus_cam.vision.tray.calibration import FILE_NAME as CALIBRATION_FILE

PATIENCE_SECONDS = 60  # For a table that is still starting.


@click.command("start")
@data_option
@port_option
@click.option("--simulate", is_flag=True, help="Use mock pins and no sound card.")
@json_option
def command(data: Path, port: int | None, simulate: bool, as_json: bool) -> None:
    """Start the table and open its first page in a browser, signed in. A table that runs already is only opened."""
    try:
        with data_lock(data):
            forget_link(data)  # That of a table which was killed.
        threading.Thread(target=_open_browser, args=[data], name="browser", daemon=True).start()
        click.echo("The table runs as long as this window is open. Close it to stop; the game is kept.", err=True)
        run_table(Plan(data, None, _source(data), port=port, simulate=simulate, as_json=as_json, by_starter=True))
    except FolderInUseError as error:
        click.echo("The table is running already. Opening it…", err=True)
        if not _open_browser(data):
            raise BadInputError("It shows no pages. Close its window, then start it again.") from error


def _source(data: Path) -> str | None:
    """A laptop's first camera faces its owner, so none is opened until one has been chosen or set up."""
    is_chosen = last_good_settings(data).camera.source != CameraSettings().source
    return None if is_chosen or (data / CALIBRATION_FILE).exists() else "none"


def _open_browser(data: Path) -> bool:
    """Returns whether the table gave its link in time."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (link := stored_link(data)) is None and time.monotonic() < deadline:
        time.sleep(0.1)
    if link and not webbrowser.open(link):
        click.echo(f"No browser opened. Open this address in one: {link}", err=True)
    return link is not None
