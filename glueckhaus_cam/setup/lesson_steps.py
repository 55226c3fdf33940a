"""Setup's lessons: the table says which face to lay, and learns how its own dice look."""

import time
from collections.abc import Callable
from pathlib import Path

from glueckhaus_cam.camera.messages import AwaitLesson, SetupView
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.setup.dialogue import Dialogue
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import LAY_FACE, SetupLine
from glueckhaus_cam.vision.dice.lesson_file import known_faces
from glueckhaus_cam.vision.tray.region import Corners

MOST_SECONDS = 110.0  # With the words before it and the last lesson, it stays within two minutes.
ASK_SECONDS = 10.0  # Before asking again.
NEEDED, WANTED = 2, 3  # Lessons of a face. The reader relies on two; a third is taken if there is time.
MOST_SILENT = 2  # Requests in a row on which no die moved. Then nobody is there, or nobody wants to.
MOST_REFUSED = 2  # In a row. Then that face is left out.
FACES = tuple(LAY_FACE)


class LessonSteps:
    """Asks for each face a few times. It moves on only when a request is settled, lest late dice get the next face."""

    def __init__(
        self,
        perform: Callable[[AwaitLesson], SetupView],
        dialogue: Dialogue,
        data: Path,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._perform, self._dialogue, self._data, self._clock = perform, dialogue, data, clock
        self._ends = 0.0
        self._silent = 0
        self._refusal = ""

    def run(self, tray: Corners | None, die_px: float | None) -> bool:
        """Returns whether anything was learnt. Each lesson is stored at once."""
        self._dialogue.step("dice", SetupLine.TEACH_ME.value)
        self._dialogue.say_in_full(SetupLine.TEACH_ME)
        self._ends = self._clock() + MOST_SECONDS
        known = self._known()
        taken = {}
        # If time ran out last time, the faces that were left out come first now.
        for done, face in enumerate(sorted(FACES, key=lambda face: min(known.get(face, 0), NEEDED))):
            taken[face] = self._teach(face, done, tray, die_px)
        known = self._known()
        if short := [str(face) for face in FACES if not taken[face] or known.get(face, 0) < NEEDED]:
            text = f"These faces had too few lessons: {', '.join(short)}. {self._refusal}"
            cure = "The table asks when in doubt, and learns from the answers."
            self._dialogue.report([Problem("lessons", text + cure, SetupLine.LESSONS_SHORT)])
        else:
            self._dialogue.say_in_full(SetupLine.LESSONS_DONE)
        return any(taken.values())

    def _teach(self, face: int, done: int, tray: Corners | None, die_px: float | None) -> int:
        """Returns the number of lessons taken."""
        taken = refused = 0
        words: tuple[SetupLine, ...] = (LAY_FACE[face],)
        afresh, why = True, ""
        while refused < MOST_REFUSED and self._silent < MOST_SILENT and (left := self._ends - self._clock()) > 0:
            behind = left < MOST_SECONDS * (len(FACES) - done - NEEDED / WANTED) / len(FACES)
            if afresh and taken >= (NEEDED if behind else WANTED):
                break
            shown = f"Lay both dice with {face} up, apart and in new places. (Face {done + 1} of 6, lesson {taken + 1})"
            self._dialogue.step("dice", why + shown, done=(done + taken / WANTED) / len(FACES))
            self._dialogue.say(*words)
            lesson = self._perform(AwaitLesson(tray, face, die_px, min(left, ASK_SECONDS), afresh)).lesson
            self._silent, afresh = 0 if lesson else self._silent + 1, bool(lesson and not lesson.refused)
            if lesson is None:
                words = (LAY_FACE[face], SetupLine.MOVE_DICE)
            elif lesson.refused:
                refused, self._refusal = refused + 1, f"{lesson.refused} "
                words, why = (SetupLine.NOT_LEARNT, LAY_FACE[face]), f"{SetupLine.NOT_LEARNT} {self._refusal}"
            else:
                taken, refused, words, why = taken + 1, 0, (SetupLine.MOVE_DICE,), ""
                self._dialogue.report(Problem("old-lessons", note) for note in lesson.notes)
        return taken

    def _known(self) -> dict[int, int]:
        try:
            return {known.face: known.lessons for known in known_faces(self._data)}
        except BadInputError:  # The first lesson sets a damaged file aside, and says so.
            return {}
