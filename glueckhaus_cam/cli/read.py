"""`read`: the dice in pictures."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import click
import cv2

from glueckhaus_cam.cli.options import die_px_option, json_option, print_json
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.vision.dice.annotate import annotate
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import DOUBTS, Frame, Reading
from glueckhaus_cam.vision.image_files import load_picture, pictures_in

lessons_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use the lessons in this data folder.",
)


@click.command("read")
@click.argument("pictures", nargs=-1, required=True)
@die_px_option
@click.option("--annotate", "marked", type=click.Path(path_type=Path), metavar="DIR", help="Save marked copies here.")
@lessons_option
@json_option
def command(
    pictures: tuple[str, ...], die_px: float | None, marked: Path | None, data: Path | None, as_json: bool
) -> int:
    """Read the dice in pictures, or in folders of pictures."""
    reader, status = reader_for(data), 0
    for name, frame in frames_of(pictures):
        if isinstance(frame, BadInputError):
            status = 2
            click.echo(" ".join(str(frame).splitlines()), err=True)
            if as_json:
                print_json({"file": name, "error": str(frame), "sure": False, "reason": "unreadable", "dice": []})
            continue
        reading = reader.read(frame, die_px)
        if as_json:
            print_json(_as_json(name, reading))
        else:
            click.echo(f"{click.format_filename(name)}: {_in_words(reading)}")
        if marked:
            save_marked(annotate(frame, reading), marked, Path(name).stem)
    return status


def reader_for(data: Path | None) -> Reader:
    """A reader with the lessons of a folder. It says so if they cannot be used, and reads without them."""
    reader = Reader(data=data)
    if reader.lesson_problem:
        click.echo(f"Reading without lessons. {reader.lesson_problem}", err=True)
    return reader


def frames_of(names: tuple[str, ...]) -> Iterator[tuple[str, Frame | BadInputError]]:
    for name in names:
        try:
            if Path(name).is_dir():
                yield from frames_of(tuple(map(str, pictures_in(Path(name)))))
            else:
                yield name, load_picture(Path(name))
        except BadInputError as error:
            yield name, error
        except OSError as error:
            yield name, BadInputError(f"Cannot read {name}: {error.strerror}. Check the name and the permissions.")


def _as_json(name: str, reading: Reading) -> dict[str, object]:
    dice = [
        {"face": die.face, "x": round(die.x, 1), "y": round(die.y, 1), "confidence": round(die.confidence, 3)}
        for die in reading.dice
    ]
    return {"file": name, "sure": reading.sure, "reason": reading.reason, "dice": dice}


def _in_words(reading: Reading) -> str:
    faces = " ".join(map(str, reading.faces)) or "no dice"
    return f"unsure, {DOUBTS[reading.reason]}. Best guess: {faces}" if reading.reason else faces


def save_marked(frame: Frame, folder: Path, stem: str) -> None:
    """Under a free name, so that neither an original nor a namesake from another folder is overwritten."""
    names = itertools.chain([f"{stem}.png"], (f"{stem}-{number}.png" for number in itertools.count(2)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(folder / name for name in names if not (folder / name).exists())
        path.write_bytes(cv2.imencode(".png", frame)[1].tobytes())
    except OSError as error:
        raise BadInputError(f"Cannot write to {folder}: {error.strerror}. Give --annotate another folder.") from error
