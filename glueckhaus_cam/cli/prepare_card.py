"""`prepare-card`: make a Pi's card install or upgrade the table by itself."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.sd_card.boot_partition import check_drive, find_drive
from glueckhaus_cam.sd_card.prepare import prepare_card
from glueckhaus_cam.sd_card.status import read_status
from glueckhaus_cam.web.pin import staff_pin


@click.command("prepare-card")
@click.argument("drive", type=click.Path(path_type=Path), required=False)
@data_option
@json_option
def command(drive: Path | None, data: Path, as_json: bool) -> None:
    """Prepare a microSD card, so that the Pi installs or upgrades itself.

    First write Raspberry Pi OS Lite (64-bit) with Imager 2, and give it your home Wi-Fi. DRIVE is the card's boot
    partition, named bootfs. Left out, it is looked for.
    """
    drive = (drive or find_drive()).absolute()
    check_drive(drive)
    before = read_status(drive)
    prepared = prepare_card(drive, data.absolute(), staff_pin(data))
    for note in (f"Last time: {before.text}" if before.is_trouble else None, prepared.warning):
        if note:
            click.echo(note, err=True)
    access = prepared.access
    wifi = access.wifi if access else None
    if as_json:
        print_json(
            {
                "drive": str(drive),
                "wifi": wifi and wifi.name,
                "wifi_password": wifi and wifi.password,
                "pin": access and access.pin,
                "card": prepared.pdf and str(prepared.pdf),
            }
        )
        return
    if access and wifi:
        click.echo(f"The card at {drive} is prepared.\nWi-Fi {wifi.name}, password {wifi.password}, PIN {access.pin}.")
        click.echo(f"Print the volunteer's card: {prepared.pdf}")
    else:
        click.echo(
            f"The card at {drive} is prepared for an upgrade. Its data is kept, and your printed card stays true."
        )
    click.echo('Eject it, put it in the Pi, and switch on at home. When it has finished, it says "The table is ready."')
