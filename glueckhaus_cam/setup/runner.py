"""Runs setup on a thread of its own, for the terminal, the staff pages or a held button."""

import dataclasses
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.setup.board_steps import BoardSteps
from glueckhaus_cam.setup.camera_steps import CameraSteps
from glueckhaus_cam.setup.device_steps import check_devices
from glueckhaus_cam.setup.dialogue import Dialogue, SetupState, StoppedError
from glueckhaus_cam.setup.play_lessons import PlayLessons
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import Phrase
from glueckhaus_cam.vision.tray.calibration import Calibration, save_calibration
from glueckhaus_cam.vision.tray.region import Corners

CLOSE_SECONDS = 2.0
NOT_SET_UP = "The tray is not set up yet, so dice count anywhere in view."

Work = Callable[[CameraSupervisor], Calibration | None]


class Endings(NamedTuple):
    failed: Phrase
    stopped: Phrase


SETUP_ENDINGS = Endings(Phrase.FAILED, Phrase.STOPPED)
LESSON_ENDINGS = Endings(Phrase.LESSONS_OVER, Phrase.LESSONS_OVER)  # What was learnt until then is kept.


class SetupRunner:
    """Runs the steps of setup, and saves the calibration once all have passed. Any thread may call any method."""

    def __init__(
        self, camera: CameraSupervisor | None, data: Path, devices: Devices, on_change: Callable[[SetupState], None]
    ) -> None:
        self._camera = camera
        self._data = data
        self._devices = devices
        self._on_change = on_change
        self._lock = threading.Lock()
        self._dialogue = Dialogue(devices.speaker, on_change, running=False)
        self._thread: threading.Thread | None = None
        self.play_lessons = PlayLessons(data, lambda: camera.calibration if camera else None, lambda: self.running)

    @property
    def running(self) -> bool:
        return self._dialogue.running

    @property
    def can_teach(self) -> bool:
        """Nobody can lay the dice in a film."""
        return self._camera is not None and self._camera.source.live

    def start(self, guided: bool, corners: Corners | None = None, lessons: bool = True) -> None:
        """Unless guided, nothing is asked. Corners, in pixels, take the place of finding the tray."""
        self._begin(lambda camera: self._calibrate(camera, guided, corners, lessons and self.can_teach), SETUP_ENDINGS)

    def teach(self) -> None:
        """The lessons alone, however well the dice are read."""
        if not (self.can_teach and self._camera and self._camera.calibration):
            raise BadInputError("Lessons need a live camera that is set up. Set up the table first.")
        self._begin(self._teach, LESSON_ENDINGS)

    def _begin(self, work: Work, endings: Endings) -> None:
        if self._camera is None:
            raise BadInputError("This table runs with no camera. Choose one in the settings, and start it again.")
        with self._lock:
            if not self.running:
                self._dialogue = Dialogue(self._devices.speaker, self._on_change)
                arguments = (self._camera, work, endings)
                self._thread = threading.Thread(target=self._run, args=arguments, name="setup", daemon=True)
                self._thread.start()

    def state(self) -> SetupState:
        state = self._dialogue.state()
        is_due = self._camera is not None and self._camera.calibration is None
        return state | {"text": NOT_SET_UP} if is_due and not state["text"] and not self.running else state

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
            dialogue.report([Problem("camera", str(error), Phrase.NO_CAMERA, fatal=True)])
        except BadInputError as error:
            dialogue.report([Problem("input", str(error), fatal=True)])
        finally:  # Whatever happened, the table must learn that setup is over.
            ending = Phrase.DONE if calibration else ending
            dialogue.say(*(each.phrase for each in dialogue.problems if each.fatal and each.phrase), ending)
            dialogue.finish(ending.value, calibration.die_px if calibration else None)

    def _teach(self, camera: CameraSupervisor) -> Calibration | None:
        learnt = CameraSteps(camera, self._dialogue, self._data, guided=False).teach()
        return camera.calibration if learnt else None

    def _calibrate(
        self, camera: CameraSupervisor, guided: bool, corners: Corners | None, lessons: bool
    ) -> Calibration | None:
        calibration = CameraSteps(camera, self._dialogue, self._data, guided).run(corners, lessons)
        if calibration is None:
            return None
        leds = camera.calibration.lights if camera.calibration else {}
        calibration = dataclasses.replace(
            calibration, lights=check_devices(self._devices, self._dialogue, leds, guided)
        )
        if camera.source.live:  # A film does not answer to the lights.
            board = BoardSteps(camera, self._devices.lights, self._dialogue, calibration, guided).run()
            calibration = dataclasses.replace(calibration, board=board)
        self._dialogue.rest(0.0)  # The last chance to cancel.
        save_calibration(self._data, calibration)
        camera.use(calibration)
        self._devices.lights.set_map(calibration.lights)
        return calibration
