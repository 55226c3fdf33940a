"""What each row of the log holds, so that one row is enough to resume."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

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


@dataclass(frozen=True)
class SavedGame:
    game: Game
    choice: Choice = field(default_factory=Choice)
    revision: int = 0  # Grows with every change, even an undo.
    undos_left: int = 0

    def as_json(self) -> dict[str, Any]:
        return {
            "game": game_to_json(self.game),
            "choice": {"name": self.choice.name, "changes": dict(self.choice.changes)},
            "revision": self.revision,
            "undos_left": self.undos_left,
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "SavedGame":
        """Raises ValueError if the record is damaged."""
        try:
            choice = Choice(record["choice"]["name"], dict(record["choice"]["changes"]))
            return cls(game_from_json(record["game"]), choice, int(record["revision"]), int(record["undos_left"]))
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a stored game: {error!r}") from error
