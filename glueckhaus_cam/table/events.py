"""What `play` reports. With --json, each event is one line, and its fields are public API."""

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any, ClassVar

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.table.cues import Names
from glueckhaus_cam.table.stored_game import Roll

Json = dict[str, Any]


@dataclass(frozen=True)
class CoinCounts:
    """Where the coins lie. Walk-up play has no purses."""

    board: Mapping[str, int]
    purses: Mapping[str, int] | None

    @classmethod
    def of(cls, game: Game, names: Names) -> "CoinCounts":
        purses = None if game.rules.walk_up else {names[seat.player]: seat.purse for seat in game.seats}
        return cls({str(square): coins for square, coins in game.board.items()}, purses)


@dataclass(frozen=True)
class RollFacts:
    id: int
    player: str | None
    faces: tuple[int, ...]
    total: int
    action: str
    coins: int
    lit: tuple[int, ...]

    @classmethod
    def of(cls, roll: Roll, names: Names) -> "RollFacts":
        ruling = roll.announcement
        player = None if ruling.player is None else names[ruling.player]
        return cls(roll.id, player, roll.faces, sum(roll.faces), ruling.action, ruling.coins, tuple(ruling.lit))


def flat_json(value: object) -> Json:
    """The fields of a dataclass, with those of any dataclass inside it at the same level."""
    fields: Json = {}
    for name, field in vars(value).items():
        fields |= flat_json(field) if is_dataclass(field) else {name: list(field) if type(field) is tuple else field}
    return fields


class TableEvent:
    name: ClassVar[str]

    def as_json(self) -> Json:
        return {"event": self.name, **flat_json(self)}


@dataclass(frozen=True, kw_only=True)
class GameEvent(TableEvent):
    """Something that was announced, and the coins after it."""

    say: str
    counts: CoinCounts

    def as_json(self) -> Json:
        line = super().as_json()
        return dict(sorted(line.items(), key=lambda item: item[0] in ("say", "board", "purses")))  # These come last.


@dataclass(frozen=True)
class RollEvent(GameEvent):
    name = "roll"
    roll: RollFacts


class CorrectionEvent(RollEvent):
    name = "correction"


@dataclass(frozen=True)
class UndoEvent(GameEvent):
    name = "undo"
    id: int


@dataclass(frozen=True)
class StartEvent(GameEvent):
    name = "start"
    rules: str


class ResumeEvent(StartEvent):
    name = "resume"


@dataclass(frozen=True)
class ChangeEvent(GameEvent):
    name = "change"
    what: str


@dataclass(frozen=True)
class PauseEvent(GameEvent):
    name = "pause"
    paused: bool


class IdleEvent(GameEvent):
    name = "idle"


class BoardEvent(GameEvent):
    """The table remarks on the wooden board, or adopts what lies there."""

    name = "board"


@dataclass(frozen=True)
class EndEvent(TableEvent):
    name = "end"
    winners: tuple[str, ...]


@dataclass(frozen=True)
class UnsureEvent(TableEvent):
    name = "unsure"
    id: int
    reason: str
    faces: tuple[int, ...] | None
    say: str


@dataclass(frozen=True)
class IgnoredEvent(TableEvent):
    name = "ignored"
    id: int
    faces: tuple[int, ...]


@dataclass(frozen=True)
class HealthEvent(TableEvent):
    name = "health"
    part: str
    problem: str | None


@dataclass(frozen=True)
class RefusedEvent(TableEvent):
    name = "refused"
    say: str
    problem: str
