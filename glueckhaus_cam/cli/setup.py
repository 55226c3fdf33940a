"""`setup`: calibrate the table from a terminal."""

import math
import queue
import re
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import click

from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.camera.source import CHOICES, Source
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.cli.options import data_option, json_option, print_json
from glueckhaus_cam.devices.devices import open_devices
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook.recovery.restore import finish_restore
from glueckhaus_cam.settings import prepare_settings
from glueckhaus_cam.setup.camera_steps import PICTURE_NAME
from glueckhaus_cam.setup.dialogue import SPEECH_SECONDS, SetupState
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.vision.tray.calibration import load_calibration
from glueckhaus_cam.vision.tray.region import Corners

CORNERS_EXAMPLE = "100,50 540,50 540,430 100,430"
BAR_CHARACTERS = 12
TABLE_IS_RUNNING = (
    "Run setup on its staff pages (/staff/camera), or stop it first; as a service: "
    "sudo systemctl stop glueckhaus-cam; sudo glueckhaus-cam setup; sudo systemctl start glueckhaus-cam"
)


@click.command("setup")
@click.option("--source", metavar="SOURCE", help=f"One of {CHOICES}. Default: the camera in the settings.")
@click.option("--corners", metavar="X,Y...", help=f'The tray in pixels, such as "{CORNERS_EXAMPLE}". Default: find it.')
@click.option("--yes", is_flag=True, help="Ask nothing, and give no lessons.")
@click.option("--simulate", is_flag=True, help="Use mock pins and no sound card.")
@data_option
@json_option
def command(source: str | None, corners: str | None, yes: bool, simulate: bool, data: Path, as_json: bool) -> None:
    """Calibrate the camera, lights, buttons and speaker.

    Put both dice in the tray first. Exits with 1 if it fails, and then keeps the last calibration.
    """
    tray = None if corners is None else _parse_corners(corners)
    with ExitStack() as stack:
        stack.enter_context(data_lock(data, cure=TABLE_IS_RUNNING))
        finish_restore(data)
        settings, settings_note = prepare_settings(data)
        calibration, calibration_note = load_calibration(data)
        camera = settings.camera
        if (source or camera.source).strip().lower() == "none":
            raise BadInputError(f"Setup needs a camera. Give --source with {CHOICES}.")
        chosen = Source.parse(source or camera.source, camera.profile, camera.mains_hertz)
        supervisor = stack.enter_context(closing(CameraSupervisor(chosen, calibration, lambda event: None, data)))
        supervisor.pause()
        supervisor.start()
        devices = stack.enter_context(open_devices(settings, simulate, data))
        for note in filter(None, (settings_note, calibration_note, *devices.notes)):
            if as_json:
                print_json({"event": "note", "text": note})
            else:
                click.echo(note)

        states: queue.SimpleQueue[SetupState] = queue.SimpleQueue()
        runner = stack.enter_context(closing(SetupRunner(supervisor, data, devices, states.put)))
        runner.start(guided=not yes, corners=tray, lessons=not yes)
        last = SetupTerminal(runner, data / PICTURE_NAME, as_json).follow(states)
        devices.speaker.wait(SPEECH_SECONDS)
    if not last["ok"]:
        raise click.exceptions.Exit(1)


