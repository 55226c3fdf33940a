import numpy as np

from glueckhaus_cam.vision.dice.reading import Die, Reason
from glueckhaus_cam.vision.dice.tilt_check import TiltCheck


def die(place, lean=0j, under_camera=300 + 200j, cocked=0.01):
    return Die(1, place.real, place.imag, 40, 1, normal=(place - under_camera) / 40 / 20 + lean, cocked=cocked)


def practised(**view):
    level = TiltCheck()
    level.learn([die(place, **view) for place in (100 + 100j, 500 + 120j, 250 + 400j, 480 + 380j)])
    return level


def doubts(level, *dice):
    return [die.doubt for die in level.checked(dice)]


def test_flat_dice_never_lean_wherever_the_camera_hangs():
    rng = np.random.default_rng(0)
    for under_camera, one, other in rng.uniform(-100, 700, (200, 3, 2)) @ [1, 1j]:
        pair = [die(place, under_camera=under_camera) for place in (one, other)]
        assert doubts(TiltCheck(), *pair) == doubts(practised(under_camera=under_camera), *pair) == [None, None]


def test_a_die_that_leans_on_the_wall_and_faces_the_camera_is_cocked():
    leaning = die(620 + 200j, lean=-0.4)
    assert abs(leaning.normal) < 0.01
    assert doubts(practised(), die(200 + 200j), leaning) == [None, Reason.COCKED]


def test_before_any_throw_two_dice_are_compared_with_each_other():
    assert doubts(TiltCheck(), die(200 + 200j), die(400 + 200j, lean=0.6j)) == [None, Reason.COCKED]


def test_when_every_die_leans_the_camera_has_turned():
    assert doubts(practised(), die(200 + 200j, lean=0.5), die(400 + 300j, lean=0.5)) == [None, None]


def test_a_die_that_looks_more_cocked_than_the_others_is_doubted():
    pair = die(200 + 200j), die(400 + 300j, cocked=0.15)
    assert doubts(TiltCheck(), *pair) == doubts(practised(), *pair) == [None, Reason.COCKED]


def test_under_a_slanted_camera_all_dice_may_look_a_little_cocked():
    pair = die(200 + 200j, cocked=0.08), die(400 + 300j, cocked=0.15)
    assert doubts(TiltCheck(), *pair) == doubts(practised(cocked=0.1), *pair) == [None, None]
