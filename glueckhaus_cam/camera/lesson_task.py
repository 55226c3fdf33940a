"""The camera's share of a lesson: wait until both dice have been laid anew, then learn from them."""

from collections.abc import Iterable, Iterator, Sequence

import cv2

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.messages import AwaitLesson, LessonOutcome
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.vision.dice import learning
from glueckhaus_cam.vision.dice.networks import square_about
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason
from glueckhaus_cam.vision.throws.stillness import Stillness
from glueckhaus_cam.vision.tray.outline import tray_mask

DICE = 2
REST_SECONDS = 0.6  # Longer than for a throw, since a hand that lays a die pauses.
LONG_REST_SECONDS = 2.0  # After this long, no hand is to blame for a die that is missing or looks covered.
PATCH_PX, PATCH_DIE_PX = 18, 12  # A die with its edges, for telling whether it lay there before.
SAME_PATCH = 0.8  # Correlation, which a change of light leaves as it is.


class LessonTask:
    """Learns only from dice that have both moved since they were asked for: one that lay there may show any face."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._before: Frame | None = None  # The tray when the dice were asked for.
        self._stillness = Stillness()
        self._looks_due: list[float] = []  # In seconds of rest.

    def perform(self, task: AwaitLesson, shots: Iterable[Shot]) -> LessonOutcome | None:
        """The first lesson that is taken or refused. None if no two dice moved."""
        if task.afresh:
            self._before, self._stillness = None, Stillness(task.die_px)
        for frame, before, long_rest in self._rests(task, shots):
            seen = sorted(self._reader.candidates(frame, task.die_px), key=lambda die: -die.presence)
            found = len(seen) >= DICE and seen[DICE - 1].presence >= learning.LEAST_TAUGHT_PRESENCE
            if not long_rest and (not found or any(die.doubt is Reason.COCKED for die in seen[:DICE])):
                continue  # A hand may still hold them.
            self._looks_due.clear()
            if not found:
                return LessonOutcome(learning.NOT_FOUND)
            if not any(_lay_there(die, frame, before) for die in seen[:DICE]):
                return take_lesson(self._reader, frame, [task.face] * DICE, task.die_px, seen=seen)
        return None

    def _rests(self, task: AwaitLesson, shots: Iterable[Shot]) -> Iterator[tuple[Frame, Frame, bool]]:
        """The tray now and as it was asked for, once it has changed and rested, and again after a long rest."""
        mask = None
        for whole, now in shots:
            mask = tray_mask(whole, task.tray) if mask is None else mask
            frame = jpeg.cut_out(whole, mask)
            still_for = self._stillness.see(frame, now)
            if self._before is None:
                self._before = frame.copy()
                self._stillness.mark()
            if not still_for:
                self._looks_due = [REST_SECONDS, LONG_REST_SECONDS] if self._stillness.changed() else []
            elif self._looks_due and still_for >= self._looks_due[0]:
                yield frame, self._before, self._looks_due.pop(0) == LONG_REST_SECONDS


def take_lesson(
    reader: Reader,
    frame: Frame,
    faces: Sequence[int],
    die_px: float | None,
    roll: int = 0,
    seen: Sequence[Die] | None = None,
) -> LessonOutcome:
    """Learn, and put what came of it in words for staff."""
    try:
        result = learning.learn(reader, frame, faces, die_px, roll=roll, seen=seen)
    except BadInputError as error:
        return LessonOutcome(str(error))
    notes = ["The earlier lessons were damaged, and have been set aside. Teach the dice again."] * result.restarted
    if result.dropped:
        dropped = ", ".join(map(str, sorted(set(result.dropped))))
        notes.append(f"An earlier lesson ({dropped}) contradicted the rest, and was dropped.")
    return LessonOutcome(result.refused, tuple(notes))


def _lay_there(die: Die, frame: Frame, before: Frame) -> bool:
    now, then = (square_about(each, die.place, PATCH_DIE_PX / die.size, PATCH_PX) for each in (frame, before))
    return bool(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED).item() > SAME_PATCH)
