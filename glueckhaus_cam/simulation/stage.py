"""Scripted films of a tray. Each action yields its frames; dice are rendered once, and their motion is composited."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.simulation import props, trays
from glueckhaus_cam.simulation.trays import SHAPE, Piece, Tray
from glueckhaus_cam.vision.dice.reading import Frame

Film = Iterator[Frame]

ROLL_SECONDS = 0.5
COCKED_DEGREES = (38, 45)


class Stage:
    def __init__(self, seed: int = 0, fps: float = 15, tray: Tray | None = None, noise: float = 2) -> None:
        self.rng, self.fps, self.tray = np.random.default_rng(seed), fps, tray or Tray.plain()
        self.dice: dict[int, Piece] = {}  # By number, from 0.
        self.coins: list[Piece] = []
        self.frames = 0
        self._hand = props.hand(self.rng, self.die_px * 1.1, arm=10)
        self._grain = self.rng.normal(0, noise, (SHAPE[0] + 64, SHAPE[1], 3)).round().astype(np.int8)

    @property
    def die_px(self) -> float:
        return self.tray.view.die_px

    @property
    def seconds(self) -> float:
        """The time of the frame last yielded."""
        return (self.frames - 1) / self.fps

    def lay(self, number: int, face: int, place: complex | None = None, cocked: bool = False) -> None:
        """Put a die down between two frames; unless told where, well away from the others and from where it lay."""
        if place is None:
            place = self.tray.free_place(self.rng, [piece.place for piece in (*self.dice.values(), *self.coins)])
        lean = (self.rng.uniform(*COCKED_DEGREES) if cocked else 0, self.rng.uniform(0, 6.28))
        self.dice[number] = self.tray.die(self.rng, face, place, self.rng.uniform(0, 6.28), lean)

    def drop_coin(self) -> None:
        place = self.tray.free_place(self.rng, [die.place for die in self.dice.values()])
        self.coins.append(Piece(place, (props.coin(self.rng, self.die_px),)))

    def hold(self, seconds: float) -> Film:
        still = self._still()
        for _ in self.steps(seconds):
            yield self._expose(still)

    def throw(self, *faces: int, first: int = 0, cocked: bool = False, spin_seconds: float = 0) -> Film:
        """Throw dice `first`, `first + 1`… The last of them may spin on a corner, or end cocked."""
        numbers = range(first, first + len(faces))
        for number, face in zip(numbers, faces, strict=True):
            self.lay(number, face, cocked=cocked and number == numbers[-1])
        yield from self.roll_in(numbers, spin_seconds)

    def roll_in(self, numbers: Sequence[int], spin_seconds: float = 0) -> Film:
        """Roll these dice from the tray's edge to where they were laid."""
        still = self._still(without=numbers)
        start = complex(self.rng.choice([trays.LEFT, trays.RIGHT]), self.rng.uniform(trays.TOP, trays.BOTTOM))
        tumbling = self.tray.die(self.rng, int(self.rng.integers(1, 7)), self.dice[numbers[-1]].place, 0, (50, 0.8))
        for done in self.steps(ROLL_SECONDS):
            frame, left = still.copy(), (1 - done) ** 1.5
            for die in (self.dice[number] for number in numbers):
                shown = tumbling if done < 0.6 else die
                replace(shown, place=die.place + (start - die.place) * left).paint(frame, left * 500)
            yield self._expose(frame)
        if spin_seconds:
            still = self._still(without=numbers[-1:])
            for done in self.steps(spin_seconds):
                tumbling.paint(frame := still.copy(), (1.3 - done) ** 2 * 400 * spin_seconds)
                yield self._expose(frame)

    def reach(self, take: Sequence[int] = (), linger: float = 0.1) -> Film:
        """A hand sweeps over the dice, lingers, and leaves with those in `take`."""
        places = [self.dice[number].place for number in take or self.dice] or [complex(*SHAPE[::-1]) / 2]
        target, arm = sum(places) / len(places), np.exp(1j * self.rng.uniform(0, 6.28))
        hand = Piece(target - arm * self.die_px * 5, (props.turned(self._hand, -np.degrees(np.angle(arm))),))
        yield from self.carry(hand, [arm * 450 * (1 - done) for done in self.steps(0.25)])
        yield from self.carry(hand, [0 for _ in self.steps(linger)])
        for number in take:
            del self.dice[number]
        yield from self.carry(hand, [arm * 450 * done for done in self.steps(0.25)])

    def carry(self, piece: Piece, offsets: Sequence[complex]) -> Film:
        still = self._still()
        for offset in offsets:
            replace(piece, place=piece.place + offset).paint(frame := still.copy())
            yield self._expose(frame)

    def steps(self, seconds: float) -> list[float]:
        """For each frame of an action, the share of it that is done."""
        count = max(1, round(seconds * self.fps))
        return [(step + 0.5) / count for step in range(count)]

    def _still(self, without: Sequence[int] = ()) -> Frame:
        frame = self.tray.picture.copy()
        for piece in (*self.coins, *(die for number, die in self.dice.items() if number not in without)):
            piece.paint(frame)
        return frame

    def _expose(self, frame: Frame) -> Frame:
        self.frames += 1
        top = self.rng.integers(64)
        return cv2.add(frame, self._grain[top : top + SHAPE[0]], dtype=cv2.CV_8U)
