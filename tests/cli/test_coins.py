import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from glueckhaus_cam.cli.coins import command
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.simulation import counters
from glueckhaus_cam.simulation.trays import Piece, Tray

PLACES = (200 + 150j, 245 + 160j, 420 + 330j)


@pytest.fixture
def picture(tmp_path):
    rng, tray = np.random.default_rng(0), Tray.plain()
    frame = tray.picture.copy()
    tray.die(rng, 1, 400 + 150j, 0.4).paint(frame)
    for place, width in zip(PLACES, (40, 50, 32), strict=True):
        Piece(place, counters.counter(rng, width)).paint(frame)
    cv2.imwrite(str(tmp_path / "coins.png"), frame)
    return str(tmp_path / "coins.png")


def run(*arguments):
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)


def test_coins_are_counted_and_placed_and_a_die_is_not_one(picture, tmp_path):
    line = json.loads(run(picture, "--coin-px", "40", "--json", "--annotate", str(tmp_path / "marked")).stdout)
    places = sorted((complex(coin["x"], coin["y"]) for coin in line["coins"]), key=abs)
    assert line["sure"] and places == pytest.approx(PLACES, abs=4)
    assert (tmp_path / "marked" / "coins.png").exists()


def test_an_unreadable_picture_is_named_and_the_others_are_still_counted(picture):
    result = run("missing.jpg", picture, "--coin-px", "40")
    assert result.return_value == 2
    assert "missing.jpg" in result.output and "coins.png: 3 coins" in result.output


@pytest.mark.parametrize("size", ["0", "nan", "1e9"])
def test_an_impossible_size_is_refused(picture, size):
    with pytest.raises(BadInputError, match="--coin-px from"):
        run(picture, "--coin-px", size)
