"""Everything that can be asked of the table. Players are named as people know them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from glueckhaus_cam.errors import BadInputError


class StaleCommandError(BadInputError):
    """A repeat, or a command about something that is no longer so. Nothing was changed."""


class AlreadyDoneError(StaleCommandError):
    """A command with this id has been carried out."""


class Command:
    """One thing for the table to do."""


@dataclass(frozen=True)
class StartGame(Command):
    """With no players, walk-up play. With no rule set, the one in the settings."""

    players: Sequence[str] = ()
    rules: str | None = None
    changes: Mapping[str, object] = field(default_factory=dict)
    form_revision: int | None = None  # When its form was drawn. It does not replace a game that has moved on since.


@dataclass(frozen=True)
class ChangeRules(Command):
    """From the next game on."""

    rules: str
    changes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class NewGame(Command):
    """The same players and rules again."""


@dataclass(frozen=True)
class EndGame(Command):
    pass


@dataclass(frozen=True)
class Join(Command):
    name: str


@dataclass(frozen=True)
class Leave(Command):
    name: str


@dataclass(frozen=True)
class Reseat(Command):
    names: Sequence[str]


@dataclass(frozen=True)
class GiveTurn(Command):
    name: str


@dataclass(frozen=True)
class Lend(Command):
    lender: str
    borrower: str
    coins: int
    gift: bool = False


@dataclass(frozen=True)
class SetCoins(Command):
    """Only the squares and purses that are named change."""

    board: Mapping[int, int] = field(default_factory=dict)
    purses: Mapping[str, int] = field(default_factory=dict)
    house: int | None = None


@dataclass(frozen=True)
class EnterRoll(Command):
    faces: Sequence[int]


@dataclass(frozen=True)
class Undo(Command):
    """It names the roll that it means, so that two phones never undo two rolls. To a question, it means no."""

    roll: int


@dataclass(frozen=True)
class UndoGame(Command):
    """Bring back the game that was just ended or replaced."""


@dataclass(frozen=True)
class UndoSlip(Command):
    """The camera was wrong about the wooden board, or the coins will be put right by hand."""

    slip: int


@dataclass(frozen=True)
class Correct(Command):
    roll: int
    faces: Sequence[int]


@dataclass(frozen=True)
class Confirm(Command):
    """Count an unsure or ignored throw, as it was read or with the right faces."""

    question: int
    faces: Sequence[int] | None = None


@dataclass(frozen=True)
class Dismiss(Command):
    question: int


@dataclass(frozen=True)
class Pause(Command):
    paused: bool


@dataclass(frozen=True)
class SayAgain(Command):
    pass


@dataclass(frozen=True)
class Introduce(Command):
    pass


@dataclass(frozen=True)
class SetVoice(Command):
    mode: str | None = None
    volume: int | None = None
    teaching: bool | None = None


@dataclass(frozen=True)
class Recalibrate(Command):
    pass


@dataclass(frozen=True)
class ShutDown(Command):
    pass


@dataclass(frozen=True)
class ReportHealth(Command):
    """From a part that the table cannot poll. `problem` is its cause and cure, or None when the part is well."""

    part: str
    problem: str | None


@dataclass(frozen=True)
class ShowSetup(Command):
    """Setup speaks for itself; the table shows its words."""

    text: str


@dataclass(frozen=True)
class Stop(Command):
    """End the program, once everything queued before has been done."""
