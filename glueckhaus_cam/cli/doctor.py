"""`doctor`: check each part, and name the cure."""

from pathlib import Path

import click

from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.doctor.checks import CHECKS, Finding, Verdict, run

COLOURS = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAILED: "red", Verdict.SKIPPED: None}


@click.command("doctor")
@click.option("--simulate", is_flag=True, help="Use mock pins and no sound card.")
@click.option("--skip", type=click.Choice([c.name for c in CHECKS]), multiple=True, help="Leave out this check.")
@data_option
@json_option
@click.pass_context
def command(context: click.Context, simulate: bool, skip: tuple[str, ...], data: Path, as_json: bool) -> None:
    """Check each part of the table, and name the cure.

    Plays one chime, and changes no file. Exits with 1 if a check fails.
    """
    failed = []
    for check in (check for check in CHECKS if check.name not in skip):
        finding = run(check, data, simulate=simulate)
        (_print_line if as_json else _show)(check.name, finding)
        if finding.verdict is Verdict.FAILED:
            failed.append(check.name)
    if not as_json:
        click.echo(f"\nTo mend: {', '.join(failed)}." if failed else "\nThe table can play.")
    context.exit(1 if failed else 0)


def _print_line(name: str, finding: Finding) -> None:
    verdict, text = finding
    print_json({"check": name, "ok": verdict is not Verdict.FAILED, "status": verdict, "message": text})


def _show(name: str, finding: Finding) -> None:
    click.echo(f"{click.style(f'{finding.verdict:<8}', fg=COLOURS[finding.verdict])} {name:<12} {finding.text}")
