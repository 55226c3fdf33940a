"""`watch --data`."""

from glueckhaus_cam.vision.dice.learning import learn
from glueckhaus_cam.vision.dice.reader import Reader
from tests.app.helpers import events, run
from tests.camera.helpers import write_video
from tests.vision.dice.pictures import numeral_stage, picture


def test_watch_uses_the_lessons_only_when_given_the_folder(tmp_path):
    reader, stage = Reader(data=tmp_path), numeral_stage()
    for face in [1, 2, 3, 4, 5, 6] * 2:
        learn(reader, picture(face, face, stage=stage), [face, face], 38)
    stage = numeral_stage(1)
    film = write_video(tmp_path / "film.avi", [*stage.hold(0.5), *stage.throw(2, 4), *stage.hold(1.5)], stage.fps)

    def said(*flags):
        lines = events(run("watch", film, "--die-px", 38, "--json", *flags).stdout, "throw", "unsure")
        return [line.get("faces") or line["reason"] for line in lines]

    assert said() == ["not-pips"]
    assert said("--data", tmp_path) == [[2, 4]]