class SetupTerminal:
    """Prints the progress of setup, and reads the answers to its questions from standard input."""

    def __init__(self, runner: SetupRunner, picture: Path, as_json: bool) -> None:
        self._runner = runner
        self._picture = picture
        self._as_json = as_json
        self._text = ""
        self._problems: list[SetupState] = []

    def follow(self, states: queue.SimpleQueue[SetupState]) -> SetupState:
        """Show each change and put each question, until setup ends."""
        while (state := states.get())["running"]:
            self._show(state)
            if state["question"]:
                self._ask(state["question"], state["marks"])
        self._show_end(state)
        return state

    def _show(self, state: SetupState) -> None:
        if state["text"] != self._text:
            self._text = state["text"]
            step = next(step for step in state["steps"] if step["status"] == "active")
            if self._as_json:
                print_json({"event": "step", "step": step["name"], "progress": state["progress"], "text": self._text})
            else:
                bar = ("#" * round(BAR_CHARACTERS * state["progress"])).ljust(BAR_CHARACTERS, ".")
                click.echo(f"[{bar}] {step['title']}: {self._text}")
        for problem in state["problems"]:
            if problem not in self._problems and not self._as_json and problem["name"] != "input":
                click.echo(f"{'Problem' if problem['fatal'] else 'Warning'}: {problem['text']}")
        self._problems = state["problems"]

    def _show_end(self, state: SetupState) -> None:
        for problem in state["problems"]:
            if problem["name"] == "input":
                raise BadInputError(problem["text"])
        has_picture = self._picture.exists() and all(problem["name"] != "camera" for problem in state["problems"])
        if self._as_json:
            worst_first = sorted(state["problems"], key=lambda problem: not problem["fatal"])
            problems = [problem["text"] for problem in worst_first]
            picture = str(self._picture) if has_picture else None
            print_json(
                {"event": "end", "ok": state["ok"], "die_px": state["die_px"], "problems": problems, "picture": picture}
            )
            return
        click.echo(state["text"] + (f" A die is {state['die_px']:.0f} pixels wide." if state["ok"] else ""))
        if has_picture:
            click.echo(f"What the camera sees: {self._picture}")

    def _ask(self, question: SetupState, marks: list[SetupState]) -> None:
        self._tell(question["text"])
        if question["corners"]:
            width, height = question["frame_size"]
            corners = " ".join(f"{x * width:.0f},{y * height:.0f}" for x, y in question["corners"])
            self._tell(f"  See {self._picture} ({width}×{height}). In pixels: {corners}. You may type others.")
        for tap, mark in zip(question["taps"], marks, strict=False):
            x, y = mark["x"] * question["frame_size"][0], mark["y"] * question["frame_size"][1]
            self._tell(f"  {tap}: at pixel {x:.0f},{y:.0f}" + (f", on square {mark['label']}" if mark["label"] else ""))
        choices = [
            choice["value"] + ("" if choice["label"].lower() == choice["value"] else f" ({choice['label'].lower()})")
            for choice in question["choices"]
        ]
        while True:
            self._tell(f"  {', '.join(choices)} [{question['choices'][0]['value']}]: ", end_line=False)
            line = sys.stdin.readline()
            if not line:
                raise BadInputError("Setup got no answer. Run it in a terminal, or add --yes.")
            try:
                self._answer(question, marks, line.strip().lower())
                return
            except BadInputError as error:
                self._tell(f"  {error}")

    def _answer(self, question: SetupState, marks: list[SetupState], typed: str) -> None:
        if question["corners"] and typed[:1].isdigit():
            width, height = question["frame_size"]
            points = _parse_corners(typed)
            self._runner.answer(question["id"], "corners", [(x / width, y / height) for x, y in points])
            return
        if question["taps"] and len(points := _parse_points(typed)) == 1:
            width, height = question["frame_size"]
            gaps = [math.dist(points[0], (mark["x"] * width, mark["y"] * height)) for mark in marks]
            typed = question["taps"][gaps.index(min(gaps))]
        values = [choice["value"] for choice in question["choices"]]
        begun = [value for value in values if value.startswith(typed) and not typed.isdigit()]
        self._runner.answer(question["id"], begun[0] if begun else typed)

    def _tell(self, text: str, end_line: bool = True) -> None:
        click.echo(text, nl=end_line, err=self._as_json)


def _parse_corners(text: str) -> Corners:
    if len(points := _parse_points(text)) < 4:
        raise BadInputError(f"The tray needs four corners in pixels, or more, in order around it: {CORNERS_EXAMPLE}")
    return points


def _parse_points(text: str) -> Corners:
    try:
        numbers = [float(word) for word in re.split(r"[\s,;]+", text.strip())]
        return tuple(zip(numbers[::2], numbers[1::2], strict=True))
    except ValueError:
        return ()
