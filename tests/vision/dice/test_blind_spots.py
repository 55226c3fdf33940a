"""Things that look like a fair throw of dice with pips, and dice that look like an empty tray."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import SHAPE, Piece, Tray
from glueckhaus_cam.vision.dice.classifier import SURE_CONFIDENCE
from glueckhaus_cam.vision.dice.reading import Reason
from tests.vision.dice.pictures import numeral_stage, picture
from training import game_boards, numerals

FIRST_SEED = 4 * 10**9  # Far from the seeds of training.
MIDDLE = 320 + 240j


def generators(count):
    return [np.random.default_rng(FIRST_SEED + seed) for seed in range(count)]


def repainted(body, pips, floor):
    """The plain tray in other shades of grey, from 0 to 1."""
    tray = Tray.plain()
    faces = tuple(replace(face, colour=np.full(3, pips, np.float32)) for face in tray.style.faces)
    style = replace(tray.style, faces=faces, colour=np.full(3, body, np.float32), dent=1.2)
    return Stage(tray=replace(tray, style=style, picture=np.full_like(tray.picture, floor * 255)))


@pytest.mark.parametrize("make", [numerals.numeral_die, numerals.emblem_die])
def test_numerals_and_emblems_are_asked_about_for_that_reason(reader, make):
    stages = [Stage(seed, tray=Tray.random(rng, make(rng))) for seed, rng in enumerate(generators(6))]
    reasons = [reader.read_at(picture(1 + n, 6 - n, stage=s), s.die_px).reason for n, s in enumerate(stages)]
    assert None not in reasons
    assert reasons.count(Reason.NOT_PIPS) >= 5


def test_a_die_that_is_no_cube_is_asked_about_for_that_reason(reader):
    stage, reasons = Stage(), []
    for rng in generators(8):
        stage.dice[1] = Piece(MIDDLE, (numerals.polyhedron(rng, stage.die_px, stage.tray.light),))
        reasons.append(reader.read_at(picture(3, stage=stage), stage.die_px).reason)
    assert None not in reasons
    assert reasons.count(Reason.NOT_PIPS) >= 7


@pytest.mark.parametrize("shades", [(0.06, 0.7, 0.1), (0.85, 0.66, 0.5)], ids=["black on dark", "unpainted"])
@pytest.mark.parametrize("face", [1, 2, 5])
def test_a_dim_die_is_read_with_no_size_given(reader, shades, face):
    stage = repainted(*shades)
    stage.lay(0, face, MIDDLE)
    assert reader.read(picture(stage=stage)[140:340, 200:440]).faces == (face,)


def test_the_squares_of_a_game_board_are_no_dice(reader):
    readings = []
    for rng in generators(4):
        board = cv2.convertScaleAbs(game_boards.board(rng, (SHAPE[0], 320), 60)[0], alpha=255)
        readings.append(reader.read(np.hstack([picture(3, 4), board])))
    assert all(reading.faces == (3, 4) for reading in readings if reading.sure)
    assert sum(reading.sure for reading in readings) >= 2


def test_a_sure_die_never_has_a_low_confidence(reader):
    frames = [cv2.GaussianBlur(picture(1, 2, 3, 4, 5, 6), (0, 0), sigma) for sigma in (3, 4, 4.5, 5, 5.5)]
    dice = [die for frame in frames for die in reader.read_at(frame, 38).dice]
    assert min(die.confidence for die in dice) < SURE_CONFIDENCE <= min(die.confidence for die in dice if not die.doubt)


@pytest.mark.parametrize("sides", [4, 6])
def test_a_tray_is_not_taken_for_a_die_with_the_die_as_its_pip(reader, sides):
    stage = numeral_stage()
    floor = np.full_like(stage.tray.picture, 60)
    corners = MIDDLE + 200 * np.exp(2j * np.pi * (np.arange(sides) + 0.5) / sides)
    cv2.fillConvexPoly(floor, np.column_stack([corners.real, corners.imag]).astype(np.int32), (70, 70, 200))
    stage.tray = replace(stage.tray, picture=floor, style=replace(stage.tray.style, colour=np.float32([0.3, 0.2, 0.1])))
    stage.lay(0, 4, MIDDLE)
    reading = reader.read(picture(stage=stage))
    assert not reading.sure
    assert all(die.size < 2 * stage.die_px for die in reading.dice)


def test_at_a_table_a_clear_die_is_not_read_with_the_pips_that_show_through_it(reader):
    tray = Tray.random(np.random.default_rng(10**9 + 59))
    assert tray.style.clear
    stages = [Stage(seed, tray=tray) for seed in (3, 13)]
    dice = [die for stage in stages for die in reader.read_at(picture(2, 2, stage=stage), stage.die_px).dice]
    assert {die.face for die in dice if not die.doubt} == {2}
