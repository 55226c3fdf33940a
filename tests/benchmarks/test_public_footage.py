"""The scorer, on renders that stand in for the public files."""

import re

import cv2

from benchmarks.public_footage.__main__ import listed, score_photos, score_videos
from glueckhaus_cam.simulation.stage import Stage
from tests.camera.helpers import write_video


def test_each_listed_file_has_an_address_a_label_and_a_credit():
    for row in listed("photos") + listed("videos"):
        assert re.fullmatch(r"[\w.-]+/[\w.-]+ [0-9a-f]{40}", f"{row['repository']} {row['commit']}")
        assert row["path"] and row["labelled_by"]
        assert re.fullmatch(r"[1-6]*|([1-6]+@\d+-\d+ ?)+", row.get("faces", row.get("throws")))


def test_a_reading_is_judged_against_its_label(tmp_path):
    stage = Stage(1, 10)
    film = [*stage.hold(0.5), *stage.throw(2, 5), *stage.hold(1)]
    (tmp_path / "a/b").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "a/b/dice.png"), film[-1])
    write_video(tmp_path / "a/b/dice.avi", film, 10)
    row = {"repository": "a/b", "tier": "table", "die_px": "38", "dice": "2"}

    photos = [row | {"path": "dice.png", "faces": faces} for faces in ("25", "26", "255", "2")]
    assert score_photos(photos, tmp_path, False)["read, table photos"] == {
        "right": 1,
        "wrong face": 1,
        "too few dice": 1,
        "too many dice": 1,
    }

    videos = [row | {"path": "dice.avi", "throws": throws} for throws in ("25@10-20", "26@10-20")]
    tallies, delays = score_videos(videos, tmp_path)
    assert tallies["watch, table videos"] == {"counted": 1, "wrong": 1, "not counted": 1}
    assert 0 < delays[0] < 0.5
