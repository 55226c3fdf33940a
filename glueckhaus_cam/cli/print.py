"""`print`: boards and rules for all four games, as a PDF."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.cli.pdf_file import paper_option, pdf_path, save_pdf
from glueckhaus_cam.printing.boards import PRINTED_GAMES, boards_pdf
from glueckhaus_cam.rules.house import PRESETS, house_rules
from glueckhaus_cam.settings import load_settings

DEFAULT_NAME = "glueckhaus-boards.pdf"


@click.command("print")
@click.argument("file", type=click.Path(path_type=Path), default=DEFAULT_NAME)
@paper_option
@click.option("--rules", metavar="NAME", help=f"The Glückshaus rule set: {', '.join(PRESETS)}. Default: as set.")
@click.option(
    "--game",
    "games",
    type=click.Choice(PRINTED_GAMES, case_sensitive=False),
    multiple=True,
    help="Print only this game. May be repeated.",
)
@data_option
@json_option
def command(file: Path, paper: str, rules: str | None, games: tuple[str, ...], data: Path, as_json: bool) -> None:
    """Make a PDF of the boards and rules of all four games.

    FILE is glueckhaus-boards.pdf unless you name another. The house rules in the settings apply.
    """
    file = pdf_path(file, DEFAULT_NAME)
    settings = load_settings(data).rules
    chosen = house_rules(settings.set if rules is None else rules, settings.changes)
    save_pdf(file, boards_pdf(chosen, paper, games or PRINTED_GAMES))
    if as_json:
        print_json({"file": str(file), "paper": paper, "rules": chosen.name})
    else:
        click.echo(f"Wrote {file}. Print it on {paper.capitalize()} paper at actual size, so that coins fit.")
