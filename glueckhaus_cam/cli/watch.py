"""`watch`: throws, with no game."""

import click
import cv2

from glueckhaus_cam.camera.sources import frames
from glueckhaus_cam.cli.options import die_px_option, json_option, print_json
from glueckhaus_cam.limits import MAX_DICE
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import DOUBTS
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.watcher import Watcher


@click.command("watch")
@click.argument("source")
@click.option("--dice", type=click.IntRange(1, MAX_DICE), default=2, show_default=True, help="Dice in a throw.")
@die_px_option
@json_option
def command(source: str, dice: int, die_px: float | None, as_json: bool) -> None:
    """Report throws, with no game. SOURCE is picamera, usb:N, demo or a video file."""
    cv2.setNumThreads(1)  # The pictures are so small that more threads only burn power.
    watcher = Watcher(Reader(), dice, die_px)
    for number, (frame, seconds) in enumerate(frames(source)):
        if event := watcher.see(frame, seconds):
            if as_json:
                print_json(_as_json(event) | {"frame": number})
            else:
                click.echo(f"frame {number}: {_in_words(event)}")


def _as_json(event: Throw | Unsure) -> dict[str, object]:
    if isinstance(event, Throw):
        return {"event": "throw", "faces": event.faces, "confidence": round(event.confidence, 3)}
    return {"event": "unsure", "reason": event.reason, "guess": event.guess}


def _in_words(event: Throw | Unsure) -> str:
    if isinstance(event, Throw):
        return f"{' + '.join(map(str, event.faces))} = {sum(event.faces)}"
    return f"unsure, {DOUBTS[event.reason]}"
