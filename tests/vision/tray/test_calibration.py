import dataclasses
import errno
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.vision.coins.board_tracker import BoardTracker
from glueckhaus_cam.vision.tray import calibration as calibration_file
from glueckhaus_cam.vision.tray.calibration import (
    FILE_NAME,
    Calibration,
    load_calibration,
    read_squares,
    save_calibration,
)
from glueckhaus_cam.vision.tray.tray_tracker import locate
from tests.camera.helpers import TRAY, drawn_tray, furthest

SAMPLE = Path(__file__).parents[2] / "samples" / "calibration-1.json"
SAMPLE_2 = SAMPLE.with_name("calibration-2.json")
FIELDS = json.loads(SAMPLE_2.read_text())
GOOD = Calibration("USB webcam", (640, 480), 31.5, TRAY, focus=20.0, lights={2: 9, 12: 0})
DAMAGE = [b"", b"\0" * 4096, SAMPLE.read_bytes()[:300], b"[]", b'{"version": 1}', b"[" * 50_000]


def test_a_file_of_the_first_version_opens_and_still_finds_its_tray(tmp_path):
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    calibration, note = load_calibration(tmp_path)
    assert (calibration.die_px, calibration.focus, calibration.lights, note) == (34.5, 3.5, {2: 1, 3: 0}, None)
    assert calibration.board is None
    assert furthest(locate(calibration, drawn_tray()), TRAY) < 2


def test_a_file_of_the_second_version_opens_with_its_six_sided_tray_and_its_board(tmp_path):
    shutil.copy(SAMPLE_2, tmp_path / FILE_NAME)
    calibration, _ = load_calibration(tmp_path)
    assert (len(calibration.tray), len(calibration.board.squares), calibration.board.coin_px) == (6, 10, 26)
    assert BoardTracker(calibration.board).bare.std() > 10
    save_calibration(tmp_path, calibration)
    assert json.loads((tmp_path / FILE_NAME).read_text()) == FIELDS


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"coin_px": "big"}, "'big' is not a number"),
        ({"coin_px": 500}, "narrower than a coin"),
        ({"squares": {}}, "from 2 to 12"),
        ({"squares": {"13": TRAY}}, "from 2 to 12"),
        ({"squares": {"2": TRAY[:3]}}, "4 to 64 corners"),
        ({"tray": [TRAY[0]] * 4}, "4 to 64 corners"),
        ({"squares": {"2": TRAY, "3": [(x + 9000, y) for x, y in TRAY]}}, "coins long"),
    ],
)
def test_a_wrong_file_of_squares_is_refused_with_its_fault(tmp_path, change, words):
    fields, path = {"coin_px": 34, "tray": TRAY, "squares": {"2": TRAY}}, tmp_path / "squares.json"
    path.write_text(json.dumps(fields))
    assert read_squares(path).board.squares == {2: TRAY}
    path.write_text(json.dumps(fields | change))
    with pytest.raises(BadInputError, match=words):
        read_squares(path)


def test_what_is_saved_comes_back(tmp_path):
    assert load_calibration(tmp_path) == (None, None)
    save_calibration(tmp_path, GOOD)
    assert load_calibration(tmp_path) == (GOOD, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_another_editor_reads_the_same(tmp_path, encoding):
    save_calibration(tmp_path, GOOD)
    (tmp_path / FILE_NAME).write_text((tmp_path / FILE_NAME).read_text(), encoding, newline="\r\n")
    assert load_calibration(tmp_path) == (GOOD, None)


@pytest.mark.parametrize("content", DAMAGE, ids=range(len(DAMAGE)))
def test_a_damaged_file_is_set_aside_and_its_spare_takes_over(tmp_path, content):
    save_calibration(tmp_path, GOOD)
    (tmp_path / FILE_NAME).write_bytes(content)
    calibration, note = load_calibration(tmp_path)
    assert calibration == GOOD
    assert "calibration.json.damaged-1" in note
    assert (tmp_path / "calibration.json.damaged-1").read_bytes() == content
    assert load_calibration(tmp_path) == (GOOD, None)


def test_with_no_spare_the_table_starts_uncalibrated_and_says_so(tmp_path):
    (tmp_path / FILE_NAME).touch()
    calibration, note = load_calibration(tmp_path)
    assert calibration is None
    assert "run setup again" in note


def test_a_newer_file_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text('{"version": 3}')
    with pytest.raises(BadInputError, match="newer version"):
        load_calibration(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(FILE_NAME, '{"version": 3}')]


def test_a_full_disk_keeps_the_last_good_calibration(tmp_path, monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_calibration(tmp_path, GOOD)
    monkeypatch.setattr(calibration_file, "write_safely", full)
    with pytest.raises(BadInputError, match="No space left"):
        save_calibration(tmp_path, dataclasses.replace(GOOD, die_px=50))
    assert load_calibration(tmp_path) == (GOOD, None)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(key=st.sampled_from(sorted(FIELDS.keys() - {"version"})), value=ANY_JSON)
def test_any_value_in_any_field_is_either_usable_or_reported(tmp_path_factory, key, value):
    folder = tmp_path_factory.mktemp("data")
    (folder / FILE_NAME).write_text(json.dumps(FIELDS | {key: value}))
    calibration, note = load_calibration(folder)
    assert (calibration is None) == (note is not None)
    assert calibration is None or calibration.die_px >= 8
