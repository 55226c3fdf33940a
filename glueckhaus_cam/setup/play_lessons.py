"""Lessons during play: follows the log, and has each checked roll learnt in a process of its own."""

import contextlib
import logging
import pickle
import subprocess
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from glueckhaus_cam.camera.messages import LessonOutcome, LoggedLesson
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.logbook import Archive
from glueckhaus_cam.logbook.checked_rolls import CheckedRolls
from glueckhaus_cam.processes import start_module
from glueckhaus_cam.setup.lesson_record import MOST_NOTES, LessonRecord, load_record, save_record
from glueckhaus_cam.vision.dice import lesson_file
from glueckhaus_cam.vision.dice.lesson_file import CLUTTER, KnownFace
from glueckhaus_cam.vision.tray.calibration import Calibration

LOOK_SECONDS = 3.0  # Between looks at the log.
TURN_SECONDS = 0.1
LESSON_SECONDS = 120.0  # Far longer than a busy Pi should need.
MOST_WAITING = 36  # Older ones are passed over: the reader keeps twelve examples of a face.
FAILED = LessonOutcome("Learning broke off. If this goes on, choose Report a problem on the first page.")


@dataclass(frozen=True)
class KnownLessons:
    """What the file of lessons held when it was last read."""

    stamp: tuple[int, ...]
    faces: tuple[KnownFace, ...] = ()
    rolls: tuple[tuple[int, Counter[int]], ...] = ()  # Each logged roll that it has examples of, with their faces.
    problem: str | None = None


