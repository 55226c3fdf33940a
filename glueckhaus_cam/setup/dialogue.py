"""How setup's steps talk with a person, who may be at a terminal, on a phone or only within earshot."""

import dataclasses
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from glueckhaus_cam.devices.speaker import Speaker
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.tray.region import MOST_CORNERS, Corners, is_region

SetupState = dict[str, Any]
OnSay = Callable[[tuple[SetupLine, ...]], object]  # So that the display can show what is said.

STEPS = {
    "tray": "Find the tray",
    "focus": "Fix the focus and meter the light",
    "dice": "Learn the dice",
    "lights": "Map the lights",
    "buttons": "Test the buttons",
    "speaker": "Test the speaker",
    "board": "Learn the board",
}
OPTIONAL_STEPS = ("lights", "buttons", "speaker", "board")  # A table plays without them, so each can be skipped.
ANSWER_SECONDS = 300.0  # With no answer by then, setup ends, so that the table can use the camera again.
SPEECH_SECONDS = 8.0  # The longest wait for one phrase to end before the next.
LEAST_TRAY_SPAN = 0.1  # Of the picture's width and height.


class StoppedError(Exception):
    """Setup was cancelled, or nobody answered."""


class Status(StrEnum):
    WAITING = "waiting"
    ACTIVE = "active"
    DONE = "done"
    TROUBLED = "troubled"  # It ran to its end, but found a problem.
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Mark:
    """A ring on the live view, around a coin or where one is missing. Its place is in fractions of the picture."""

    x: float
    y: float
    label: str = ""
    missing: bool = False


@dataclass(frozen=True)
class SetupQuestion:
    id: int
    text: str
    choices: Mapping[str, str]  # Each value with its label. The first is the usual one.
    corners: Corners | None = None  # As fractions of the picture's width and height.
    frame_size: tuple[int, int] | None = None
    taps: tuple[str, ...] = ()  # The answer that a tap on each of the marks gives.


@dataclass(frozen=True)
class Reply:
    choice: str
    corners: Corners | None


