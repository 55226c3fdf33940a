"""Every kind of scene, filmed once and played on a calibrated tray."""

import itertools

from benchmarks.scenes import kinds
from benchmarks.scenes.fair_stage import FairStage
from tests.app.helpers import events, run
from tests.camera.helpers import write_video

FPS = 10


def test_play_counts_each_real_throw_or_asks_about_it_and_counts_nothing_else(tmp_path):
    stage = FairStage(3, FPS)

    def throw(*faces):
        return itertools.chain(stage.hold(0.4), stage.throw(*faces), stage.hold(0.8))

    def pick_up():
        return stage.reach(take=list(stage.dice))

    def film():
        yield from throw(1, 2)
        for scene in kinds.MEDDLINGS:
            yield from itertools.chain(scene(stage), stage.hold(0.5))
        for face, scene in zip(itertools.cycle((3, 4, 5, 6)), kinds.HARD_THROWS, strict=False):
            yield from itertools.chain(pick_up(), stage.hold(0.5), scene(stage, 1, face))
            thrown.append([1, face])
        yield from itertools.chain(stage.hold(0.5), throw(5, 6))

    setup_film = itertools.chain.from_iterable(
        itertools.chain(throw(*faces), pick_up()) for faces in ((1, 2), (3, 4), (5, 6), (2, 4))
    )
    common = "--data", tmp_path / "data", "--simulate", "--json"
    assert run("setup", "--yes", "--source", write_video(tmp_path / "a.avi", setup_film, FPS), *common).returncode == 0
    thrown = []
    done = run("play", "--no-web", "--source", write_video(tmp_path / "b.avi", film(), FPS), *common)

    said = events(done.stdout, "roll", "unsure")
    rolls = [line["faces"] for line in said if line["event"] == "roll"]
    assert rolls[:4] == [[1, 2], *thrown[:3]]
    assert rolls[-1] == [5, 6]
    counted = rolls[4:-1]  # In wind, shade and blur, a question will do.
    assert counted == [faces for faces in thrown[3:] if faces in counted]
    after_the_third = said[[line["faces"] for line in said].index(thrown[2]) + 1 : -1]
    assert len(after_the_third) >= len(thrown[3:])
