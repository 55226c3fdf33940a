"""Looks back through earlier thumbnails for proof that dice came to the tray.

Each proof compares an earlier picture with the present one, in which the dice can be read. An earlier picture that
is blurred, dark, burnt out or covered proves nothing: a die that cannot be seen is not known to be gone.
"""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.appearance import MOST_GAIN, Appearance
from glueckhaus_cam.vision.throws.motion import NEIGHBOURS, OWN_REACH, Thumbnail
from glueckhaus_cam.vision.throws.things import (
    DIE_AREA,
    HAND_AREA,
    OTHER_LIGHT,
    BareFloor,
    of_a_dies_size,
    outlined_things,
    things,
    things_but_shadows,
    without,
)
from glueckhaus_cam.vision.throws.timings import TIMINGS

ROLL_REACH = 3.5  # Die widths. The end of a roll is looked for this near to the die.
SMEARED = 0.6  # A rolling die is smeared over the floor, but its colour is this much nearer the die's than that is.

Comparison = Callable[[Thumbnail, Thumbnail], Frame]  # Gives a mask of what is only in the first.


class History:
    """The thumbnails since the last count or break: each of the latest, and one a second before those."""

    def __init__(self, first: Thumbnail) -> None:
        self._older, self._latest = deque([first]), deque([first])
        self.now = first

    def add(self, thumbnail: Thumbnail) -> None:
        self.now = thumbnail
        if thumbnail.seconds - self._latest[-1].seconds >= TIMINGS.quiet:
            self._latest.append(thumbnail)
        while thumbnail.seconds - self._latest[0].seconds > TIMINGS.every_frame:
            if (dropped := self._latest.popleft()).seconds - self._older[-1].seconds >= 1:
                self._older.append(dropped)
        while len(self._older) > 1 and thumbnail.seconds - self._older[0].seconds > TIMINGS.memory:
            self._older.popleft()

    def arrived(self, die: Die, dice: Sequence[Die], rested_at: float) -> bool:
        """Whether the die was not there a moment ago, and nothing large came with it, such as a hand that holds it.

        A hand of the floor's hue looks like a shadow. So a shadow may lie beside the die only if it came later than
        the die did, or if the die was seen to roll.
        """
        appearance = Appearance(die, self.now)
        if self._came_alone(appearance, dice, self.now, rested_at, outlined_things):
            return True
        if not self._came_alone(appearance, dice, self.now, rested_at, things_but_shadows):
            return False
        lying = list(itertools.takewhile(appearance.present_in, self._before(rested_at, every=TIMINGS.quiet)))
        if lying and self._came_alone(appearance, dice, lying[-1], lying[-1].seconds, outlined_things):
            return True
        return self.seen_rolling([die], lying[-1].seconds if lying else rested_at)

    def _came_alone(
        self, appearance: Appearance, dice: Sequence[Die], picture: Thumbnail, before: float, find: Comparison
    ) -> bool:
        """Two earlier pictures must agree. One may show the palm that carries the die, a little short of its place."""
        die = appearance.die
        others = picture.near(dice, 0.8) | picture.near([other for other in dice if other is not die], OWN_REACH)
        touching = picture.near([die], 1.1) > 0
        proofs = 0
        for earlier in self._before(before, every=TIMINGS.rest):
            came: Frame = find(picture, earlier) & ~others
            _, parts, sizes, _ = cv2.connectedComponentsWithStats(came)
            beside = sizes[np.setdiff1d(np.asarray(parts)[touching], 0), cv2.CC_STAT_AREA].sum()
            if beside < HAND_AREA * (die.size * picture.scale) ** 2 and appearance.absent_from(earlier):
                proofs += 1
                if proofs == 2 or earlier is self._older[0]:
                    return True
        return False

    def seen_rolling(self, dice: Sequence[Die], rested_at: float) -> bool:
        """Whether, just before their rest, something of these dice's size and colour was on its way to them."""
        if not dice:
            return False
        now, face = self.now, (dice[0].size * self.now.scale) ** 2
        colour = np.array(cv2.mean(now.picture, now.near(dice, 0.5))[:3])
        near = now.near(dice, ROLL_REACH) > 0
        bare = next(self._before(rested_at, every=TIMINGS.ask), self._older[0])
        for earlier in self._before(rested_at + TIMINGS.quiet, every=TIMINGS.quiet):
            if earlier.seconds < rested_at - TIMINGS.pick_up:
                break
            # It is small against the pictures before and after it. Against one alone, so is a part of a hand.
            rolling = near.copy()
            for found in (outlined_things(earlier, bare), things_but_shadows(earlier, now)):
                rolling &= np.any([*of_a_dies_size(found, face, dice=2), np.zeros_like(near)], axis=0)
            then, before, after = (np.abs(each.picture[rolling] - colour).sum(axis=1) for each in (earlier, bare, now))
            if np.count_nonzero(then < SMEARED * np.minimum(before, after)) > DIE_AREA * face:
                return True
        return False

    def lay_there(self, die: Die) -> bool:
        """Whether the oldest picture shows this die too, however blurred, and no later one lacks it."""
        appearance = Appearance(die, self.now)
        later = self._before(self.now.seconds, every=TIMINGS.rest)
        return appearance.present_in(self._older[0]) and not any(map(appearance.absent_from, later))

    def was_hidden(self, die: Die) -> bool:
        """Whether the oldest picture is black, burnt out, or shows something large in this die's place."""
        first, now = self._older[0], self.now
        around = now.near([die], 2 * OWN_REACH)
        covered = things(first.picture, now.picture)[around > 0].mean() > 255 / 3
        return bool(covered) or not 1 / MOST_GAIN < first.brightness / now.brightness < MOST_GAIN

    def was_empty(
        self, dice: Sequence[Die], lost: Sequence[Appearance], between: tuple[float, float], inside: Frame
    ) -> bool:
        """Whether, at some moment between these, the tray held neither these dice, the lost ones, nor any cover."""
        floor = BareFloor([(self.now, dice), (lost[0].thumbnail, [each.die for each in lost])], inside)
        appearances = [*lost, *(Appearance(die, self.now) for die in dice)]
        return any(
            floor.matches(earlier) and all(each.absent_from(earlier) for each in appearances)
            for earlier in self._before(between[1], every=TIMINGS.quiet)
            if earlier.seconds > between[0]
        )

    def small_things(self, known: Sequence[Die], die_px: float, inside: Frame, coloured: bool) -> int:
        """How many things of a die's size have come to the tray of late, other than the known dice.

        With `coloured`, only those of another hue than the floor count: the rest may be spots of sun and shade.
        """
        earlier = next(self._before(self.now.seconds, every=TIMINGS.ask + TIMINGS.rest), self._older[0])
        now, face = self.now, (die_px * self.now.scale) ** 2

        def count(found: Frame) -> int:
            changed: Frame = found & inside & ~now.near(known, OWN_REACH)
            around = cv2.dilate(changed, NEIGHBOURS)
            then, present = (cv2.absdiff(p, without(p, around)).max(axis=2) for p in (earlier.picture, now.picture))
            # A thing that has left stood out more in the earlier picture.
            return sum(present[thing].mean() > 2 * then[thing].mean() for thing in of_a_dies_size(changed, face))

        plain = things(earlier.picture, now.picture, math.inf if coloured else OTHER_LIGHT)
        if coloured:
            return count(plain)
        # A blurred wooden die on wood shows only at its darkest spot. A plain die, so widened, is too large for one.
        return max(count(plain), count(plain | cv2.dilate(now.differs_from(earlier), NEIGHBOURS, iterations=2)))

    def _before(self, seconds: float, every: float) -> Iterator[Thumbnail]:
        """The newest first."""
        for thumbnail in (*reversed(self._latest), *reversed(self._older)):
            if thumbnail.seconds <= seconds - every or (thumbnail is self._older[0] and thumbnail.seconds < seconds):
                seconds = thumbnail.seconds
                yield thumbnail
