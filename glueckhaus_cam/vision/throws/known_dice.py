"""What the watcher remembers of the dice between two readings."""

import math
from collections.abc import Sequence
from dataclasses import replace

from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason
from glueckhaus_cam.vision.throws.history import History
from glueckhaus_cam.vision.throws.motion import Motion, Thumbnail
from glueckhaus_cam.vision.throws.origins import Judge, KnownDie, Origin, in_place_of, known_die


class KnownDice:
    """The dice on the tray, and those that have gone out of sight and may come back."""

    def __init__(self) -> None:
        self.dice: list[KnownDie] = []  # As last seen at rest.
        self.lost: list[KnownDie] = []
        self.rolled = False  # Whether those that may be held were seen to roll.
        self._before: list[KnownDie] = []  # All that was known before that rest.
        self._rested_at: float | None = -math.inf  # None while the dice have not come to rest.

    def follow(self, frame: Frame, thumbnail: Thumbnail) -> None:
        for known in (*self.dice, *self.lost):
            known.follower.follow(frame, thumbnail)

    def lost_since(self, seconds: float) -> bool:
        return any(not known.follower.in_sight and known.follower.seen_at >= seconds for known in self.dice)

    def judge(
        self, dice: Sequence[Die], rested_at: float, frame: Frame, motion: Motion, history: History, in_a_throw: int
    ) -> None:
        """Give each of these dice its origin. The same rest may be judged again, when the view has cleared."""
        if self._rested_at not in (None, rested_at):
            self._before = [*self.dice, *self.lost]
        self._rested_at = rested_at
        judge = Judge(dice, rested_at, frame, motion, history)
        self.dice = judge.known_dice(self._before)
        self.rolled = judge.rolled([known.die for known in self.dice if known.origin is Origin.HELD])
        sure = sum(not known.die.doubt and known.origin is not Origin.HELD for known in self.dice)
        self.lost = judge.unexplained[:in_a_throw] if sure < in_a_throw else []
        if sure > in_a_throw:  # Taking one away must not choose the throw.
            self._relabel(Origin.THROWN, Origin.STALE)

    def judge_again_at_rest(self) -> None:
        """The dice were judged while they still moved, so that judgement binds no later one."""
        self._rested_at = None

    def spend(self, dice: Sequence[Die], frame: Frame, thumbnail: Thumbnail) -> None:
        self.dice = [known_die(die, Origin.SPENT, thumbnail.seconds, frame, thumbnail) for die in dice]
        self.lost = [known for known in self.lost if not any(in_place_of(known, die) for die in dice)]
        self._rested_at = -math.inf

    def spend_uncovered(self, history: History) -> bool:
        """Spend the dice that were hidden at first, and did not roll. False if there are none."""
        held = [known for known in self.dice if known.origin is Origin.HELD]
        if self.rolled or not any(history.was_hidden(known.die) for known in held):
            return False
        self._relabel(Origin.HELD, Origin.SPENT)
        self._rested_at = -math.inf
        return True

    def lose_sight(self) -> None:
        """Frames were missed. Dice that come back into sight are spent."""
        self.lost = self.dice or self.lost
        for known in self.lost:
            known.origin, known.follower.in_sight = Origin.SPENT, False

    def keep_fresh_until(self, seconds: float) -> None:
        for known in self.dice:
            known.stale_at = seconds
        self._rested_at = -math.inf

    def doubt_faces(self) -> None:
        for known in self.dice:
            known.die = replace(known.die, doubt=Reason.UNCERTAIN)

    def _relabel(self, old: Origin, new: Origin) -> None:
        for known in self.dice:
            if known.origin is old:
                known.origin = new
