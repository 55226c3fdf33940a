"""`card`: this table's card for the volunteer and its signs for visitors, as PDFs."""

import re
from collections.abc import Callable
from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.cli.pdf_file import paper_option, pdf_path, save_pdf
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.access import Access, Wifi
from glueckhaus_cam.printing.printouts import Printouts
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.web.address import page_address
from glueckhaus_cam.web.pin import staff_pin

NAMES = {"card": "glueckhaus-card.pdf", "sign": "glueckhaus-card-sign.pdf", "games-sign": "glueckhaus-games-sign.pdf"}
ADVICE = {
    "card": "Print it on both sides. The back holds the staff PIN, so keep it from visitors.",
    "sign": "Put it where visitors can see it.",
    "games-sign": "It lets visitors join the table's Wi-Fi, but has no PIN.",
}
STANDARD_OUTPUT = "-"
ADDRESS = re.compile(r"https?://[!-~]{1,100}")  # A longer one makes a QR code too fine to print.
WIFI_NAME_BYTES = range(1, 33)  # Both as the Wi-Fi standard allows.
WIFI_PASSWORD = re.compile(r"[ -~]{8,63}")


@click.command("card")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), required=False)
@paper_option
@click.option("--address", envvar="GLUECKHAUS_ADDRESS", metavar="URL", help="Of the pages. Default: this computer's.")
@click.option("--wifi", envvar="GLUECKHAUS_WIFI", metavar="NAME", help="The Wi-Fi that phones should join.")
@click.option("--wifi-password", envvar="GLUECKHAUS_WIFI_PASSWORD", metavar="TEXT", help="Its password.")
@click.option("--sign", is_flag=True, help="Write only the sign for visitors, to FILE.")
@click.option("--games-sign", is_flag=True, help="Write only the sign for the board games on phones, to FILE.")
@data_option
@json_option
def command(
    file: Path | None,
    paper: str,
    address: str | None,
    wifi: str | None,
    wifi_password: str | None,
    sign: bool,
    games_sign: bool,
    data: Path,
    as_json: bool,
) -> None:
    """Make the volunteer's card and a sign for visitors, as two PDFs.

    The card holds the staff PIN, and the sign does not. FILE is glueckhaus-card.pdf unless you name another, and the
    sign goes beside it, with -sign added to the name. - sends only the card to standard output. On an installed Pi,
    the address and the Wi-Fi are filled in for you.
    """
    asked = [kind for kind, wanted in (("sign", sign), ("games-sign", games_sign)) if wanted]
    to_output = str(file) == STANDARD_OUTPUT
    if len(asked) > 1:
        raise BadInputError("--sign and --games-sign each write FILE. Give one of the two.")
    if to_output and as_json:
        raise BadInputError("Standard output cannot take both the PDF and --json. Name a file for the PDF.")
    kind = asked[0] if asked else "card"
    file = Path(NAMES[kind]) if to_output else pdf_path(file or Path(NAMES[kind]), NAMES[kind])
    address, network = _checked_address(address, data), _checked_wifi(wifi, wifi_password)
    printouts = Printouts(data, paper)
    makers: dict[str, Callable[[], bytes]] = {
        "card": lambda: printouts.card(Access(address, staff_pin(data), network)),
        "sign": printouts.sign,
        "games-sign": lambda: printouts.games_sign(address, network),
    }
    if to_output:
        click.echo(makers[kind](), nl=False)
        return
    files = {kind: file} if asked else {"card": file, "sign": file.with_stem(f"{file.stem}-sign")}
    for each, pdf in [(each, makers[each]()) for each in files]:
        save_pdf(files[each], pdf, private=each == "card")
        if not as_json:
            click.echo(f"Wrote {files[each]}. {ADVICE[each]}")
    if as_json:
        print_json({"file": str(file), "sign": str(files.get("sign", file)), "paper": paper, "address": address})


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
