"""A few of the cuts that benchmarks.power_cuts makes by the hundred. Each raises if a promise is broken."""

import os
import sqlite3
from contextlib import ExitStack, closing

import pytest

from benchmarks.power_cuts.cuts import Cuts
from benchmarks.power_cuts.process import BrokenPromiseError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and sockets of POSIX")


@pytest.fixture
def cuts(tmp_path):
    with ExitStack() as stack:
        yield Cuts(tmp_path, 0, stack)


def test_every_announced_roll_survives_a_kill_and_the_game_resumes(cuts):
    for _ in range(3):
        cuts.typed()
    cuts.play_through()
    assert len(cuts.replay.log) >= cuts.replay.announced >= 2 and cuts.replay.resumes


def test_a_killed_setup_loses_nothing_and_dice_left_on_the_tray_do_not_count_again(cuts):
    cuts.calibrate()
    cuts.setup()
    assert cuts.filmed() and cuts.filmed()
    assert cuts.left_lying and cuts.replay.announced > 1


def test_a_killed_restore_leaves_all_of_the_old_data_or_all_of_the_new(cuts):
    cuts.restore()
    assert cuts.old_kept + cuts.new_kept == 1


def test_the_witness_notices_a_lost_roll(cuts):
    with closing(sqlite3.connect(cuts.replay.data / "log.sqlite")) as database, database:
        database.execute("UPDATE rolls SET status = 'undone'")
    with pytest.raises(BrokenPromiseError, match="Earlier rolls"):
        cuts.play_through()
