"""A recording shows the tray alone, and gives the same decisions when it is watched again."""

import json
import shutil
from pathlib import Path

import cv2
import pytest

from glueckhaus_cam.camera.jpeg import BLANK
from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.camera.recording import replay
from glueckhaus_cam.camera.recording_files import FRAMES_NAME, STEPS_NAME, unpacked
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.simulation import trays
from tests.camera.helpers import only
from tests.camera.test_frame_loop import Show

SAMPLES = Path(__file__).parents[1] / "samples"


def steps_in(folder):
    return [json.loads(line) for line in (folder / STEPS_NAME).read_text().splitlines()]


def begin(show, folder):
    (folder / FRAMES_NAME).mkdir(exist_ok=True)
    show.order(record_to=folder)
    yield from show.stage.hold(1)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Throws before, during and after a recording, in which a roll is also typed and the table paused."""
    show, folder = Show(), tmp_path_factory.mktemp("recording")

    def cleared():
        yield from show.stage.reach(take=[0, 1])
        yield from show.stage.hold(0.6)

    def script():
        yield from show.throw(1, 2)
        yield from begin(show, folder)
        yield from cleared()
        yield from show.throw(3, 4)
        yield from cleared()
        yield from show.stage.throw(2, 2)
        show.order(epoch=1)
        yield from show.stage.hold(1)
        show.order(paused=True)
        yield from show.stage.hold(0.1)
        show.order(paused=False)
        yield from show.stage.hold(0.5)
        yield from cleared()
        yield from show.stage.throw(5, 6, cocked=True)
        yield from show.stage.hold(2.5)
        show.order(record_to=None)
        yield from cleared()
        yield from show.throw(6, 6)

    return folder, show.run(script), [each.event for each in only(Sighting, show.reports)]


def test_the_table_plays_on_before_during_and_after_a_recording(recorded):
    assert recorded[1] == [(1, 2), (3, 4), (6, 6)]


def test_a_replay_makes_the_very_same_decisions_at_the_same_frames(recorded):
    folder, _, events = recorded
    frames, again = zip(*replay(folder, "it"), strict=True)
    assert list(again) == events[1:-1]
    assert list(frames) == [step["frame"] for step in steps_in(folder) if step["decided"]]
    assert len(again) == 2


def test_nothing_beyond_the_tray_is_stored(recorded):
    for path in sorted((recorded[0] / FRAMES_NAME).iterdir())[::5]:
        frame = cv2.imread(str(path)).astype(int)
        frame[trays.TOP - 16 : trays.BOTTOM + 16, trays.LEFT - 16 : trays.RIGHT + 16] = BLANK
        assert abs(frame - BLANK).max() <= 2


def test_nothing_is_stored_once_the_camera_is_turned_away(tmp_path):
    show = Show()

    def script():
        yield from begin(show, tmp_path)
        for frame in show.stage.hold(2):
            yield frame * 0 + 250

    show.run(script)
    frames = [cv2.imread(str(path)) for path in (tmp_path / FRAMES_NAME).iterdir()]
    assert frames
    assert all(frame[240, 320].max() < 200 for frame in frames)


def test_a_folder_that_cannot_be_written_loses_no_throw(tmp_path):
    show = Show()

    def script():
        yield from begin(show, tmp_path)
        shutil.rmtree(tmp_path)
        yield from show.throw(3, 4)

    assert show.run(script) == [(3, 4)]


@pytest.mark.parametrize("change", [{"version": 2}, {"frame": "../x"}, {"tray": 3}, {"dice": 0}, {"frame": 99999}])
def test_a_damaged_or_newer_recording_is_refused_in_words(recorded, tmp_path, change):
    (tmp_path / STEPS_NAME).write_text(json.dumps(steps_in(recorded[0])[0] | change))
    shutil.copytree(recorded[0] / FRAMES_NAME, tmp_path / FRAMES_NAME)
    with pytest.raises(BadInputError, match=r"damaged|newer"):
        list(replay(tmp_path, "it"))


def test_the_first_format_still_opens():
    with unpacked(SAMPLES / "problem-report-1.zip") as folder:
        assert [event.faces for _, event in replay(folder, "it")] == [(3, 4)]
