"""Keeps the calls from sounding the same all day, and decides when a square's story is told."""

import math
from collections.abc import Callable
from dataclasses import replace

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.speech.phrase import Filled, Lines
from glueckhaus_cam.speech.wording import Wording

STORY_SECONDS = 120  # A visitor stays about this long, so by now others have come.


class Variety:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._told_at: dict[int, float] = {}
        self._shown: dict[Lines, int] = {}
        self._heard: dict[Lines, int] = {}

    def next_call(self, first: Filled, wording: Wording) -> Filled:
        """A quick throw is shown with a call and spoken without, so the next differs from the last of each."""
        line, calls = first.line, len(wording.templates(first.line))
        in_turn = [(self._shown.get(line, -1) + step) % calls for step in range(1, calls + 1)]
        return replace(first, call=next((call for call in in_turn if call != self._heard.get(line)), 0))

    def note_call(self, call: Filled, heard: bool) -> None:
        self._shown[call.line] = call.call
        if heard:
            self._heard[call.line] = call.call

    def story_is_due(self, total: int, game: Game) -> bool:
        """Once a game for a fixed roster, and now and then where visitors come and go."""
        if game.rules.walk_up or game.rules.join_any_time:
            return self._clock() - self._told_at.get(total, -math.inf) >= STORY_SECONDS
        return total not in self._told_at

    def note_story(self, total: int) -> None:
        self._told_at[total] = self._clock()

    def forget_stories(self) -> None:
        self._told_at.clear()
