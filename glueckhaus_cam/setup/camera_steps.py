"""Setup's steps for the camera: the tray, the focus and light, and the dice."""

import contextlib
import math
from pathlib import Path

from glueckhaus_cam.camera.messages import AwaitDice, FindTray, Focus, SetupView, Task
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.files import write_safely
from glueckhaus_cam.limits import MAX_DIE_PX
from glueckhaus_cam.setup import problems
from glueckhaus_cam.setup.dialogue import Dialogue, StoppedError, checked_corners
from glueckhaus_cam.setup.lesson_steps import LessonSteps
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.region import Corners

PICTURE_NAME = "setup.jpg"
THROWS = 3  # Setup asks for this many, but succeeds with one.
HANDS_AWAY_SECONDS = 3.0
LYING_SECONDS = 1.5  # The time to look for dice that already lie in the tray.
THROW_SECONDS = 10.0  # Before asking again.
TRIES_FOR_FIRST = 4
TRIES_FOR_MORE = 2
MOST_MISREAD = 2  # One may be a die that moved after it was read.
FIRST_CORNERS = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))  # To drag from, when no tray was found.


class CameraSteps:
    """Gives the camera its setup tasks in turn, has a person check the results, and makes a calibration of them."""

    def __init__(self, camera: CameraSupervisor, dialogue: Dialogue, data: Path, guided: bool) -> None:
        self._camera = camera
        self._dialogue = dialogue
        self._data = data
        self._guided = guided
        self._views: list[SetupView] = []
        self._missed_throw = False

    def run(self, corners: Corners | None, lessons: bool) -> Calibration | None:
        """None after a fatal problem, which has then been reported."""
        tray = self._find_tray(corners)
        self._dialogue.step("focus", "Focusing and metering. Keep your hands away.")
        metered = self._perform(Focus(tray))
        throws, misread = self._learn_dice(tray)
        if lessons and self._lessons_help(tray, throws, misread):
            throws, misread = self._learn_dice(tray)
        if misread:
            self._dialogue.report([problems.misread(fatal=misread >= MOST_MISREAD or not throws)])
        if not throws:
            if not any(view.reading.dice for view in self._views):
                self._dialogue.report(problems.without_dice(self._views))
            return None
        self._save_picture(throws[-1])
        self._dialogue.report(problems.with_light(throws[-1]))
        self._dialogue.report(problems.with_dice(throws))
        if any(problem.fatal for problem in self._dialogue.problems):
            return None
        die_px = min(problems.die_size(throws), MAX_DIE_PX)
        return Calibration(metered.camera, metered.frame_size, die_px, tray, metered.landmarks, metered.focus)

    def teach(self) -> bool:
        """The lessons alone, in the tray as it lies now. Returns whether anything was learnt."""
        calibration = self._camera.calibration
        self._dialogue.step("dice", "Looking for the tray.")
        tray = self._perform(FindTray()).tray or calibration.tray if calibration and calibration.tray else None
        return self._lesson_steps().run(tray, calibration.die_px if calibration else None)

    def _lessons_help(self, tray: Corners | None, throws: list[SetupView], misread: int) -> bool:
        """Give lessons unless the dice are read well, or the picture is at fault. Returns whether any was taken."""
        all_sure = all(view.reading.sure and len(view.reading.dice) > 1 for view in throws)
        if throws and all_sure and not (misread or self._missed_throw):
            self._dialogue.step("dice", SetupLine.READ_WELL.value, done=0.99)
            self._dialogue.say_in_full(SetupLine.READ_WELL)
            return False
        faults = problems.with_dice(throws) if throws else problems.without_dice(self._views)
        if any(fault.fatal and fault is not problems.NO_DICE for fault in faults):
            return False
        if self._guided:
            text = "These dice are not read well yet. Teach them now? It takes two minutes at most."
            if self._dialogue.ask(text, {"teach": "Teach the dice", "skip": "Skip"}).choice == "skip":
                return False
        return self._lesson_steps().run(tray, problems.die_size(throws) if throws else None)

    def _lesson_steps(self) -> LessonSteps:
        return LessonSteps(self._perform, self._dialogue, self._data)

    def _find_tray(self, given: Corners | None) -> Corners | None:
        self._dialogue.step("tray", SetupLine.BEGIN.value)
        self._dialogue.say_in_full(SetupLine.BEGIN)
        view = self._perform(FindTray(HANDS_AWAY_SECONDS if self._camera.source.live else 0.0))
        if given:
            tray: Corners | None = _in_pixels(checked_corners(_in_fractions(given, view)), view)
        else:
            tray = self._confirm_tray(view) if self._guided else view.tray
        if tray or not view.tray:  # Whoever passed over a good outline needs no warning.
            self._dialogue.report(problems.with_tray(tray, view.cut_off))
        return tray

    def _confirm_tray(self, view: SetupView) -> Corners | None:
        self._dialogue.say(SetupLine.CHECK_TRAY)
        while True:
            if view.tray:
                text, order = "Do the corners lie on the tray's rim?", ("corners", "again", "whole")
            else:
                text = "The tray is cut off by the edge of the picture." if view.cut_off else "No tray was found."
                order = ("again", "corners", "whole")
            labels = {"corners": "Use these corners", "again": "Look again", "whole": "Use the whole picture"}
            corners = _in_fractions(view.tray, view) if view.tray else FIRST_CORNERS
            choices = {value: labels[value] for value in order}
            reply = self._dialogue.ask(text, choices, corners=corners, frame_size=view.frame_size)
            if reply.choice != "again":
                return _in_pixels(reply.corners, view) if reply.choice == "corners" and reply.corners else None
            view = self._perform(FindTray(afresh=True))

    def _learn_dice(self, tray: Corners | None) -> tuple[list[SetupView], int]:
        """The throws that were read right, and the number of those that were not."""
        throws: list[SetupView] = []
        last, misread = Reading(), 0
        while len(throws) < THROWS and misread < MOST_MISREAD:
            view = self._await_throw(tray, last, len(throws))
            if view is None:
                break
            last = view.reading
            if self._guided and not self._is_read_right(view):
                misread += 1
            else:
                throws.append(view)
        return throws, misread

    def _await_throw(self, tray: Corners | None, last: Reading, count: int) -> SetupView | None:
        if self._camera.source.live and not last.dice:  # Nobody should pick up dice that are about to be read.
            self._dialogue.step("dice", "Looking for the dice.")
            if (lying := self._perform(AwaitDice(tray, last, LYING_SECONDS))).reading.dice:
                return lying
        phrase = SetupLine.THROW_AGAIN if count else SetupLine.THROW
        self._dialogue.step("dice", f"{phrase.value} ({count + 1} of {THROWS})", done=count / THROWS)
        tries, seconds = TRIES_FOR_MORE if count else TRIES_FOR_FIRST, THROW_SECONDS
        if self._camera.source.is_file:  # Nobody can be asked again, and the first throw may come at any time.
            tries, seconds = 1, tries * seconds if count else math.inf
        for _ in range(tries):
            self._dialogue.say(phrase)
            view = self._perform(AwaitDice(tray, last, seconds))
            if view.reading.dice:
                return view
            self._missed_throw |= view.unread
            phrase = SetupLine.THROW
        return None

    def _is_read_right(self, view: SetupView) -> bool:
        self._dialogue.say(SetupLine.CHECK_READING)
        faces = " and ".join(map(str, view.reading.faces))
        return self._dialogue.ask(f"Do the dice show {faces}?", {"yes": "Yes", "no": "No"}).choice == "yes"

    def _perform(self, task: Task) -> SetupView:
        view = self._camera.perform(task, self._dialogue.stopped)
        if view is None:
            raise StoppedError
        self._views.append(view)
        self._save_picture(view)
        return view

    def _save_picture(self, view: SetupView) -> None:
        with contextlib.suppress(OSError):  # On a full disk, the calibration may still fit.
            write_safely(self._data / PICTURE_NAME, view.picture)


def _in_fractions(corners: Corners, view: SetupView) -> Corners:
    return tuple((x / view.frame_size[0], y / view.frame_size[1]) for x, y in corners)


def _in_pixels(corners: Corners, view: SetupView) -> Corners:
    return tuple((round(x * view.frame_size[0], 1), round(y * view.frame_size[1], 1)) for x, y in corners)
