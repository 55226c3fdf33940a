import cv2
import numpy as np
import pytest

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.simulation import trays
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray
from glueckhaus_cam.vision.dice.networks import MODELS
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reason
from tests.vision.dice.pictures import picture


def test_any_number_of_dice_is_read_where_they_lie(reader):
    stage = Stage()
    reading = reader.read(picture(1, 2, 3, 4, 5, 6, 6, 1, stage=stage), stage.die_px)
    assert (reading.sure, reading.faces) == (True, (1, 1, 2, 3, 4, 5, 6, 6))
    for laid in stage.dice.values():
        assert min(abs(complex(die.x, die.y) - laid.place) for die in reading.dice if die.face == laid.face) < 12


@pytest.mark.parametrize("zoom", [0.65, 1, 4])
@pytest.mark.parametrize("hint", [None, 38, 400])
def test_the_size_of_a_die_is_found_even_when_the_hint_is_wrong(reader, zoom, hint):
    reading = reader.read(cv2.resize(picture(2, 5), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC), hint)
    assert (reading.sure, reading.faces) == (True, (2, 5))


def test_a_die_that_fills_the_picture_is_read(reader):
    stage = Stage()
    frame = picture(5, stage=stage)
    [die] = reader.read(frame, stage.die_px).dice
    close_up = cv2.getRectSubPix(frame, (round(die.size / 0.75),) * 2, (die.x, die.y))
    assert reader.read(cv2.resize(close_up, (200, 200))).faces == (5,)


@pytest.mark.parametrize("seed", range(4))
def test_an_empty_tray_with_coins_is_surely_empty(reader, seed):
    stage = Stage(seed)
    for _ in range(5):
        stage.drop_coin()
    reading = reader.read(picture(stage=stage))
    assert (reading.sure, reading.dice) == (True, ())


def test_a_cocked_die_makes_the_reading_unsure(reader):
    stage = Stage()
    stage.lay(1, 5, 320 + 240j, cocked=True)
    assert reader.read(picture(3, stage=stage), stage.die_px).reason is Reason.COCKED


def test_a_die_cut_by_the_edge_is_not_announced(reader):
    stage = Stage()
    stage.lay(1, 6, 320 + 240j)
    assert not reader.read(picture(stage=stage)[:, :324], stage.die_px).sure


def test_side_faces_at_the_corner_of_the_tray_add_no_pips(reader):
    stage = Stage()
    for number, (x, y) in enumerate(trays.CORNERS):
        stage.lay(number, number + 1, complex(x, y) * 0.86 + (320 + 240j) * 0.14)
    reading = reader.read(picture(stage=stage), stage.die_px)
    assert (reading.sure, reading.faces) == (True, (1, 2, 3, 4))


@pytest.mark.parametrize("sigma", [0.5, 1, 1.5])
def test_a_slightly_blurred_six_is_surely_a_six(reader, sigma):
    reading = reader.read(cv2.GaussianBlur(picture(6, 6), (0, 0), sigma), 38)
    assert (reading.sure, reading.faces) == (True, (6, 6))


@pytest.mark.parametrize("sigma", [2, 3, 4, 5, 6, 8, 12])
def test_a_blurred_six_is_a_six_or_a_question(reader, sigma):
    reading = reader.read(cv2.GaussianBlur(picture(6, 6), (0, 0), sigma), 38)
    assert reading.faces == (6, 6) or not reading.sure


def test_random_dice_on_random_trays_are_mostly_read_and_never_misread(reader):
    sure = 0
    for seed in range(25):
        rng = np.random.default_rng(seed)
        stage, faces = Stage(seed, tray=Tray.random(rng)), sorted(rng.integers(1, 7, 2).tolist())
        reading = reader.read(picture(*faces, stage=stage), stage.die_px)
        assert list(reading.faces) == faces or not reading.sure, seed
        sure += reading.sure
    assert sure >= 20


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (17, 23)])
@pytest.mark.parametrize("hint", [None, 8, 4000])
def test_a_picture_of_any_shape_gets_an_answer(reader, shape, hint):
    assert reader.read(np.full((*shape, 3), 128, np.uint8), hint).dice == ()


def test_the_models_fit_in_five_megabytes():
    assert 0 < sum(model.stat().st_size for model in MODELS.iterdir()) <= 5_000_000


def test_a_damaged_model_names_the_cure(tmp_path):
    (tmp_path / "finder.onnx").write_bytes((MODELS / "finder.onnx").read_bytes()[:1000])
    with pytest.raises(GlueckhausError, match="Install Glückhaus Cam again"):
        Reader(tmp_path)
