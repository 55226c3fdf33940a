"""`learn`: one lesson about a table's own dice, from a picture."""

import re
from pathlib import Path

import click

from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.cli.options import data_option, die_px_option, json_option, print_json
from glueckhaus_cam.cli.read import frames_of
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_DICE
from glueckhaus_cam.vision.dice.learning import LessonResult, learn
from glueckhaus_cam.vision.dice.lesson_file import known_faces
from glueckhaus_cam.vision.dice.reader import Reader


def _checked_faces(context: click.Context, parameter: click.Parameter, value: str) -> list[int]:
    faces = re.split(r"[\s,+]+", value.strip())
    if len(faces) > MAX_DICE or not set(faces) <= set("123456"):
        raise click.BadParameter(f"give a face from 1 to 6 for each of at most {MAX_DICE} dice, such as 3,4.")
    return [int(face) for face in faces]


@click.command("learn")
@click.argument("picture", type=click.Path(dir_okay=False))
@click.option("--faces", required=True, callback=_checked_faces, metavar="3,4", help="The faces, in any order.")
@die_px_option
@data_option
@json_option
def command(picture: str, faces: list[int], die_px: float | None, data: Path, as_json: bool) -> int:
    """Teach the table its own dice from a picture."""
    [(_, frame)] = frames_of((picture,))
    if isinstance(frame, BadInputError):
        raise frame
    with data_lock(data):
        result = learn(Reader(data=data), frame, faces, die_px)
        lessons = {known.face: known.lessons for known in known_faces(data)}
    if as_json:
        taken = [{"face": die.face, "x": round(die.x, 1), "y": round(die.y, 1)} for die in result.taken]
        print_json(
            {"file": picture, "taken": taken, "refused": result.refused, "dropped": result.dropped, "lessons": lessons}
        )
    else:
        click.echo(_in_words(result, lessons))
    if result.restarted:
        click.echo("The earlier lessons were damaged, and have been set aside. Teach the dice again.", err=True)
    return 0 if result.taken else 1


def _in_words(result: LessonResult, lessons: dict[int, int]) -> str:
    if result.refused:
        return f"Nothing learnt. {result.refused}"
    lines = ["Learnt " + ", ".join(f"a {die.face} at ({die.x:.0f}, {die.y:.0f})" for die in result.taken) + "."]
    if result.dropped:
        lines.append(f"Forgot earlier lessons that contradict the rest: {', '.join(map(str, result.dropped))}.")
    if wanted := [str(face) for face in range(1, 7) if lessons.get(face, 0) < 2]:
        lines.append(f"Each face needs two lessons. Still short: {', '.join(wanted)}.")
    return "\n".join(lines)
