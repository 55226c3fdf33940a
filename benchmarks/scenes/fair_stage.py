"""The demo's stage, with all that a fair does to the dice, the light and the camera."""

from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.simulation import trays
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.stage import Film, Stage
from glueckhaus_cam.simulation.textures import blur
from glueckhaus_cam.simulation.trays import SHAPE, Piece
from glueckhaus_cam.vision.dice.reading import Frame


class FairStage(Stage):
    exposure, flicker = 1.0, 0.0
    shift = 0j  # Of the picture, since the camera was bumped.

    def rock(self, number: int, seconds: float) -> Film:
        """A die rocks on its edges, and ends flat."""
        die, still = self.dice[number], self._still(without=[number])
        for done in self.steps(seconds):
            lean = (16 * np.sin(done * seconds * 17), 0)
            self.tray.die(np.random.default_rng(0), die.face, die.place, 0, lean).paint(frame := still.copy())
            yield self._expose(frame)
        self.dice[number] = self.tray.die(np.random.default_rng(0), die.face, die.place, 0)

    def nudge(self, die_widths: float = 0.6, seconds: float = 0.3) -> Film:
        """Slide every die towards the middle."""
        before = dict(self.dice)
        middle = complex(*SHAPE[::-1]) / 2 - sum(die.place for die in before.values()) / len(before)
        for done in self.steps(seconds):
            for number, die in before.items():
                heading = np.exp(1j * (np.angle(middle) + number * 0.5))
                self.dice[number] = replace(die, place=die.place + heading * die_widths * self.die_px * done)
            yield self._expose(self._still())

    def bump(self, shift: complex) -> Film:
        """The camera shakes, and ends with the picture moved by `shift` pixels."""
        still, end = self._still(), self.shift + shift
        for done in self.steps(0.4):
            self.shift = end + complex(*self.rng.normal(0, 10, 2)) * (1 - done)
            yield self._expose(still)
        self.shift = end

    def shadow(self, seconds: float = 1) -> Film:
        """Someone walks between the sun and the tray."""
        cover = np.zeros((SHAPE[0], 260), np.float32)
        cover[:, 50:-50] = self.rng.uniform(0.3, 0.6)
        band = Sprite(-260, 0, np.zeros(3, np.float32), blur(cover, self.rng.uniform(3, 20)))
        yield from self.carry(Piece(0, (band,)), [(SHAPE[1] + 260) * done for done in self.steps(seconds)])

    def sleeve(self, seconds: float) -> Film:
        """A sleeve waves over the tray's left edge."""
        arm = Piece(complex(trays.LEFT + 25 - self._hand.cover.shape[1], SHAPE[0] / 2), (self._hand,))
        yield from self.carry(arm, [(8 + 40j) * np.sin(done * seconds * 9) for done in self.steps(seconds)])

    def _expose(self, frame: Frame) -> Frame:
        if self.shift:
            rows, columns = (round(part) for part in (self.shift.imag, self.shift.real))
            border = (max(rows, 0), max(-rows, 0), max(columns, 0), max(-columns, 0))
            frame = cv2.copyMakeBorder(frame, *border, cv2.BORDER_REPLICATE)
            frame = frame[border[1] : border[1] + SHAPE[0], border[3] : border[3] + SHAPE[1]]
        gain = self.exposure * (1 + self.flicker * np.sin((self.frames + 1) * 2.1))
        return super()._expose(frame if gain == 1 else cv2.convertScaleAbs(frame, alpha=gain))
