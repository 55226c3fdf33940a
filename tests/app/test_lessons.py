import itertools
import shutil
from pathlib import Path

from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME
from tests.app.helpers import events, run
from tests.camera.helpers import write_video
from tests.vision.dice.pictures import numeral_stage


def test_play_reads_with_the_lessons_in_its_data_folder(tmp_path):
    """The networks alone give no faces for numerals, not even as a question."""
    stage = numeral_stage(2)
    film = itertools.chain(stage.hold(0.6), stage.throw(2, 4), stage.hold(1.5))
    video = write_video(tmp_path / "numerals.avi", film, stage.fps)
    shutil.copy(Path(__file__).parents[1] / "samples" / "lessons-1.npz", tmp_path / LESSONS_NAME)
    done = run("play", "--source", video, "--data", tmp_path, "--no-web", "--simulate", "--json")
    assert [line["faces"] for line in events(done.stdout, "roll", "unsure")] == [[2, 4]]
