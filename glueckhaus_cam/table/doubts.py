"""Throws that are not counted as they come, and what the table says about them."""

from collections import Counter
from dataclasses import dataclass

from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.commands import StaleCommandError
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.vision.dice.reading import Reason

IGNORED = "ignored"
ASKS_BEFORE_CURE = 3  # One or two are bad luck; three in a row have a cause.
ACCEPT_SECONDS = 30  # How long the staff page offers to count an ignored throw.

WHY = {
    Reason.UNCERTAIN: (Line.UNREADABLE, Line.THROW),
    Reason.COCKED: (Line.COCKED,),
    Reason.MISSING: (Line.MISSING,),
    Reason.EXTRA: (Line.EXTRA,),
    Reason.NOT_ALL_THROWN: (Line.THROW,),
    Reason.NOT_PIPS: (Line.NOT_PIPS,),
    Reason.RESTLESS: (Line.RESTLESS, Line.THROW),
    Reason.MAYBE_PUSHED: (Line.THROW,),
}
CURES = {
    Reason.UNCERTAIN: Line.CURE_UNCERTAIN,
    Reason.COCKED: Line.CURE_COCKED,
    Reason.MISSING: Line.CURE_MISSING,
    Reason.EXTRA: Line.CURE_EXTRA,
    Reason.NOT_ALL_THROWN: Line.CURE_NOT_ALL_THROWN,
    Reason.NOT_PIPS: Line.CURE_NOT_PIPS,
    Reason.RESTLESS: Line.CURE_RESTLESS,
    Reason.MAYBE_PUSHED: Line.CURE_NOT_ALL_THROWN,
}


@dataclass(frozen=True)
class OpenQuestion:
    """A throw that a person may still count."""

    id: int  # Its row in the log, where its picture is.
    reason: str
    faces: tuple[int, ...] | None  # What a yes would count.
    asked_at: float
    cue: Cue | None = None  # Only if it was put as a question, to which yes and no are answers.


class Doubts:
    """Holds the open question, and counts the unsure readings in a row."""

    def __init__(self) -> None:
        self.question: OpenQuestion | None = None
        self._in_a_row: list[Reason] = []

    def ask(self, question: OpenQuestion) -> None:
        self.question = question

    def close_question(self) -> None:
        self.question = None

    def open_question(self, meant: int) -> OpenQuestion:
        if self.question is None or self.question.id != meant:
            raise StaleCommandError("That throw has been settled, so nothing was changed. Look again.")
        return self.question

    def note_sure_throw(self) -> None:
        self._in_a_row.clear()

    def cue_for(self, reason: Reason, guess: tuple[int, ...] | None, has_buttons: bool) -> Cue:
        """Note an unsure reading, and word it. Every third in a row adds the likely cause and its cure."""
        words: list[Phrase] = (
            [Line.IS_THAT(total=sum(guess))] if guess else list(WHY.get(reason, WHY[Reason.UNCERTAIN]))
        )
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
