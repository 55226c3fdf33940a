"""Each kind of scene that could fool the watcher or silence it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.scenes.fair_stage import FairStage
from glueckhaus_cam.simulation import props, textures
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.stage import Film
from glueckhaus_cam.simulation.trays import SHAPE, Piece

MIDDLE = complex(*SHAPE[::-1]) / 2
SKIN = np.array([0.42, 0.55, 0.8], np.float32)
LEATHER = np.array([0.15, 0.25, 0.42], np.float32)
PINCH = ((-0.9 + 1.2j, 0.42, 1.9), (0.9 + 1.2j, 0.42, 1.9), (4j, 1.9, 2), (7j, 1.3, 3))


def blurred(film: Film, sigma: float) -> Film:
    side = 2 * round(sigma) + 1
    return (cv2.blur(cv2.blur(cv2.blur(frame, (side, side)), (side, side)), (side, side)) for frame in film)


def shaded(film: Film, light: Iterator[np.ndarray]) -> Film:
    """`light` gives a gain for each pixel of each frame."""
    for frame, gain in zip(film, light, strict=False):
        yield cv2.multiply(frame, cv2.merge([gain.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def blob(stage: FairStage, colour: np.ndarray, *ellipses: tuple[complex, float, float]) -> tuple[Sprite, Sprite]:
    """A rounded thing and its shadow. Each ellipse is a middle, a half width and a half height, in die widths."""
    unit, reach = stage.die_px, round(10 * stage.die_px)
    mask = np.zeros((2 * reach, reach), np.uint8)
    for middle, across, down in ellipses:
        centre = (round(reach / 2 + middle.real * unit), round(reach + middle.imag * unit))
        cv2.ellipse(mask, centre, (round(across * unit), round(down * unit)), 0, 0, 360, 1, cv2.FILLED)
    height = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (unit * 0.4), 1)
    body = Sprite(
        -reach // 2, -reach, colour * (0.65 + 0.35 * height[..., None]), textures.blur(mask * np.float32(1), 1)
    )
    return props.drop_shadow(body, np.array([7, 7]), 4, 0.35), body


def visit(stage: FairStage, piece: Piece, seconds: float, meanwhile: Callable[[], object] = lambda: None) -> Film:
    """The piece comes in from below, stays, and leaves."""
    away = (SHAPE[0] + 3 * stage.die_px - piece.place.imag) * 1j
    yield from stage.carry(piece, [away * (1 - done) for done in stage.steps(0.4)])
    meanwhile()
    yield from stage.carry(piece, [np.exp(9j * done * seconds) for done in stage.steps(seconds)])
    yield from stage.carry(piece, [away * done for done in stage.steps(0.4)])


def between_the_dice(stage: FairStage) -> complex:
    return sum(die.place for die in stage.dice.values()) / len(stage.dice)


# Counted dice lie on the tray. None of these may count.


def pushed_to_the_next_player(stage: FairStage) -> Film:
    return stage.nudge(3, seconds=0.7)


def pushed_under_a_hand(stage: FairStage) -> Film:
    def push() -> None:
        way = MIDDLE - between_the_dice(stage) + 1
        for number, die in stage.dice.items():
            stage.dice[number] = replace(die, place=die.place + way / abs(way) * stage.die_px * (1 + 0.8 * number))

    return visit(stage, Piece(between_the_dice(stage), blob(stage, SKIN, (0, 4.9, 4.5), (6j, 1.3, 4))), 0.5, push)


def stand_twisted(stage: FairStage) -> Film:
    for degrees in (6, 13, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 13, 6):
        turn = cv2.getRotationMatrix2D((MIDDLE.real, MIDDLE.imag), degrees, 1)
        yield cv2.warpAffine(next(stage.hold(0)), turn, SHAPE[::-1], borderMode=cv2.BORDER_REFLECT)


def refocused(stage: FairStage) -> Film:
    return blurred(stage.hold(1.2), stage.rng.uniform(4, 14))


def under_a_cup_of_the_floors_colour(stage: FairStage) -> Film:
    floor = np.median(stage.tray.picture[200:280, 280:360], axis=(0, 1)).astype(np.float32) / 255
    return visit(stage, Piece(between_the_dice(stage), blob(stage, floor, (0, 4.5, 4.5))), 2)


def one_turned_over(stage: FairStage) -> Film:
    die = stage.dice[0]
    hand = Piece(die.place, blob(stage, SKIN, (0.3j, 1.2, 1.3), (4j, 1.5, 4)))
    return visit(stage, hand, 0.4, lambda: stage.lay(0, die.face % 6 + 1, die.place + 5))


def laid_with_the_king_up(stage: FairStage) -> Film:
    """A hand takes the dice away, and brings them back one by one between finger and thumb."""
    yield from stage.reach(take=list(stage.dice))
    hand = blob(stage, SKIN, *PINCH)
    for number, place in enumerate((MIDDLE - 90, MIDDLE + 90)):
        die = stage.tray.die(stage.rng, 6, place, 0)
        away = (SHAPE[0] + stage.die_px - place.imag) * 1j
        yield from stage.carry(Piece(place, (die.sprites[-1], *hand)), [away * (1 - done) for done in stage.steps(0.5)])
        stage.dice[number] = die
        yield from stage.carry(Piece(place, hand), [0 for _ in stage.steps(0.2)])
        yield from stage.carry(Piece(place, hand), [away * done for done in stage.steps(0.4)])


def laid_quickly_far_apart(stage: FairStage) -> Film:
    """A hand passes over the empty tray, and leaves a six at each of two short stops."""
    hand = blob(stage, SKIN, (0, 2.2, 2.4), (6j, 1.3, 4))
    stops = [MIDDLE - 120 + 450j, MIDDLE - 120, MIDDLE + 120, MIDDLE + 120 + 450j]
    for number, (start, end) in enumerate(itertools.pairwise(stops)):
        yield from stage.carry(Piece(start, hand), [(end - start) * done for done in stage.steps(0.3)])
        if number < 2:
            stage.lay(number, 6, end)
            yield from stage.carry(Piece(end, hand), [0 for _ in stage.steps(0.1)])


def from_under_a_cup(stage: FairStage, first: int, second: int) -> Film:
    """A cup is slammed down on the empty tray, and lifted off two dice."""

    def land() -> None:
        stage.lay(0, first, MIDDLE - 30 + 5j)
        stage.lay(1, second, MIDDLE + 30 - 10j)

    return visit(stage, Piece(MIDDLE, blob(stage, LEATHER, (0, 2.4, 2.4))), 0.8, land)


MEDDLINGS = (
    pushed_to_the_next_player,
    pushed_under_a_hand,
    stand_twisted,
    refocused,
    under_a_cup_of_the_floors_colour,
    one_turned_over,
)

# The tray is empty. Each of these ends with a fair throw of the faces given, which then rests for a while.


def one_held_between_fingers(stage: FairStage, first: int, second: int) -> Film:
    yield from stage.throw(first)
    place = stage.tray.free_place(stage.rng, [stage.dice[0].place], 4)
    place += (stage.dice[0].place.imag > place.imag) * (stage.dice[0].place.imag - place.imag) * 1j  # Clear of the arm.
    hand = blob(stage, SKIN, *PINCH)
    held = stage.tray.die(stage.rng, second % 6 + 1, place, 0)
    yield from visit(stage, Piece(place, (*hand, held.sprites[-1])), 1.2)
    yield from itertools.chain(stage.throw(second, first=1), stage.hold(1.2))


def shown_on_a_palm(stage: FairStage, first: int, second: int) -> Film:
    dice = [
        props.moved(stage.tray.die(stage.rng, face % 6 + 1, MIDDLE, 0).sprites[-1], side * stage.die_px, 0)
        for face, side in ((first, -0.8), (second, 0.8))
    ]
    yield from visit(stage, Piece(MIDDLE, (*blob(stage, SKIN, (0, 2.4, 2.6), (6j, 1.3, 4)), *dice)), 1.5)
    yield from itertools.chain(stage.throw(first, second), stage.hold(1.2))


def frame_repeated_while_they_tumble(stage: FairStage, first: int, second: int) -> Film:
    """The repeated frame shows other faces, flat and sharp."""
    yield from itertools.islice(stage.throw(first % 6 + 1, second), max(1, round(0.3 * stage.fps)))
    tumbling = next(stage.hold(0))
    yield tumbling
    yield from (tumbling for _ in stage.hold(0.6))
    yield from itertools.chain(stage.throw(first, second), stage.hold(1.2))


def in_wind(stage: FairStage, first: int, second: int) -> Film:
    calm = stage.shift
    for frame in itertools.chain(stage.hold(0.3), stage.throw(first, second), stage.hold(2)):
        stage.shift = calm + 14 * complex(np.sin(17 * stage.seconds), np.sin(13 * stage.seconds))
        yield frame
    stage.shift = calm


def in_gusty_leaf_shade(stage: FairStage, first: int, second: int) -> Film:
    leaves = 0.8 + 0.3 * textures.noise(stage.rng, (SHAPE[0], SHAPE[1] + 100), 40).clip(-1, 1)
    sway = (leaves[:, round(50 + 45 * np.sin(5 * stage.seconds)) :][:, : SHAPE[1]] for _ in itertools.count())
    return shaded(itertools.chain(stage.hold(0.3), stage.throw(first, second), stage.hold(2)), sway)


def under_lamp_bands(stage: FairStage, first: int, second: int) -> Film:
    rows = np.indices(SHAPE)[0]
    bands = (0.8 + 0.35 * np.sin(rows / 20 + 21 * stage.seconds) for _ in itertools.count())
    return shaded(itertools.chain(stage.hold(0.3), stage.throw(first, second), stage.hold(2)), bands)


def blurred_and_soon_picked_up(stage: FairStage, first: int, second: int) -> Film:
    films = stage.hold(0.3), stage.throw(first, second), stage.hold(1.1), stage.reach(take=[0, 1])
    return blurred(itertools.chain(*films), stage.rng.uniform(3, 5))


HARD_THROWS = (
    one_held_between_fingers,
    shown_on_a_palm,
    frame_repeated_while_they_tumble,
    in_wind,
    in_gusty_leaf_shade,
    under_lamp_bands,
    blurred_and_soon_picked_up,
)
