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
from glueckhaus_cam.vision.tray.outline import tray_mask

DICE = 2
SMALL_PX = 96  # The longer side of the small picture in which motion is looked for.
MOTION_STEP = 14  # Of 255: a change in one of its pixels that is more than noise.
REST_SECONDS = 0.6  # Longer than for a throw, since a hand that lays a die pauses.
LONG_REST_SECONDS = 2.0  # A die that looks covered for this long has no finger on it, but is seen aslant.
PATCH_PX, PATCH_DIE_PX = 18, 12  # A die with its edges, for telling whether it lay there before.
SAME_PATCH = 0.8  # Correlation, which a change of light leaves as it is.


class LessonTask:
    """Learns only from dice that have both moved since they were asked for: one that lay there may show any face."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._before: Frame | None = None

    def perform(self, task: AwaitLesson, shots: Iterable[Shot]) -> LessonOutcome | None:
        """The first lesson that is taken; failing that, the last refusal. None if no two dice moved."""
        if task.afresh:
            self._before = None
        outcome, covered = None, False
        for frame, before, long_rest in self._rests(task, shots):
            if long_rest and not covered:
                continue
            seen = sorted(self._reader.candidates(frame, task.die_px), key=lambda die: -die.presence)
            covered = not long_rest and any(die.doubt is Reason.COCKED for die in seen[:DICE])
            if covered:
                continue
            if len(seen) < DICE or seen[DICE - 1].presence < learning.LEAST_PRESENCE:
                outcome = LessonOutcome(learning.NOT_FOUND)
            elif not any(_lay_there(die, frame, before) for die in seen[:DICE]):
                outcome = take_lesson(self._reader, frame, [task.face] * DICE, task.die_px, seen=seen)
                if not outcome.refused:
                    break
        return outcome

    def _rests(self, task: AwaitLesson, shots: Iterable[Shot]) -> Iterator[tuple[Frame, Frame, bool]]:
        """The tray now and as it was asked for, once it has changed and rested, and again after a long rest."""
        mask = anchor = None
        moved_at, due = 0.0, [REST_SECONDS, LONG_REST_SECONDS]
        for whole, now in shots:
            mask = tray_mask(whole, task.tray) if mask is None else mask
            frame = jpeg.cut_out(whole, mask)
            if self._before is None:
                self._before = frame.copy()
            small = _small(frame)
            if anchor is None or _differ(small, anchor):
                anchor, moved_at = small, now
                due = [REST_SECONDS, LONG_REST_SECONDS] if _differ(small, _small(self._before)) else []
            elif due and now - moved_at >= due[0]:
                yield frame, self._before, due.pop(0) == LONG_REST_SECONDS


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


def _small(frame: Frame) -> Frame:
    scale = SMALL_PX / max(frame.shape[:2])
    return cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _differ(one: Frame, other: Frame) -> bool:
    return bool(cv2.absdiff(one, other).max() > MOTION_STEP)
