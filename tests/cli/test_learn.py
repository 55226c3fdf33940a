"""`learn`, and `read --data`."""

import json

import cv2
import pytest
from click.testing import CliRunner

from glueckhaus_cam.cli import learn, read
from tests.vision.dice.pictures import numeral_stage, picture


def run(command, *arguments):
    return CliRunner().invoke(command.command, [*map(str, arguments)], standalone_mode=False)


def test_read_uses_the_lessons_only_when_given_the_folder(tmp_path):
    stage, data, file = numeral_stage(), tmp_path / "new folder", tmp_path / "dice.png"
    for face in [1, 2, 3, 4, 5, 6] * 2:
        cv2.imwrite(str(file), picture(face, face, stage=stage))
        done = run(learn, file, "--faces", f"{face},{face}", "--die-px", 38, "--data", data, "--json")
        assert (done.return_value, [die["face"] for die in json.loads(done.output)["taken"]]) == (0, [face, face])
    cv2.imwrite(str(file), picture(2, 4, stage=stage))
    assert run(read, file, "--data", data).output.endswith(": 2 4\n")
    assert json.loads(run(read, file, "--die-px", 38, "--json").output)["reason"] == "not-pips"


def test_a_lesson_of_no_use_says_why_and_exits_with_one(tmp_path):
    cv2.imwrite(str(file := tmp_path / "bare.png"), picture())
    done = run(learn, file, "--faces", "3+4", "--data", tmp_path)
    assert (done.return_value, done.output.split(".")[:2]) == (1, ["Nothing learnt", " The dice cannot be made out"])


@pytest.mark.parametrize("faces", ["", "7", "34", "3,,x", "3,-4", ",".join("1" * 41)])
def test_faces_that_no_dice_show_are_refused(tmp_path, faces):
    assert "from 1 to 6" in str(run(learn, "any.png", "--faces", faces, "--data", tmp_path).exception)
