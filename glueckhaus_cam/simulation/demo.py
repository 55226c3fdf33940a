"""The film that `demo` plays: fair throws, and the odd cocked die."""

import itertools

from glueckhaus_cam.simulation.stage import Film, Stage

FPS = 15
COCKED_EVERY = 7  # Throws.
LOOK_SECONDS = 2.0  # Dice lie this long, so that a viewer can compare them with the cue.
ASK_SECONDS = 3.5  # Long enough for the table to say that a die is cocked.


def demo_frames(throws: int | None, seed: int = 0) -> Film:
    """A film of this many throws, or an endless one."""
    stage = Stage(seed, FPS)
    yield from stage.hold(0.5)
    for number in itertools.count(1) if throws is None else range(1, throws + 1):
        first, second = stage.rng.integers(1, 7, 2).tolist()
        cocked = number % COCKED_EVERY == COCKED_EVERY // 2
        yield from stage.throw(first, second, cocked=cocked)
        if cocked:
            yield from stage.hold(ASK_SECONDS)
            yield from stage.reach(take=[1])
            yield from stage.throw(second, first=1)
        yield from stage.hold(LOOK_SECONDS)
        yield from stage.reach(take=[0, 1])
        yield from stage.hold(0.3)