class Dialogue:
    """One run of setup. Its steps call from one thread; `state`, `answer`, `skip` and `stop` are for any."""

    _question_ids = itertools.count(1)  # Across runs, so that a late answer never fits a new question.

    def __init__(
        self,
        speaker: Speaker,
        on_change: Callable[[SetupState], None],
        steps: Iterable[str] = STEPS,
        on_say: OnSay = lambda phrases: None,
    ) -> None:
        """With no steps, it stands for a setup that has not run."""
        self.stopped = threading.Event()
        self.problems: list[Problem] = []
        self._speaker = speaker
        self._on_change, self._on_say = on_change, on_say
        self._changed = threading.Condition()
        self._statuses = dict.fromkeys(steps, Status.WAITING)
        self.running = bool(self._statuses)
        self._step: str | None = None  # The one under way.
        self._skipping = False
        self._abandoned = False  # A question went unanswered.
        self._progress = 0.0
        self._text = ""
        self._marks: tuple[Mark, ...] = ()
        self._question: SetupQuestion | None = None
        self._reply: Reply | None = None
        self._ok: bool | None = None
        self._die_px: float | None = None

    def state(self) -> SetupState:
        with self._changed:
            return {
                "running": self.running,
                "progress": round(self._progress, 2),
                "text": self._text,
                "steps": [
                    {"name": name, "title": STEPS[name], "status": Status.ACTIVE if name == self._step else status}
                    for name, status in self._statuses.items()
                ],
                "skippable": self._step if self._step in OPTIONAL_STEPS and len(self._statuses) > 1 else None,
                "marks": [dataclasses.asdict(mark) for mark in self._marks],
                "question": self._question and _question_state(self._question),
                "problems": [{"name": each.name, "text": each.text, "fatal": each.fatal} for each in self.problems],
                "ok": self._ok,
                "die_px": self._die_px,
            }

    def answer(self, question_id: object, choice: object, corners: object = None) -> None:
        """An answer to any but the open question is passed over, so a double tap does no harm."""
        with self._changed:
            question = self._question
            if question is None or question.id != question_id:
                return
            if not isinstance(choice, str) or choice not in (*question.choices, *question.taps):
                raise BadInputError(f"That is not one of the answers. Choose from: {', '.join(question.choices)}.")
            moved = checked_corners(corners) if question.corners and corners is not None else question.corners
            self._question, self._reply = None, Reply(choice, moved)
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._skipping = False
            self.stopped.set()
            self._changed.notify_all()

    def skip(self, name: object) -> None:
        """Stop this one step, if it is still under way."""
        with self._changed:
            if name == self._step and name in OPTIONAL_STEPS and not self.stopped.is_set():
                self.stop()
                self._skipping = True

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Around a step that may be skipped. Setup then goes on with the next, and so keeps what it has learnt."""
        try:
            yield
            with self._changed:
                self.rest(0.0)
                self._end_step()
        except StoppedError:
            with self._changed:
                if not (self._skipping or (self._abandoned and not self.stopped.is_set())):
                    raise
                self._skipping = False
                self.stopped.clear()
                self.judge(Status.SKIPPED)
                self._end_step()

    def step(self, name: str, text: str, done: float = 0.0, marks: Iterable[Mark] = ()) -> None:
        """Show which step is under way, and what share of it is done."""
        with self._changed:
            self.rest(0.0)
            if self._abandoned:
                raise StoppedError
            if name != self._step:
                self._end_step()
            self._step, self._text, self._marks = name, text, tuple(marks)
            self._progress = (list(self._statuses).index(name) + done) / len(self._statuses)
        self._on_change(self.state())

    def judge(self, status: Status) -> None:
        """Say how the step under way has gone. Otherwise it counts as done."""
        with self._changed:
            if self._step and self._statuses[self._step] is not Status.FAILED:
                self._statuses[self._step] = status

    def say(self, *phrases: SetupLine) -> None:
        self._speaker.say(phrases)
        self._on_say(phrases)

    def say_in_full(self, *phrases: SetupLine) -> None:
        self.say(*phrases)
        self._speaker.wait(SPEECH_SECONDS * len(phrases))

    def rest(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise StoppedError

    def report(self, problems: Iterable[Problem]) -> None:
        """Show each problem once. Warnings are spoken now, and failures at the end."""
        for problem in problems:
            if problem not in self.problems:
                with self._changed:
                    self.problems = [*(old for old in self.problems if old.name != problem.name), problem]
                    self.judge(Status.FAILED if problem.fatal else Status.TROUBLED)
                self._on_change(self.state())
                if problem.phrase and not problem.fatal:
                    self.say_in_full(problem.phrase)

    def report_devices(self, problems: Iterable[Problem]) -> None:
        """What the devices themselves find wrong. It counts against the step of the same name alone."""
        with self._changed:
            self._end_step()
            for problem in problems:
                if problem.name in self._statuses:
                    self._statuses[problem.name] = Status.FAILED
                self.problems = [*(old for old in self.problems if old.name != problem.name), problem]

    def ask(self, text: str, choices: Mapping[str, str], **about: Any) -> Reply:
        with self._changed:
            self._question = SetupQuestion(next(self._question_ids), text, choices, **about)
            self._reply = None
        self._on_change(self.state())
        with self._changed:
            self._changed.wait_for(lambda: self._reply or self.stopped.is_set(), ANSWER_SECONDS)
            reply, self._question = self._reply, None
        if reply is None:
            self._abandoned |= not self.stopped.is_set()
            raise StoppedError
        return reply

    def finish(self, text: str, ok: bool, die_px: float | None) -> None:
        with self._changed:
            if not ok:
                self.judge(Status.FAILED if self.problems and not self.stopped.is_set() else Status.SKIPPED)
            self._end_step()
            self._statuses |= {name: Status.SKIPPED for name, old in self._statuses.items() if old is Status.WAITING}
            self.running, self._text, self._ok, self._die_px = False, text, ok, die_px
            self._progress = 1.0 if ok else self._progress
        self._on_change(self.state())

    def _end_step(self) -> None:
        if self._step and self._statuses[self._step] is Status.WAITING:
            self.judge(Status.DONE)
        self._step, self._marks = None, ()


def _question_state(question: SetupQuestion) -> SetupState:
    choices = [{"value": value, "label": label} for value, label in question.choices.items()]
    return dataclasses.asdict(question) | {"choices": choices}


def checked_corners(corners: Any) -> Corners:
    """A tray's corners as fractions of the picture, from whatever a person or a page sent."""
    points = _points(corners)
    if not 4 <= len(points) <= MOST_CORNERS:
        raise BadInputError("The tray needs four corners or more, each inside the picture. Give them again.")
    spans = [max(values) - min(values) for values in zip(*points, strict=True)]
    if not is_region(points) or min(spans) < LEAST_TRAY_SPAN:
        raise BadInputError("These corners do not outline a tray. Give them in order around its rim.")
    return points


def _points(corners: Any) -> Corners:
    """Empty unless all are points inside the picture."""
    try:
        points = tuple((float(x), float(y)) for x, y in corners)
    except (TypeError, ValueError, OverflowError):
        return ()
    return points if all(0 <= value <= 1 for point in points for value in point) else ()
