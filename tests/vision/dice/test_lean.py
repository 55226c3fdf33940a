"""Which way is up: from normals alone, and through the reader on rendered dice."""

import cv2
import numpy as np
import pytest

from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray
from glueckhaus_cam.vision.dice.lean import elsewhere, find_up, remembered
from glueckhaus_cam.vision.dice.reading import Die, Reason
from tests.vision.dice.pictures import picture

PLACES = (100 + 100j, 500 + 120j, 250 + 400j, 480 + 380j, 300 + 150j, 120 + 330j)
FAR = (130 + 110j, 510 + 110j)  # Where dice show the most of their sides.


def die(place, lean=0j, under_camera=300 + 200j):
    return Die(1, place.real, place.imag, 40, 1, normal=(place - under_camera) / 40 / 20 + lean)


def leaning(dice, earlier=()):
    up = find_up([*earlier, *dice])
    return [up.leans(each) for each in dice]


def aslant(degrees, seed=0):
    return Stage(seed, tray=Tray.plain().seen_from(degrees))


def test_flat_dice_never_lean_wherever_the_camera_hangs():
    for under_camera, one, other in np.random.default_rng(0).uniform(-100, 700, (200, 3, 2)) @ [1, 1j]:
        earlier = [die(place, under_camera=under_camera) for place in PLACES]
        assert leaning([die(place, under_camera=under_camera) for place in (one, other)], earlier) == [False, False]


def test_a_die_that_leans_on_the_wall_and_faces_the_camera_leans():
    facing = die(620 + 200j, lean=-0.4)
    assert abs(facing.normal) < 0.01
    assert leaning([die(200 + 200j), facing], [die(place) for place in PLACES]) == [False, True]


def test_before_any_throw_two_dice_are_compared_with_each_other():
    assert leaning([die(200 + 200j), die(400 + 200j, lean=-0.7j)]) == [False, True]


def test_two_dice_that_lean_alike_do_not_outvote_the_earlier_ones():
    pair = [die(200 + 380j, lean=-0.7j), die(400 + 380j, lean=-0.7j)]
    assert leaning(pair, [die(place) for place in PLACES]) == [True, True]


def test_a_die_that_is_read_again_and_again_is_remembered_once_and_never_vouches_for_itself():
    cocked, earlier = die(200 + 200j, lean=0.7), []
    for _ in range(30):
        earlier = remembered(earlier, [cocked])
    assert (earlier, elsewhere(earlier, [cocked])) == ([cocked], [])


def test_a_camera_that_is_moved_to_the_side_is_followed_within_a_few_throws():
    places, earlier = iter(np.random.default_rng(0).uniform(100, 500, (40, 2)) @ [1, 1j]), []
    for lean in [0] * 12 + [-0.6j] * 8:
        pair = [die(next(places), lean), die(next(places), lean)]
        leans, earlier = leaning(pair, elsewhere(earlier, pair)), remembered(earlier, pair)
    assert leans == [False, False]


@pytest.mark.parametrize("degrees", [30, 40])
@pytest.mark.parametrize("face", range(1, 7))
def test_from_the_side_dice_are_read_by_their_tops(reader, degrees, face):
    stage = aslant(degrees, face)
    stage.lay(0, face, FAR[0])
    stage.lay(1, 7 - face, 330 + 330j)
    frame = picture(stage=stage)
    reading = reader.read_at(frame, stage.die_px)
    assert (reading.sure, reading.faces) == (True, tuple(sorted((face, 7 - face))))
    assert reader.faces_again(frame, reading.dice) == [each.face for each in reading.dice]


@pytest.mark.parametrize("seed", range(8))
def test_from_the_side_a_cocked_die_is_still_asked_about(reader, seed):
    stage = aslant(35, seed)
    stage.lay(1, 5, cocked=True)
    assert reader.read_at(picture(3, stage=stage), stage.die_px).reason is Reason.COCKED


@pytest.mark.parametrize(("degrees", "upside_down"), [(35, False), (35, True), (60, False)])
def test_a_side_is_not_taken_for_the_top(reader, degrees, upside_down):
    stage, earlier, sure = aslant(degrees), [], []
    for _ in range(8):
        faces = sorted(stage.rng.integers(1, 7, 2).tolist())
        frame = picture(*faces, stage=stage)
        reading = reader.read_at(cv2.flip(frame, -1) if upside_down else frame, stage.die_px, earlier)
        assert list(reading.faces) == faces or not reading.sure
        earlier, sure = remembered(earlier, reading.dice), [*sure, reading.sure]
    assert degrees == 60 or all(sure[-3:])


def test_a_lone_cocked_die_is_not_taken_for_a_flat_one_under_a_slanted_camera(reader):
    stage = Stage()
    stage.drop_coin()
    for turn in range(12):
        stage.dice[0] = stage.tray.die(stage.rng, turn % 6 + 1, 320 + 240j, turn, (44, turn * np.pi / 6))
        assert not reader.read_at(picture(stage=stage), stage.die_px).sure


def test_lessons_from_the_side_are_taken_from_the_tops(reader):
    stage = aslant(40)
    stage.lay(0, 6, FAR[1])
    stage.lay(1, 2, 330 + 330j)
    seen = sorted(reader.candidates(picture(stage=stage), stage.die_px), key=lambda each: -each.presence)
    assert {(each.face, each.doubt) for each in seen[:2]} == {(2, None), (6, None)}
