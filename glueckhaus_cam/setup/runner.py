"""Runs setup on a thread of its own, for the terminal, the staff pages or a held button."""

import dataclasses
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.setup.board_steps import BoardSteps
from glueckhaus_cam.setup.camera_steps import CameraSteps
from glueckhaus_cam.setup.device_steps import check_buttons, check_lights, check_speaker
from glueckhaus_cam.setup.dialogue import Dialogue, OnSay, SetupState, Status, StoppedError
from glueckhaus_cam.setup.parts import FORGET_BOARD, Part, parts_of
from glueckhaus_cam.setup.play_lessons import PlayLessons
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.tray.calibration import Calibration, save_calibration
from glueckhaus_cam.vision.tray.region import Corners

CLOSE_SECONDS = 2.0
NOT_SET_UP = "The tray is not set up yet, so dice count anywhere in view."

Work = Callable[[CameraSupervisor], Calibration | None]


class Endings(NamedTuple):
    failed: SetupLine
    stopped: SetupLine


SETUP_ENDINGS = Endings(SetupLine.FAILED, SetupLine.STOPPED)
LESSON_ENDINGS = Endings(SetupLine.LESSONS_OVER, SetupLine.LESSONS_OVER)  # What was learnt until then is kept.


class SetupRunner:
    """Runs the steps of setup, and saves the calibration once all have passed. Any thread may call any method."""

    def __init__(
        self,
        camera: CameraSupervisor | None,
        data: Path,
        devices: Devices,
        on_change: Callable[[SetupState], None] = lambda state: None,
        on_say: OnSay = lambda phrases: None,
    ) -> None:
        self._camera = camera
        self._data = data
        self._devices = devices
        self._on_change, self._on_say = on_change, on_say
        self._lock = threading.Lock()
        self._dialogue = Dialogue(devices.speaker, on_change, steps=())
        self._thread: threading.Thread | None = None
        self.play_lessons = PlayLessons(data, lambda: camera.calibration if camera else None, lambda: self.running)

    @property
    def camera(self) -> CameraSupervisor | None:
        return self._camera

    @property
    def running(self) -> bool:
        return self._dialogue.running

    @property
    def can_teach(self) -> bool:
        """Nobody can lay the dice in a film."""
        return self._camera is not None and self._camera.source.live

    def start(self, guided: bool, corners: Corners | None = None, lessons: bool = True) -> None:
        """Unless guided, nothing is asked. Corners, in pixels, take the place of finding the tray."""
        steps = [step for part in self._parts() if guided or not part.asks for step in part.steps]
        self._begin(lambda camera: self._set_up(camera, steps, guided, corners, lessons), steps, SETUP_ENDINGS)

    def redo(self, action: object) -> None:
        """One part of setup alone, as named in the state's `parts`. The others stay as they are."""
        part = next((part for part in self._parts() if isinstance(action, str) and action in part.actions), None)
        if part is None:
            raise BadInputError("That cannot be done alone now. Set up the whole table.")
        if action == FORGET_BOARD:
            self._begin(self._forget_board, part.steps, SETUP_ENDINGS)
        else:
            self._begin(lambda camera: self._set_up(camera, part.steps, guided=True), part.steps, SETUP_ENDINGS)

    def teach(self) -> None:
        """The lessons alone, however well the dice are read."""
        if not (self.can_teach and self._camera and self._camera.calibration):
            raise BadInputError("Lessons need a live camera that is set up. Set up the table first.")
        self._begin(self._teach, ["dice"], LESSON_ENDINGS)

    def _parts(self) -> list[Part]:
        if self._camera is None:
            return []
        return parts_of(self._camera.calibration, self._devices, self._camera.source.live)

    def _begin(self, work: Work, steps: Sequence[str], endings: Endings) -> None:
        if self._camera is None:
            raise BadInputError("This table runs with no camera. Choose a camera first.")
        with self._lock:
            if not self.running:
                self._dialogue = Dialogue(self._devices.speaker, self._on_change, steps, self._on_say)
                arguments = (self._camera, work, endings)
                self._thread = threading.Thread(target=self._run, args=arguments, name="setup", daemon=True)
                self._thread.start()

    def state(self) -> SetupState:
        state = self._dialogue.state() | {"parts": [dataclasses.asdict(part) for part in self._parts()]}
        is_due = self._camera is not None and self._camera.calibration is None
        return state | {"text": NOT_SET_UP} if is_due and not state["text"] and not self.running else state

    def skip(self, step: object) -> None:
        self._dialogue.skip(step)

    def answer(self, question_id: object, choice: object, corners: object = None) -> None:
        self._dialogue.answer(question_id, choice, corners)

    def cancel(self) -> None:
        self._dialogue.stop()

    def close(self) -> None:
        self.cancel()
        self.play_lessons.close()
        if self._thread:
            self._thread.join(CLOSE_SECONDS)

    def _run(self, camera: CameraSupervisor, work: Work, endings: Endings) -> None:
        dialogue = self._dialogue
        calibration, ending = None, endings.failed
        try:
            with camera.borrowed():
                calibration = work(camera)
        except StoppedError:
            ending = endings.stopped
        except DeviceError as error:
            dialogue.report([Problem("camera", str(error), SetupLine.NO_CAMERA, fatal=True)])
        except BadInputError as error:
            dialogue.report([Problem("input", str(error), fatal=True)])
        finally:  # Whatever happened, the table must learn that setup is over.
            ending = SetupLine.DONE if calibration else ending
            dialogue.say(*(each.phrase for each in dialogue.problems if each.fatal and each.phrase), ending)
            dialogue.finish(ending.value, calibration is not None, calibration.die_px if calibration else None)

    def _teach(self, camera: CameraSupervisor) -> Calibration | None:
        learnt = CameraSteps(camera, self._dialogue, self._data, guided=False).teach()
        return camera.calibration if learnt else None

    def _set_up(
        self,
        camera: CameraSupervisor,
        steps: Sequence[str],
        guided: bool,
        corners: Corners | None = None,
        lessons: bool = True,
    ) -> Calibration | None:
        """Each step changes only its own part of the calibration, and nothing is saved before the last has ended."""
        dialogue, devices = self._dialogue, self._devices
        old = calibration = camera.calibration
        if "tray" in steps:
            calibration = CameraSteps(camera, dialogue, self._data, guided).run(corners, lessons and self.can_teach)
        if calibration is None:
            return None
        lights, board = (old.lights, old.board) if old else ({}, None)
        if "lights" in steps:
            with dialogue.optional():
                lights = check_lights(devices, dialogue, lights, guided)
        for step, check in (("buttons", check_buttons), ("speaker", check_speaker)):
            if step in steps:
                with dialogue.optional():
                    check(devices, dialogue)
        dialogue.report_devices(Problem(part, text) for part, text in devices.problems().items())
        calibration = dataclasses.replace(calibration, lights=lights, board=board)
        if "board" in steps:
            board_steps = BoardSteps(camera, devices.lights, dialogue, calibration, guided)
            with dialogue.optional():
                board = board_steps.run() if "tray" in steps else board_steps.learn()
            if "tray" not in steps and board is calibration.board:
                return None
        return self._save(camera, dataclasses.replace(calibration, board=board))

    def _forget_board(self, camera: CameraSupervisor) -> Calibration | None:
        calibration = camera.calibration
        text = "Stop watching the coins? To watch them again, the board must be learnt again."
        self._dialogue.step("board", text)
        if self._dialogue.ask(text, {"no": "No, go on watching", "yes": "Yes, stop watching"}).choice == "no":
            raise StoppedError
        self._dialogue.judge(Status.SKIPPED)
        return calibration and self._save(camera, dataclasses.replace(calibration, board=None))

    def _save(self, camera: CameraSupervisor, calibration: Calibration) -> Calibration:
        self._dialogue.rest(0.0)  # The last chance to cancel.
        save_calibration(self._data, calibration)
        camera.use(calibration)
        self._devices.lights.set_map(calibration.lights)
        return calibration
