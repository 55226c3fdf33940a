"""Everything that can be asked of the table. Players are named as people know them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.speech.phrase import Phrase


class StaleCommandError(BadInputError):
    """A repeat, or a command about something that is no longer so. Nothing was changed."""


class AlreadyDoneError(StaleCommandError):
    """A command with this id has been carried out."""


class Command:
    """One thing for the table to do. It is meant for the game that its sender saw, and refused if that has changed."""


class AnyTimeCommand(Command):
    """One that means the same whatever has happened in the game."""


@dataclass(frozen=True)
class StartGame(Command):
    """With no players, walk-up play. With no rule set, the one in the settings. With children, a class."""

    players: Sequence[str] = ()
    rules: str | None = None
    changes: Mapping[str, object] = field(default_factory=dict)
    children: int = 0


@dataclass(frozen=True)
class ChangeRules(Command):
    """From the next game on."""

    rules: str
    changes: Mapping[str, object] = field(default_factory=dict)


class NewGame(Command):
    """The same players and rules again."""


class EndGame(Command):
    """The richest wins."""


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


class Undo(Command):
    """Take back whatever happened last."""


class UndoSlip(Command):
    """The camera was wrong about the wooden board, or the coins will be put right by hand. Later rolls stand."""


@dataclass(frozen=True)
class Correct(Command):
    """Give the last roll other faces, or another thrower."""

    faces: Sequence[int]
    thrower: str | None = None


@dataclass(frozen=True)
class Confirm(Command):
    """Count an unsure or ignored throw, as it was read or with the right faces."""

    question: int
    faces: Sequence[int] | None = None


@dataclass(frozen=True)
class Dismiss(Command):
    question: int


@dataclass(frozen=True)
class Pause(AnyTimeCommand):
    paused: bool


@dataclass(frozen=True)
class LockButtons(AnyTimeCommand):
    locked: bool


@dataclass(frozen=True)
class ShowChart(AnyTimeCommand):
    shown: bool


@dataclass(frozen=True)
class SetVoice(AnyTimeCommand):
    mode: str | None = None
    volume: int | None = None
    teaching: bool | None = None


@dataclass(frozen=True)
class ReportHealth(AnyTimeCommand):
    """From a part that the table cannot poll. `problem` is its cause and cure, or None when the part is well."""

    part: str
    problem: str | None


@dataclass(frozen=True)
class ShowSetup(AnyTimeCommand):
    """Setup speaks for itself; the table shows its words."""

    phrases: tuple[Phrase, ...]


class SayAgain(AnyTimeCommand):
    """The open question, or else the last call."""


class Introduce(AnyTimeCommand):
    """Explain the game to visitors."""


class Recalibrate(AnyTimeCommand):
    """Run setup with no questions."""


class StopSetup(AnyTimeCommand):
    """What was set up before stays."""


class ReadNames(AnyTimeCommand):
    """The table reads the names before every command. Once this one is answered, it shows no erased name."""


class ShutDown(AnyTimeCommand):
    """Say goodbye, and power off."""


class Stop(AnyTimeCommand):
    """End the program, once everything queued before has been done."""
