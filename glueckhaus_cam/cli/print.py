"""`print`: boards and rules for all four games, as a PDF."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.printing.boards import PRINTED_GAMES, boards_pdf
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.rules.house import PRESETS, house_rules
from glueckhaus_cam.settings import load_settings

DEFAULT_NAME = "glueckhaus-boards.pdf"


@click.command("print")
@click.argument("file", type=click.Path(path_type=Path), default=DEFAULT_NAME)
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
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
    if file.is_dir():
        file /= DEFAULT_NAME
    elif file.suffix.lower() != ".pdf":  # A slip must not overwrite some other kind of file.
        raise BadInputError(f"{file} is neither a folder nor a PDF's name. Give a name that ends in .pdf.")
    settings = load_settings(data).rules
    chosen = house_rules(settings.set if rules is None else rules, settings.changes)
    pdf = boards_pdf(chosen, paper, games or PRINTED_GAMES)
    try:
        write_safely(file, pdf)
    except OSError as error:
        raise BadInputError(f"Cannot write {file}: {error.strerror}. Name a file in a folder of your own.") from error
    if as_json:
        print_json({"file": str(file), "paper": paper, "rules": chosen.name})
    else:
        click.echo(f"Wrote {file}. Print it on {paper.capitalize()} paper at actual size, so that coins fit.")