class PlayLessons:
    """Keeps the lessons in step with the log: an answer, correction or mark adds one, and its undoing removes it.

    The table never waits for it. Any thread may call any method.
    """

    def __init__(self, data: Path, calibration: Callable[[], Calibration | None], in_setup: Callable[[], bool]) -> None:
        self._data, self._calibration, self._in_setup = data, calibration, in_setup
        self._archive = Archive(data)
        self._record = load_record(data)
        self._known = KnownLessons(stamp=())
        self._writing = threading.Lock()
        self._forgetting = threading.Event()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return self._record.notes

    def known(self) -> KnownLessons:
        if (stamp := lesson_file.file_stamp(self._data)) != self._known.stamp:
            self._known = _read_lessons(self._data, stamp)
        return self._known

    def start(self, on_problem: Callable[[str | None], None], on_note: Callable[[str], None]) -> None:
        self._thread = threading.Thread(target=self._follow, args=(on_problem, on_note), name="lessons", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join(LOOK_SECONDS)

    def forget(self) -> None:
        """Also those that wait in the log."""
        if self._in_setup():
            raise BadInputError("Setup is running. Stop it first, or wait until it ends.")
        self._forgetting.set()
        with self._writing:
            self._forgetting.clear()
            self._store(LessonRecord(self._archive.checked_rolls().faces))
            try:
                lesson_file.forget_lessons(self._data)
            except OSError as error:
                raise BadInputError(f"Cannot delete the lessons: {error.strerror}. Check the permissions.") from error

    def take(self, faces: tuple[int, ...], jpeg: bytes, die_px: float | None) -> LessonOutcome:
        """Learn from a picture that is not in the log, and wait for the outcome."""
        with self._writing:
            if outcome := self._run(LoggedLesson(self._data, 0, faces, jpeg, die_px, 0)):
                return outcome
        raise BadInputError("Setup is running, or the lessons are being deleted. Teach again when that has ended.")

    def dismiss_notes(self) -> None:
        """It does not wait for a lesson under way, so it is stored only with the next change."""
        self._record = LessonRecord(self._record.rolls)
        if self._writing.acquire(blocking=False):
            self._store(self._record)
            self._writing.release()

    def step(self) -> list[str] | None:
        """Take the oldest lesson that waits. Returns what staff should know of it, or None if none was taken up."""
        with self._writing:
            if self._must_yield():
                return None
            checked = self._archive.checked_rolls()
            self._take_back(checked)
            waiting = [roll for roll, faces in checked.faces.items() if self._record.rolls.get(roll) != faces]
            now, *later = waiting[-MOST_WAITING:] or [0]
            jpeg = self._archive.jpeg(checked.pictures.get(now))
            outcome = self._learn(now, checked.faces[now], jpeg) if jpeg else LessonOutcome()
            if outcome is None:
                return None
            notes = [*outcome.notes]
            if outcome.refused:
                faces = " and ".join(map(str, checked.faces[now]))
                notes.append(f"Nothing was learnt from roll {now} ({faces}). {outcome.refused}")
            rolls = {roll: faces for roll, faces in checked.faces.items() if roll not in later}
            if (record := LessonRecord(rolls, (*notes, *self.notes)[:MOST_NOTES])) != self._record:
                self._store(record)
            return notes if now else None

    def _follow(self, on_problem: Callable[[str | None], None], on_note: Callable[[str], None]) -> None:
        problem, notes = None, None
        while not self._closed.wait(LOOK_SECONDS if notes is None else 0):
            notes = None
            if self.known().problem != problem:
                on_problem(problem := self.known().problem)
            try:
                notes = self.step()
            except (GlueckhausError, OSError) as error:  # A failing log or a full disk, which the table announces.
                logging.getLogger(__name__).debug("No lesson now: %s", error)
            for note in notes or ():
                on_note(note)

    def _take_back(self, checked: CheckedRolls) -> None:
        """Remove the examples of rolls that were undone, or whose faces or mark have changed."""
        known = [(roll, faces) for roll, faces in self.known().rolls if roll in checked.among]
        if void := {roll for roll, faces in known if not faces <= Counter(checked.faces.get(roll, ()))}:
            kept = [example for example in lesson_file.load_examples(self._data) if example.roll not in void]
            lesson_file.save_examples(self._data, kept)

    def _learn(self, roll: int, faces: tuple[int, ...], jpeg: bytes) -> LessonOutcome | None:
        calibration = self._calibration()
        tray = calibration.tray if calibration and calibration.tray else ((0.0, 0.0),)
        tray_px = max(max(values) - min(values) for values in zip(*tray, strict=True))
        die_px = calibration.die_px if calibration else None
        return self._run(LoggedLesson(self._data, roll, faces, jpeg, die_px, tray_px))

    def _run(self, lesson: LoggedLesson) -> LessonOutcome | None:
        """None if it had to give way. The file is replaced whole, so the process may be killed at any moment."""
        request: bytes | None = pickle.dumps(lesson)
        deadline = time.monotonic() + LESSON_SECONDS
        with start_module("glueckhaus_cam.camera.lesson_process", stderr=subprocess.DEVNULL) as process:
            while not self._must_yield() and time.monotonic() < deadline:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    answer, _ = process.communicate(request, TURN_SECONDS)
                    return pickle.loads(answer) if process.returncode == 0 else FAILED
                request = None
            process.kill()
        return FAILED if time.monotonic() >= deadline else None

    def _must_yield(self) -> bool:
        """Only one may change the lessons at a time, and setup's come first."""
        return self._closed.is_set() or self._forgetting.is_set() or self._in_setup()

    def _store(self, record: LessonRecord) -> None:
        self._record = record
        with contextlib.suppress(OSError):  # On a full disk it holds until the table restarts.
            save_record(self._data, record)


def _read_lessons(data: Path, stamp: tuple[int, ...]) -> KnownLessons:
    rolls: defaultdict[int, Counter[int]] = defaultdict(Counter)
    try:
        faces = [KnownFace(known.face, known.lessons, known.picture.copy()) for known in lesson_file.known_faces(data)]
        for example in lesson_file.load_examples(data):
            if example.roll and example.face != CLUTTER:
                rolls[example.roll][example.face] += 1
    except BadInputError as error:
        return KnownLessons(stamp, problem=f"The dice are read without their lessons. {error}")
    return KnownLessons(stamp, tuple(faces), tuple(rolls.items()))
