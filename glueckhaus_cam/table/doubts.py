"""Throws that are not counted as they come, and what the table says about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import GivenDice
from glueckhaus_cam.rules.board import checked_faces
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.commands import StaleCommandError
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.vision.dice.reading import Reason

IGNORED = "ignored"
ASKS_BEFORE_CURE = 3  # One or two are bad luck; three in a row have a cause.
ACCEPT_SECONDS = 30  # How long the staff page offers to count an ignored throw.

# For each reason: why the throw does not count, and the cure if that keeps happening.
WHY = {
    Reason.UNCERTAIN: ((Line.UNREADABLE, Line.THROW), Line.CURE_UNCERTAIN),
    Reason.COCKED: ((Line.COCKED,), Line.CURE_COCKED),
    Reason.MISSING: ((Line.MISSING,), Line.CURE_MISSING),
    Reason.EXTRA: ((Line.EXTRA,), Line.CURE_EXTRA),
    Reason.NOT_ALL_THROWN: ((Line.THROW,), Line.CURE_NOT_ALL_THROWN),
    Reason.NOT_PIPS: ((Line.NOT_PIPS,), Line.CURE_NOT_PIPS),
    Reason.RESTLESS: ((Line.RESTLESS, Line.THROW), Line.CURE_RESTLESS),
    Reason.MAYBE_PUSHED: ((Line.THROW,), Line.CURE_NOT_ALL_THROWN),
    Reason.LAID: ((Line.THROW,), Line.CURE_UNSEEN),
    Reason.UNSEEN: ((Line.THROW,), Line.CURE_UNSEEN),
    Reason.CHANGED: ((Line.TIPPED_OVER,), Line.CURE_COCKED),
}


@dataclass(frozen=True)
class OpenQuestion:
    """A throw that a person may still count."""

    id: int  # Its row in the log, where its picture is.
    reason: str
    faces: tuple[int, ...] | None  # What a yes would count.
    asked_at: float
    thrown_at: float  # By the camera's clock. Coins that have moved since then moved for this throw.
    cue: Cue | None = None  # Only if it was put as a question, to which yes and no are answers.

    def as_json(self, wording: Wording) -> dict[str, object]:
        text = self.cue and self.cue.text(wording)
        return {"id": self.id, "reason": self.reason, "faces": self.faces and list(self.faces), "text": text}


class Doubts:
    """Holds the open question, and counts the unsure readings in a row."""

    def __init__(self, announcer: Announcer) -> None:
        self._announcer = announcer
        self.question: OpenQuestion | None = None
        self._in_a_row: list[Reason] = []

    def ask(self, question: OpenQuestion) -> None:
        self.question, self._announcer.question = question, question.cue

    def close(self) -> None:
        self.question = self._announcer.question = None

    def open_question(self, meant: int) -> OpenQuestion:
        if self.question is None or self.question.id != meant:
            raise StaleCommandError("That throw has been settled, so nothing was changed. Look again.")
        return self.question

    def answer(self, meant: int, faces: Sequence[int] | None) -> GivenDice:
        guess = self.open_question(meant).faces
        if faces is None and guess is None:
            raise BadInputError("There is no reading to confirm. Enter the faces, or throw again.")
        checked = checked_faces(guess if faces is None else faces)
        return GivenDice(checked, "confirmed" if sorted(checked) == sorted(guess or ()) else "typed")

    def note_sure_throw(self) -> None:
        self._in_a_row.clear()

    def cue_for(self, reason: Reason, guess: tuple[int, ...] | None, has_buttons: bool) -> Cue:
        """Note an unsure reading, and word it. Every third in a row adds the likely cause and its cure."""
        words: list[Phrase] = [Line.IS_THAT(total=sum(guess))] if guess else [*WHY[reason][0]]
        if guess and has_buttons:
            words.append(Line.PRESS_IF_SO)
        self._in_a_row.append(reason)
        if len(self._in_a_row) == ASKS_BEFORE_CURE:
            [(likeliest, _)] = Counter(reversed(self._in_a_row)).most_common(1)
            words.append(WHY[likeliest][1])
            self._in_a_row.clear()
        return Cue.of(CueKind.ASK, *words)

    def expire(self, now: float) -> None:
        if self.question and self.question.reason == IGNORED and now - self.question.asked_at > ACCEPT_SECONDS:
            self.question = None
