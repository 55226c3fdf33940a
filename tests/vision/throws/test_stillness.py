"""Telling a still picture from a moving one."""

import pytest

from benchmarks.scenes.fair_stage import FairStage
from glueckhaus_cam.simulation import trays
from glueckhaus_cam.vision.throws.stillness import Stillness


def still_for(stillness, stage, film):
    return [stillness.see(frame, stage.seconds) for frame in film][-1]


@pytest.mark.parametrize("die_px", [38, None])
def test_it_counts_the_seconds_since_the_last_motion_through_flicker(die_px):
    stage, stillness = FairStage(), Stillness(die_px)
    stage.flicker = 0.05
    assert still_for(stillness, stage, stage.hold(1)) == pytest.approx(1, abs=0.1)
    assert still_for(stillness, stage, stage.throw(2, 5)) == 0
    assert still_for(stillness, stage, stage.hold(2)) == pytest.approx(2, abs=0.15)


def test_a_hand_that_passes_leaves_no_change_and_a_die_does():
    stage, stillness = FairStage(), Stillness(38)
    still_for(stillness, stage, stage.hold(0.2))
    assert stillness.changed()
    stillness.mark()
    still_for(stillness, stage, stage.reach())
    still_for(stillness, stage, stage.hold(0.2))
    assert not stillness.changed()
    stage.lay(0, 3)
    still_for(stillness, stage, stage.hold(0.2))
    assert stillness.changed()


def test_what_happens_beside_the_tray_is_not_motion():
    stage, stillness = FairStage(), Stillness(38, trays.CORNERS)
    still_for(stillness, stage, stage.hold(1))
    stage.lay(0, 3, 18 + 200j)
    assert still_for(stillness, stage, stage.hold(0.2)) > 1
