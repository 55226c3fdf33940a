"""What each row of the log holds, so that one row is enough to resume."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import WALK_UP, HouseRules, house_rules
from glueckhaus_cam.rules.records import game_from_json, game_to_json


@dataclass(frozen=True)
class Choice:
    """The rules that were asked for. They are laid over the settings afresh for each game."""

    name: str = WALK_UP
    changes: Mapping[str, object] = field(default_factory=dict)

    def rules(self, from_settings: Mapping[str, object]) -> HouseRules:
        return house_rules(self.name, {**from_settings, **self.changes})


class Previous(NamedTuple):
    """The game before a start or an ending by hand. An undo brings it back, before it takes back any roll."""

    what: str  # "start" or "end".
    saved: "SavedGame"


@dataclass(frozen=True)
class SavedGame:
    """The game, and what the table needs beside it to go on after a restart."""

    game: Game
    choice: Choice = field(default_factory=Choice)
    revision: int = 0  # Grows with every change, even an undo.
    undos_left: int = 0
    event: int | None = None  # The log's open event when this was stored. No undo reaches into another.
    previous: Previous | None = None
    rolled_at: float = 0.0  # The game's clock at the latest roll, which a correction needs after the next game began.
    paused: bool = False

    def within(self, undos: int) -> "SavedGame":
        """Without the earlier games that so many undos cannot reach."""
        if self.previous is None or undos <= 0:
            return replace(self, previous=None)
        return replace(self, previous=Previous(self.previous.what, self.previous.saved.within(undos - 1)))

    def as_json(self) -> dict[str, Any]:
        return {
            "game": game_to_json(self.game),
            "choice": {"name": self.choice.name, "changes": dict(self.choice.changes)},
            "revision": self.revision,
            "undos_left": self.undos_left,
            "event": self.event,
            "previous": self.previous and [self.previous.what, self.previous.saved.as_json()],
            "rolled_at": self.rolled_at,
            "paused": self.paused,
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "SavedGame":
        """Raises ValueError if the record is damaged. One from log format 1 has only the first four keys."""
        try:
            game, previous = game_from_json(record["game"]), record.get("previous")
            return cls(
                game,
                Choice(record["choice"]["name"], dict(record["choice"]["changes"])),
                int(record["revision"]),
                int(record["undos_left"]),
                record.get("event"),
                Previous(previous[0], cls.from_json(previous[1])) if previous else None,
                float(record.get("rolled_at", game.seconds)),
                bool(record.get("paused")),
            )
        except (LookupError, TypeError) as error:
            raise ValueError(f"not a stored game: {error!r}") from error
