"""Try your dice: the owner's pictures, what was read in them, and what the owner says that they show."""

import contextlib
import itertools
import pickle
import statistics
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.camera.trial_pictures import TrialFile, TrialPicture, TrialReport
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_DICE, MAX_TRIAL_PICTURES, MAX_TRIAL_READING_SECONDS, TRIAL_KEPT_SECONDS
from glueckhaus_cam.processes import start_module
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.setup.play_lessons import PlayLessons
from glueckhaus_cam.setup.trial_verdict import CheckedPicture, TrialVerdict, verdict_on

LESSONS_A_FACE = 2  # From then on, the reader relies on them.
FULL = f"{MAX_TRIAL_PICTURES} pictures are the most. Remove some, or start again."


class DiceTrial:
    """One trial for the whole table, so that a phone and a laptop can share it. It lives in memory only.

    Any thread may call any method.
    """

    def __init__(self, data: Path, lessons: PlayLessons, clock: Callable[[], float] = time.monotonic) -> None:
        self._data, self._lessons, self._clock = data, lessons, clock
        self._lock = threading.RLock()
        self._numbers = itertools.count(time.time_ns() // 1_000_000)  # An old page's tap never meets a new picture.
        self._pictures: dict[int, CheckedPicture] = {}
        self._checked = self._taught = False
        self._changed_at = clock()

    def pictures(self) -> dict[int, CheckedPicture]:
        with self._lock:
            if self._clock() - self._changed_at > TRIAL_KEPT_SECONDS:
                self.clear()
            return dict(self._pictures)

    def picture(self, number: int) -> CheckedPicture:
        if found := self.pictures().get(number):
            return found
        raise BadInputError("That picture has been removed. Look at the page again.")

    def verdict(self) -> TrialVerdict | None:
        """None until the owner has checked the faces in every picture."""
        with self._lock:
            pictures = list(self.pictures().values())
            return verdict_on(pictures, self._taught) if pictures and self._checked else None

    def add(self, path: Path, name: str, on_progress: Progress) -> list[str]:
        """Read a photo or a video. Returns notes for the owner."""
        if len(self.pictures()) >= MAX_TRIAL_PICTURES:
            raise BadInputError(FULL)
        notes = []
        on_progress(None, f"Reading {name}…")
        with contextlib.closing(_reports(TrialFile(path, name, self._data))) as reports:
            for report in reports:
                if isinstance(report, str):
                    raise BadInputError(report)
                if isinstance(report, float):
                    on_progress(None, f"Reading {name}: {report:.0f} seconds so far…")
                    continue
                on_progress(None, f"Reading {name}…")  # After Stop or Start again, this picture is not kept.
                if len(self._pictures) >= MAX_TRIAL_PICTURES:
                    return [f"The rest of {name} was left out. {FULL}"]
                if not self._keep(report):
                    notes = [f"{name} is here already, and counts once."]
        return notes

    def correct(self, number: int, die: int, face: int | None) -> None:
        """`die` counts those that were read, then those that were missed. One more adds a missed die."""
        with self._lock:
            old = self.picture(number)
            faces = [*old.faces, *old.missed, None]
            if not 0 <= die < len(faces) or die > len(old.faces) + MAX_DICE:
                raise BadInputError("That die is no longer there. Look at the page again.")
            faces[die], read = face, len(old.faces)
            self._pictures[number] = replace(old, faces=tuple(faces[:read]), missed=tuple(filter(None, faces[read:])))
            self._changed_at = self._clock()

    def remove(self, number: int) -> None:
        with self._lock:
            self._pictures.pop(number, None)

    def mark_checked(self, newest: int) -> None:
        """`newest` is the last picture that the owner saw. Another phone may have added one since."""
        with self._lock:
            if newest != max(self.pictures(), default=None):
                raise BadInputError("The pictures have changed. Check them again.")
            self._checked, self._changed_at = True, self._clock()

    def clear(self) -> None:
        with self._lock:
            self._pictures, self._checked, self._taught, self._changed_at = {}, False, False, self._clock()

    def teach(self, on_progress: Progress) -> list[str]:
        """Each picture becomes a lesson, and leaves the trial: reading it again would prove nothing."""
        with self._lock:
            if self.verdict() is None:
                raise BadInputError("Check the faces in the pictures first.")
            pictures = self.pictures()
        refusals: Counter[str] = Counter()
        for done, (number, checked) in enumerate(pictures.items()):
            on_progress(done / len(pictures), f"Learning from picture {done + 1} of {len(pictures)}…")
            if refusal := self._teach(checked):
                refusals[refusal] += 1
            self.remove(number)
        lessons = {known.face: known.lessons for known in self._lessons.known().faces}
        short = [str(face) for face in range(1, 7) if lessons.get(face, 0) < LESSONS_A_FACE]
        self._taught = not short or refusals.total() == len(pictures)
        return [
            f"Learnt from {len(pictures) - refusals.total()} of {len(pictures)} pictures.",
            *(f"Refused ({count}): {refusal}" for refusal, count in refusals.items()),
            *[f"These faces need more lessons: {', '.join(short)}."] * bool(short),
            "Now add new pictures, to see how well the dice are read.",
        ]

    def _teach(self, checked: CheckedPicture) -> str | None:
        if not checked.true_faces:
            return "No die was named in it."
        sizes = [die.size for die, face in zip(checked.picture.reading.dice, checked.faces, strict=True) if face]
        die_px = statistics.median(sizes) if sizes else None
        return self._lessons.take(checked.true_faces, checked.picture.jpeg, die_px).refused

    def _keep(self, picture: TrialPicture) -> bool:
        with self._lock:
            if any(picture.jpeg == old.picture.jpeg for old in self.pictures().values()):
                return False
            faces = tuple(die.face for die in picture.reading.dice)
            self._pictures[next(self._numbers)] = CheckedPicture(picture, faces)
            self._checked, self._changed_at = False, self._clock()
            return True


def _reports(file: TrialFile) -> Generator[TrialReport, None, None]:
    with start_module("glueckhaus_cam.camera.trial_process", stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        deadline = threading.Timer(MAX_TRIAL_READING_SECONDS, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                with process.stdin:
                    pickle.dump(file, process.stdin)
                while True:
                    yield pickle.load(process.stdout)
            if process.wait() != 0:
                yield f"Reading {file.name} broke off. Try a smaller file."
        finally:
            deadline.cancel()
            process.kill()
