"""`print`: boards and rules for all four games, or the lesson plan, as a PDF."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.cli.pdf_file import paper_option, pdf_path, save_pdf
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.boards import PRINTED_GAMES
from glueckhaus_cam.printing.printouts import Printouts
from glueckhaus_cam.rules.house import PRESETS, house_rules
from glueckhaus_cam.settings import load_settings

BOARDS_NAME, LESSON_PLAN_NAME = "glueckhaus-boards.pdf", "glueckhaus-lesson-plan.pdf"


@click.command("print")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@paper_option
@click.option("--rules", metavar="NAME", help=f"The Glückshaus rule set: {', '.join(PRESETS)}. Default: as played.")
@click.option(
    "--game",
    "games",
    type=click.Choice(PRINTED_GAMES, case_sensitive=False),
    multiple=True,
    help="Print only this game. May be repeated.",
)
@click.option("--lesson-plan", is_flag=True, help="Write the one-page lesson plan instead.")
@data_option
@json_option
def command(
    file: Path | None,
    paper: str,
    rules: str | None,
    games: tuple[str, ...],
    lesson_plan: bool,
    data: Path,
    as_json: bool,
) -> None:
    """Make a PDF of the boards and rules of all four games.

    FILE is glueckhaus-boards.pdf unless you name another. The rules are those of the table's game.
    """
    if lesson_plan and (rules or games):
        raise BadInputError("--rules and --game are for the boards. Leave them out with --lesson-plan.")
    name = LESSON_PLAN_NAME if lesson_plan else BOARDS_NAME
    file = pdf_path(file or Path(name), name)
    settings = load_settings(data)
    printouts = Printouts(data, paper, None if rules is None else house_rules(rules, settings.rules.changes), settings)
    save_pdf(file, printouts.lesson_plan() if lesson_plan else printouts.boards(games or PRINTED_GAMES))
    if as_json:
        print_json({"file": str(file), "paper": paper, "rules": printouts.rules.name})
    else:
        click.echo(f"Wrote {file}. Print it on {paper.capitalize()} paper, at actual size.")
