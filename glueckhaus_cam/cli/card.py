"""`card`: this table's one-page card for the volunteer, as a PDF."""

import re
from pathlib import Path

import click

from glueckhaus_cam.app.card_text import card_text
from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.cli.pdf_file import paper_option, pdf_path, save_pdf
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.card import Access, Wifi, card_pdf
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.web.address import page_address
from glueckhaus_cam.web.pin import staff_pin

DEFAULT_NAME = "glueckhaus-card.pdf"
STANDARD_OUTPUT = "-"
ADDRESS = re.compile(r"https?://[!-~]{1,100}")  # A longer one makes a QR code too fine to print.
WIFI_NAME_BYTES = range(1, 33)  # Both as the Wi-Fi standard allows.
WIFI_PASSWORD = re.compile(r"[ -~]{8,63}")


@click.command("card")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default=DEFAULT_NAME)
@paper_option
@click.option("--address", envvar="GLUECKHAUS_ADDRESS", metavar="URL", help="Of the pages. Default: this computer's.")
@click.option("--wifi", envvar="GLUECKHAUS_WIFI", metavar="NAME", help="The Wi-Fi that phones should join.")
@click.option("--wifi-password", envvar="GLUECKHAUS_WIFI_PASSWORD", metavar="TEXT", help="Its password.")
@data_option
@json_option
def command(
    file: Path, paper: str, address: str | None, wifi: str | None, wifi_password: str | None, data: Path, as_json: bool
) -> None:
    """Make the volunteer's card, as a PDF.

    It holds this table's address and staff PIN. FILE is glueckhaus-card.pdf unless you name another; - is standard
    output. On an installed Pi, the address and the Wi-Fi are filled in for you.
    """
    to_output = str(file) == STANDARD_OUTPUT
    if to_output and as_json:
        raise BadInputError("Standard output cannot take both the PDF and --json. Name a file for the PDF.")
    file = file if to_output else pdf_path(file, DEFAULT_NAME)
    address, network = _checked_address(address, data), _checked_wifi(wifi, wifi_password)
    pdf = card_pdf(card_text(), Access(address, staff_pin(data), network), paper)
    if to_output:
        click.echo(pdf, nl=False)
        return
    save_pdf(file, pdf)
    if as_json:
        print_json({"file": str(file), "paper": paper, "address": address})
    else:
        click.echo(f"Wrote {file}. It holds the staff PIN, so keep it from visitors.")


def _checked_address(address: str | None, data: Path) -> str:
    if address is None:
        web = load_settings(data).web
        return page_address(web.host, web.port)
    if not ADDRESS.fullmatch(address):
        raise BadInputError("--address is not a short web address. Give one such as http://10.42.0.1/")
    return address


def _checked_wifi(name: str | None, password: str | None) -> Wifi | None:
    if name is None and password is None:
        return None
    if not name or not name.isprintable() or len(name.encode()) not in WIFI_NAME_BYTES:
        raise BadInputError("A Wi-Fi name has 1 to 32 letters. Give the network's name with --wifi.")
    if not password or not WIFI_PASSWORD.fullmatch(password):
        raise BadInputError("A Wi-Fi password has 8 to 63 plain characters. Give it with --wifi-password.")
    return Wifi(name, password)
