"""The clock of a timed game."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from glueckhaus_cam.rules.game import Game

PUBLISH_SECONDS = 5  # Pages count down by themselves in between, so thirty phones need not be told of each second.


@dataclass(frozen=True)
class TimeLeft:
    seconds: int = field(compare=False)
    running: bool
    step: int  # Changes every PUBLISH_SECONDS, and so makes the state a new one.


class GameClock:
    """Counts the seconds of play since the last roll. The game itself holds those before it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._counted = 0.0
        self._running_since: float | None = None

    @property
    def since_roll(self) -> float:
        return self._counted + (0.0 if self._running_since is None else self._clock() - self._running_since)

    def run(self, running: bool) -> None:
        self._counted, self._running_since = self.since_roll, self._clock() if running else None

    def restart(self, at: float = 0.0) -> None:
        self.run(self._running_since is not None)
        self._counted = at

    def time_left(self, game: Game) -> TimeLeft | None:
        if not game.rules.end_after_minutes or game.over:
            return None
        played = game.seconds + self.since_roll if game.rolls else 0.0
        seconds = max(0, math.ceil(game.rules.end_after_minutes * 60 - played))
        running = self._running_since is not None and game.rolls > 0 and seconds > 0
        return TimeLeft(seconds, running, math.ceil(seconds / PUBLISH_SECONDS))
