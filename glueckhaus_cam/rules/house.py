"""House rules are data, and the rule sets are presets of them."""

import dataclasses
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_COINS
from glueckhaus_cam.rules.board import FOUR, KING, PIG, SQUARES
from glueckhaus_cam.rules.options import checked_values, either, option, options_of, plain_word

WALK_UP = "walk-up"


@dataclass(frozen=True)
class HouseRules:
    name: str
    coins: int = option(10, "Coins that each player starts with", low=1, high=MAX_COINS)
    pot: int = option(0, "A pot to split evenly instead, with the rest set aside (0: no pot)", high=MAX_COINS)
    ante: int = option(1, "Coins that each player puts on 7 at the start", high=10)
    ante_after_king: bool = option(False, "After the King, everyone puts coins on 7 again")
    four: str = option("nothing", "What a four does", choices=("nothing", "again", "house", "square"))
    out_when: str = option("zero", "When a player is broke", choices=("zero", "unable-to-pay"))
    when_broke: str = option("out", "What happens to a broke player", choices=("out", "sits-out", "game-ends"))
    join_any_time: bool = option(False, "Players may join a running game")
    loans: bool = option(False, "Players may lend each other coins")
    end_after_rolls: int = option(0, "End after this many rolls (0: never)", high=10_000)
    end_after_kings: int = option(0, "End after this many Kings (0: never)", high=100)
    end_after_minutes: int = option(0, "End with the first roll after this many minutes (0: never)", high=1440)
    equal_turns: bool = option(False, "At such a limit, play a last round, so that all throw equally often")
    children: int = 0  # In a class, where no team is put out and a tie is thrown off.

    @property
    def walk_up(self) -> bool:
        return self.name == WALK_UP

    @property
    def squares(self) -> tuple[int, ...]:
        return tuple(sorted((*SQUARES, FOUR))) if self.four == "square" else SQUARES

    @property
    def coin_squares(self) -> tuple[int, ...]:
        return tuple(square for square in self.squares if square not in (PIG, KING))

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


OPTIONS = options_of(HouseRules)
PRESETS = {
    rules.name: rules
    for rules in (
        HouseRules("classroom"),
        HouseRules("open-table", when_broke="sits-out", join_any_time=True, loans=True),
        HouseRules("handout", ante=0, when_broke="game-ends"),
        HouseRules(WALK_UP, ante=0),
    )
}
TITLES = {  # What a volunteer chooses between.
    "classroom": "Last one with coins wins",
    "open-table": "Open table",
    "handout": "First empty purse ends it",
    WALK_UP: "Walk-up play",
}
LABELS = TITLES | {  # And the choices of each house rule.
    "nothing": "Nothing",
    "again": "Throw again",
    "house": "Pay the house",
    "square": "It has a square",
    "zero": "At zero coins",
    "unable-to-pay": "When unable to pay",
    "out": "They are out",
    "sits-out": "They sit out",
    "game-ends": "The game ends",
}
TEN_MINUTE_GAME = {"end_after_minutes": 10, "equal_turns": True}
SHORT_GAME_THROWS = 3


def short_game(teams: int, from_settings: Mapping[str, object]) -> dict[str, object]:
    """The house rules of a game for a queue. Five coins outlast three throws, so nobody is out before the end."""
    return fixed_turns(SHORT_GAME_THROWS * teams, 5, from_settings)


def fixed_turns(rolls: int, coins: int, from_settings: Mapping[str, object]) -> dict[str, object]:
    """The house rules of a game in which all throw equally often, whatever the settings say."""
    return {
        "coins": coins,
        "pot": 0,
        "ante": 1,
        "ante_after_king": False,
        "join_any_time": False,
        "end_after_rolls": rolls,
        "end_after_kings": 0,
        "end_after_minutes": 0,
        "equal_turns": True,
    } | ({"four": "nothing"} if from_settings.get("four") == "again" else {})


def house_rules(name: str, changes: Mapping[str, object] | None = None) -> HouseRules:
    """A rule set with some of its house rules changed. Walk-up play has no purses, so only `four` bears on it."""
    preset = PRESETS.get(plain_word(name))
    if preset is None:
        raise BadInputError(f"There is no rule set {reprlib.repr(name)}. Use {either(PRESETS)}.")
    rules = dataclasses.replace(preset, **checked_values(OPTIONS, changes or {}))
    if rules.walk_up:
        return dataclasses.replace(preset, four=rules.four)
    return rules
