"""`watch`: throws, with no game."""

from contextlib import closing
from pathlib import Path

import click

from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.frame_loop import watch_camera
from glueckhaus_cam.camera.messages import CameraRequest, Sighting
from glueckhaus_cam.camera.recording import replay
from glueckhaus_cam.camera.recording_files import is_recording, unpacked
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.cli.options import die_px_option, json_option, print_json
from glueckhaus_cam.cli.read import lessons_option, reader_for
from glueckhaus_cam.limits import MAX_DICE
from glueckhaus_cam.vision.dice.reading import DOUBTS
from glueckhaus_cam.vision.throws.events import Throw, Unsure


@click.command("watch")
@click.argument("source")
@click.option("--dice", type=click.IntRange(1, MAX_DICE), default=2, show_default=True, help="Dice in a throw.")
@click.option("--cup", is_flag=True, help="Also count dice that are uncovered together, as from under a cup.")
@die_px_option
@lessons_option
@json_option
def command(source: str, dice: int, cup: bool, die_px: float | None, data: Path | None, as_json: bool) -> None:
    """Report throws, with no game. SOURCE is picamera, usb:N, demo, a video file or a problem report."""

    def show(seen: Sighting) -> None:
        if as_json:
            print_json(_as_json(seen.event) | {"frame": seen.frame})
        else:
            click.echo(f"frame {seen.frame}: {_in_words(seen.event)}")

    if is_recording(Path(source)):  # It brings its own dice, tray and lessons.
        with unpacked(Path(source)) as folder:
            for frame, event in replay(folder, source):
                show(Sighting(event, frame, 0, None))
        return
    parsed = Source.parse(source)
    with closing(open_camera(parsed)) as camera:
        watch_camera(
            camera, reader_for(data), CameraRequest(None, dice=dice, cup=cup, die_px=die_px), show, parsed.live
        )


def _as_json(event: Throw | Unsure) -> dict[str, object]:
    if isinstance(event, Throw):
        return {"event": "throw", "faces": event.faces, "confidence": round(event.confidence, 3)}
    return {"event": "unsure", "reason": event.reason, "guess": event.guess}


def _in_words(event: Throw | Unsure) -> str:
    if isinstance(event, Throw):
        return f"{' + '.join(map(str, event.faces))} = {sum(event.faces)}"
    return f"unsure, {DOUBTS[event.reason]}"
