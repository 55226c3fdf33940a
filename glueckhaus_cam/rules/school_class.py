"""A game for a school class: from the children and the minutes to the teams, the throws and the coins."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_CHILDREN, MAX_CLASS_MINUTES, MAX_PLAYERS
from glueckhaus_cam.rules.house import fixed_turns

TEAM_SIZE = 5  # As many as can stand around a purse and see the tray.
SECONDS_A_THROW = 15  # A guess: a child steps up, throws, listens and moves a coin.
MOST_COINS = 10  # For each team. One that runs out plays on.


@dataclass(frozen=True)
class ClassPlan:
    sizes: tuple[int, ...]  # The children in each team.
    throws: int  # For each team.

    @property
    def coins_each(self) -> int:
        """One for the Wedding at the start, and one for each throw."""
        return min(MOST_COINS, self.throws + 1)

    @property
    def coins(self) -> int:
        """To bring."""
        return self.coins_each * len(self.sizes)

    @property
    def minutes(self) -> int:
        """An estimate. It exceeds the teacher's minutes only if they do not last for one throw a child."""
        return math.ceil(self.throws * len(self.sizes) * SECONDS_A_THROW / 60)

    def house_rules(self, from_settings: Mapping[str, object]) -> dict[str, object]:
        return fixed_turns(self.throws * len(self.sizes), self.coins_each, from_settings)


def plan_class(children: int, minutes: int, teams: int | None = None) -> ClassPlan:
    """Teams that differ by one child at most, and as many throws for each as fit, but at least one for every child."""
    if not 2 <= children <= MAX_CHILDREN:
        raise BadInputError(f"A class has 2 to {MAX_CHILDREN} children. Give a number in that range.")
    if not 1 <= minutes <= MAX_CLASS_MINUTES:
        raise BadInputError(f"A class plays for 1 to {MAX_CLASS_MINUTES} minutes. Give a number in that range.")
    most_teams = min(children, MAX_PLAYERS)
    teams = min(most_teams, max(2, math.ceil(children / TEAM_SIZE))) if teams is None else teams
    if not 2 <= teams <= most_teams:
        raise BadInputError(f"{children} children make 2 to {most_teams} teams. Give a number in that range.")
    sizes = team_sizes(children, teams)
    return ClassPlan(sizes, max(sizes[0], minutes * 60 // SECONDS_A_THROW // teams))


def team_sizes(children: int, teams: int) -> tuple[int, ...]:
    return tuple((children + teams - 1 - place) // teams for place in range(teams))
