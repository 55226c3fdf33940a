"""Scripted films of a board beside the tray: coins come and go under a hand, and LEDs light."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.simulation import counters, props, textures
from glueckhaus_cam.simulation.boards import draw_board
from glueckhaus_cam.simulation.stage import Film
from glueckhaus_cam.simulation.trays import Piece
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.region import around

SIZE = (1280, 720)  # The tray's film goes in the top left corner.
BOARD_CENTRE = (960, 360)
LED_COLOUR = np.array([0.3, 0.75, 1], np.float32)


class BoardStage:
    def __init__(self, seed: int = 0, fps: float = 15, coin_px: float = 26, degrees: float | None = None) -> None:
        self.rng, self.fps, self.coin_px = np.random.default_rng(seed), fps, coin_px
        board = draw_board(self.rng, coin_px)
        middle = np.array(board.picture.shape[1::-1]) / 2
        turn = cv2.getRotationMatrix2D(middle.tolist(), self.rng.uniform(0, 360) if degrees is None else degrees, 1)
        turn[:, 2] += BOARD_CENTRE - middle
        cloth = textures.hsv(0.11, 0.15, 0.85).tolist()
        top = cv2.warpAffine(board.picture, turn, SIZE, borderValue=cloth)
        self._top = cv2.convertScaleAbs(top, alpha=255)
        self.squares = {number: cv2.transform(corners[None], turn)[0] for number, corners in board.squares.items()}
        self.leds = {number: complex(*turn @ (*place, 1)) for number, place in board.leds.items()}
        self.coins: dict[int, list[Piece]] = {number: [] for number in self.squares}
        self.things: list[Piece] = []  # Whatever else lies on the board.
        self.lit: Sequence[int] = ()
        self.tray: Frame | None = None  # The latest frame of the tray's film.
        self._hand = props.hand(self.rng, coin_px * 0.8, arm=24)
        self._grain = self.rng.normal(0, 2, (SIZE[1] + 32, SIZE[0], 3)).round().astype(np.int8)

    @property
    def layout(self) -> BoardLayout:
        squares = {number: around(map(tuple, corners.round(1).tolist())) for number, corners in self.squares.items()}
        return BoardLayout(squares, self.coin_px)

    def middle(self, square: int) -> complex:
        return complex(*self.squares[square].mean(axis=0))

    def put(self, square: int, place: complex | None = None) -> None:
        """Lay a coin between two frames; unless told where, somewhere near the middle, and clear of the LED."""
        if place is None:
            places = self.middle(square) + self.rng.uniform(-0.7, 0.7, (3, 2)) @ (1, 1j) * self.coin_px
            taken = [self.leds[square], *(coin.place for coin in self.coins[square])]
            place = max(places, key=lambda place: min(abs(place - other) for other in taken))
        self.coins[square].append(Piece(place, counters.counter(self.rng, self.coin_px * self.rng.uniform(0.9, 1.1))))

    def frame(self) -> Frame:
        return self._expose(self._still())

    def hold(self, seconds: float) -> Film:
        still = self._still()
        return (self._expose(still) for _ in range(round(seconds * self.fps)))

    def beside(self, film: Iterable[Frame]) -> Film:
        """The tray's film, with the board lying still beside it."""
        still = self._still()
        for self.tray in film:
            yield self._expose(still)

    def reach(self, square: int, coins: int, linger: float = 0.3) -> Film:
        """A hand puts so many coins on a square, or takes them if the number is negative."""
        way = np.exp(1j * self.rng.choice([-1, 1]) * self.rng.uniform(1.3, 1.6))
        sprite = props.turned(self._hand, -np.degrees(np.angle(way)))
        hand = Piece(self.middle(square) - way * self.coin_px, (sprite,))
        steps = np.linspace(450, 0, max(2, round(0.25 * self.fps)))
        yield from self._carry(hand, [*(way * steps), *[0j] * round(linger * self.fps)])
        for _ in range(coins):
            self.put(square)
        del self.coins[square][max(0, len(self.coins[square]) + min(coins, 0)) :]
        yield from self._carry(hand, list(way * steps[::-1]))

    def _carry(self, hand: Piece, offsets: Sequence[complex]) -> Film:
        still = self._still()
        for offset in offsets:
            replace(hand, place=hand.place + offset).paint(frame := still.copy())
            yield self._expose(frame)

    def _still(self) -> Frame:
        frame = self._top.copy()
        for piece in (*(coin for coins in self.coins.values() for coin in coins), *self.things):
            piece.paint(frame)
        for square in self.lit:
            place, reach = self.leds[square], round(self.coin_px * 1.5)
            left, top = max(0, round(place.real) - reach), max(0, round(place.imag) - reach)
            near = frame[top : top + 2 * reach, left : left + 2 * reach]
            light = counters.glow(near.shape[:2], place - complex(left, top), reach / 10, reach / 4, LED_COLOUR)
            near[:] = (near + light * 255).clip(0, 255)
        return frame

    def _expose(self, still: Frame) -> Frame:
        top = self.rng.integers(32)
        frame = cv2.add(still, self._grain[top : top + SIZE[1]], dtype=cv2.CV_8U)
        if self.tray is not None:
            frame[: self.tray.shape[0], : self.tray.shape[1]] = self.tray
        return frame
