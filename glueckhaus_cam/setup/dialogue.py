"""How setup's steps talk with a person, who may be at a terminal, on a phone or only within earshot."""

import dataclasses
import itertools
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from glueckhaus_cam.devices.speaker import Speaker
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.setup.problems import Problem
from glueckhaus_cam.speech.setup_phrases import Phrase
from glueckhaus_cam.vision.tray.region import MOST_CORNERS, Corners, is_region

SetupState = dict[str, Any]

STEPS = {
    "tray": "Find the tray",
    "focus": "Fix the focus and meter the light",
    "dice": "Learn the dice",
    "lights": "Map the lights",
    "buttons": "Test the buttons",
    "speaker": "Test the speaker",
    "board": "Learn the board, if it is in view",
}
ANSWER_SECONDS = 300.0  # With no answer by then, setup stops, so that the table can use the camera again.
SPEECH_SECONDS = 8.0  # The longest wait for one phrase to end before the next.
LEAST_TRAY_SPAN = 0.1  # Of the picture's width and height.


class StoppedError(Exception):
    """Setup was cancelled, or nobody answered."""


@dataclass(frozen=True)
class SetupQuestion:
    id: int
    text: str
    choices: Mapping[str, str]  # Each value with its label. The first is the usual one.
    corners: Corners | None = None  # As fractions of the picture's width and height. One alone is a place to tap.
    frame_size: tuple[int, int] | None = None


@dataclass(frozen=True)
class Reply:
    choice: str
    corners: Corners | None


class Dialogue:
    """One run of setup. Its steps call from one thread; `state`, `answer` and `stop` are for any."""

    _question_ids = itertools.count(1)  # Across runs, so that a late answer never fits a new question.

    def __init__(self, speaker: Speaker, on_change: Callable[[SetupState], None], running: bool = True) -> None:
        self.stopped = threading.Event()
        self.running = running
        self.problems: list[Problem] = []
        self._speaker = speaker
        self._on_change = on_change
        self._changed = threading.Condition()
        self._position = 0.0  # In steps.
        self._text = ""
        self._question: SetupQuestion | None = None
        self._reply: Reply | None = None
        self._ok: bool | None = None
        self._die_px: float | None = None

    def state(self) -> SetupState:
        with self._changed:
            return {
                "running": self.running,
                "progress": round(self._position / len(STEPS), 2),
                "text": self._text,
                "steps": [
                    {"name": name, "title": title, "status": self._status(index)}
                    for index, (name, title) in enumerate(STEPS.items())
                ],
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
            if not isinstance(choice, str) or choice not in question.choices:
                raise BadInputError(f"That is not one of the answers. Choose from: {', '.join(question.choices)}.")
            moved = question.corners
            if moved and corners is not None:
                moved = _checked_point(corners) if len(moved) == 1 else checked_corners(corners)
            self._question, self._reply = None, Reply(choice, moved)
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopped.set()
            self._changed.notify_all()

    def step(self, name: str, text: str, done: float = 0.0) -> None:
        """Show which step is under way, and what share of it is done."""
        self.rest(0.0)
        with self._changed:
            self._position, self._text = list(STEPS).index(name) + done, text
        self._on_change(self.state())

    def say(self, *phrases: Phrase) -> None:
        self._speaker.say(phrases)

    def say_in_full(self, *phrases: Phrase) -> None:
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
                self._on_change(self.state())
                if problem.phrase and not problem.fatal:
                    self.say_in_full(problem.phrase)

    def ask(self, text: str, choices: Mapping[str, str], **about: Any) -> Reply:
        with self._changed:
            self._question = SetupQuestion(next(self._question_ids), text, choices, **about)
            self._reply = None
        self._on_change(self.state())
        with self._changed:
            self._changed.wait_for(lambda: self._reply or self.stopped.is_set(), ANSWER_SECONDS)
            reply, self._question = self._reply, None
        if reply is None:
            raise StoppedError
        return reply

    def finish(self, text: str, die_px: float | None) -> None:
        """With a die size, setup has succeeded."""
        with self._changed:
            self.running, self._text, self._ok, self._die_px = False, text, die_px is not None, die_px
            self._position = len(STEPS) if self._ok else self._position
        self._on_change(self.state())

    def _status(self, index: int) -> str:
        if index == int(self._position) and self.running:
            return "active"
        return "done" if index < int(self._position) else "waiting"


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


def _checked_point(corners: Any) -> Corners:
    if len(points := _points(corners)) != 1:
        raise BadInputError("A square needs one point inside the picture. Give it again.")
    return points


def _points(corners: Any) -> Corners:
    """Empty unless all are points inside the picture."""
    try:
        points = tuple((float(x), float(y)) for x, y in corners)
    except (TypeError, ValueError, OverflowError):
        return ()
    return points if all(0 <= value <= 1 for point in points for value in point) else ()
