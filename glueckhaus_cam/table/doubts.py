"""Throws that are not counted as they come: unsure readings, and a child's fiddling."""

from collections import Counter
from dataclasses import dataclass

from glueckhaus_cam.speech import phrases
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.commands import StaleCommandError
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.vision.dice.reading import Reason

IGNORED = "ignored"
ASKS_BEFORE_CURE = 3  # One or two are bad luck; three in a row have a cause.
ACCEPT_SECONDS = 30  # Later than this, the middle button means "say it again", not "count that ignored throw".

WHY = {
    Reason.UNCERTAIN: (Line.UNREADABLE, Line.THROW),
    Reason.COCKED: (Line.COCKED,),
    Reason.MISSING: (Line.MISSING,),
    Reason.EXTRA: (Line.EXTRA,),
    Reason.NOT_ALL_THROWN: (Line.THROW,),
}
CURES = {
    Reason.UNCERTAIN: Line.CURE_UNCERTAIN,
    Reason.COCKED: Line.CURE_COCKED,
    Reason.MISSING: Line.CURE_MISSING,
    Reason.EXTRA: Line.CURE_EXTRA,
    Reason.NOT_ALL_THROWN: Line.CURE_NOT_ALL_THROWN,
}


@dataclass(frozen=True)
class OpenQuestion:
    """A throw that a person may still count."""

    id: int  # Its row in the log, where its picture is.
    reason: str
    faces: tuple[int, ...] | None  # What a yes would count.
    asked_at: float


class Doubts:
    """Holds the open question, and what earlier throws say about the next: how soon it came, and how many failed."""

    def __init__(self, fiddle_seconds: float) -> None:
        self.question: OpenQuestion | None = None
        self._fiddle_seconds = fiddle_seconds
        self._last_throw_at = -float("inf")
        self._in_a_row: list[Reason] = []

    def ask(self, question: OpenQuestion) -> None:
        self.question = question

    def close_question(self) -> None:
        self.question = None

    def open_question(self, meant: int) -> OpenQuestion:
        if self.question is None or self.question.id != meant:
            raise StaleCommandError("That throw has been settled, so nothing was changed. Look again.")
        return self.question

    def is_fiddling(self, seconds: float) -> bool:
        """Note a sure throw, at this time on the camera's clock. Ignored throws count too: fiddling goes on."""
        gap, self._last_throw_at = seconds - self._last_throw_at, seconds
        self._in_a_row.clear()
        return 0 <= gap < self._fiddle_seconds

    def cue_for(self, reason: Reason, guess: tuple[int, ...] | None, has_buttons: bool) -> Cue:
        """Note an unsure reading, and word it. Every third in a row adds the likely cause and its cure."""
        words: list[str] = [phrases.is_that(sum(guess))] if guess else list(WHY.get(reason, WHY[Reason.UNCERTAIN]))
        if guess and has_buttons:
            words.append(Line.PRESS_IF_SO)
        self._in_a_row.append(reason)
        if len(self._in_a_row) == ASKS_BEFORE_CURE:
            [(likeliest, _)] = Counter(reversed(self._in_a_row)).most_common(1)
            words.append(CURES.get(likeliest, Line.CURE_UNCERTAIN))
            self._in_a_row.clear()
        return Cue.of(CueKind.ASK, *words)

    def expire(self, now: float) -> None:
        if self.question and self.question.reason == IGNORED and now - self.question.asked_at > ACCEPT_SECONDS:
            self.question = None
