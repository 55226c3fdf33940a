"""What each row of the log holds, so that one row is enough to resume, and to undo."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from glueckhaus_cam.rules import records
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import WALK_UP, HouseRules, house_rules
from glueckhaus_cam.rules.slips import Slip


@dataclass(frozen=True)
class Choice:
    """The rules that were asked for. They are laid over the settings afresh for each game."""

    name: str = WALK_UP
    changes: Mapping[str, object] = field(default_factory=dict)
    children: int = 0

    def rules(self, from_settings: Mapping[str, object]) -> HouseRules:
        return replace(house_rules(self.name, {**from_settings, **self.changes}), children=self.children)


class Step(NamedTuple):
    """A change other than a roll, and what Undo brings back. The snapshot before a roll is the log's row before it."""

    what: str
    before: "Snapshot"


@dataclass(frozen=True)
class Snapshot:
    """The game, and what the table needs beside it to go on after a restart."""

    game: Game
    choice: Choice = field(default_factory=Choice)
    revision: int = 0  # Grows with every change to the game, even an undo.
    undos_left: int = 0
    event: int | None = None  # The log's open event when this was stored. No undo reaches into another.
    previous: Step | None = None  # None if the latest step was a roll.
    rolled_at: float = 0.0  # The game's clock at the latest roll, which a correction needs after the next game began.
    paused: bool = False
    buttons_locked: bool = False
    slips: tuple[Slip, ...] = ()  # The latest, for as long as their coins have not moved again.

    def within(self, undos: int) -> "Snapshot":
        """Without the steps that so many undos cannot reach."""
        if self.previous is None or undos <= 0:
            return replace(self, previous=None)
        return replace(self, previous=Step(self.previous.what, self.previous.before.within(undos - 1)))

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "game": records.game_to_json(self.game),
            "choice": asdict(self.choice),
            "previous": self.previous and [self.previous.what, self.previous.before.as_json()],
            "slips": [records.slip_to_json(slip) for slip in self.slips],
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Snapshot":
        """Raises ValueError if the record is damaged. One from log format 1 has only the first four keys."""
        try:
            game, previous = records.game_from_json(record["game"]), record.get("previous")
            return cls(
                game,
                Choice(**record["choice"]),
                int(record["revision"]),
                int(record["undos_left"]),
                record.get("event"),
                Step(previous[0], cls.from_json(previous[1])) if previous else None,
                float(record.get("rolled_at", game.seconds)),
                bool(record.get("paused")),
                bool(record.get("buttons_locked")),
                tuple(map(records.slip_from_json, record.get("slips", ()))),
            )
        except (LookupError, TypeError) as error:
            raise ValueError(f"not a stored game: {error!r}") from error
