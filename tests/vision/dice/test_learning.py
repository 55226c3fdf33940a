"""Lessons, mostly on a die with numerals, which the networks alone cannot read."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice import learning, lesson_file
from glueckhaus_cam.vision.dice.learning import learn
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME, forget_lessons, known_faces, load_examples
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reason
from tests.vision.dice.pictures import numeral_stage, picture

SAMPLE = Path(__file__).parents[2] / "samples" / "lessons-1.npz"  # Two lessons a face, of `numeral_stage`'s dice.
DIE_PX = 38


@pytest.fixture
def pupil(tmp_path):
    return Reader(data=tmp_path)


@pytest.fixture
def taught(tmp_path):
    shutil.copy(SAMPLE, tmp_path / LESSONS_NAME)
    return Reader(data=tmp_path)


def faces_if_sure(reader, frame):
    reading = reader.read_at(frame, DIE_PX)
    return reading.faces if reading.sure else None


def test_two_lessons_a_face_teach_a_die_with_numerals(pupil):
    stage = numeral_stage(1)
    assert pupil.read_at(picture(2, stage=stage), DIE_PX).reason is Reason.NOT_PIPS
    for face in [1, 2, 3, 4, 5, 6] * 2:
        assert [die.face for die in learn(pupil, picture(face, stage=stage), [face], DIE_PX).taken] == [face]
    readings = {face: faces_if_sure(pupil, picture(face, stage=stage)) for face in range(1, 7)}
    assert all(faces in (None, (face,)) for face, faces in readings.items())
    assert sum(map(bool, readings.values())) >= 5


def test_the_first_version_of_the_file_still_teaches(taught):
    frame = picture(2, 4, stage=numeral_stage(2))
    reading = taught.read(frame)
    assert (reading.sure, reading.faces) == (True, (2, 4))
    assert taught.faces_again(frame, reading.dice) == [die.face for die in reading.dice]
    assert [(known.face, known.lessons, known.picture.shape) for known in known_faces(taught.data)] == [
        (face, 2, (96, 96, 3)) for face in range(1, 7)
    ]


def test_a_taught_die_that_the_finder_passes_over_is_found(taught, monkeypatch):
    monkeypatch.setattr(taught.finder, "likely", lambda frame, peaks: [])
    assert faces_if_sure(taught, picture(2, 4, stage=numeral_stage(2))) == (2, 4)


def test_other_dice_and_coins_are_read_as_before(taught, reader):
    for seed in range(3):
        stage = Stage(seed)
        stage.drop_coin()
        frame = picture(1 + seed, 4 + seed, stage=stage)
        assert taught.read_at(frame, DIE_PX) == reader.read_at(frame, DIE_PX)


def test_a_passing_likeness_does_not_make_a_die_of_what_the_networks_reject(taught, monkeypatch):
    stage = numeral_stage(2)
    frame = picture(2, stage=stage)
    [die] = taught.read_at(frame, DIE_PX).dice
    monkeypatch.setattr("glueckhaus_cam.vision.dice.likeness.likenesses", lambda crop, all: np.full(len(all), 0.72))
    doubted = [replace(die, presence=presence, doubt=Reason.UNCERTAIN) for presence in (0.03, 0.3)]
    assert [die.presence for die in taught.lessons().reviewed(frame, doubted)] == [0.03, 0.75]


def test_a_taught_die_that_is_cocked_is_still_asked_about(taught):
    stage = numeral_stage(3)
    for face in (1, 3, 4):
        stage.lay(0, face, 320 + 240j, cocked=True)
        assert faces_if_sure(taught, picture(stage=stage)) is None


def test_faces_may_be_given_in_any_order(pupil):
    stage = Stage()
    frame = picture(2, 5, 3, stage=stage)
    taken = learn(pupil, frame, [5, 3, 2]).taken
    assert len(taken) == 3
    for die in taken:
        assert min(stage.dice.values(), key=lambda laid: abs(laid.place - complex(die.x, die.y))).face == die.face


@pytest.mark.parametrize(
    ("shown", "said", "why"),
    [
        ((), [3], learning.NOT_FOUND),
        ((3,), [3, 4], learning.NOT_FOUND),
        ((3, 4), [3], learning.TOO_MANY),
        ((3, 4), [3, 5], learning.CONTRADICTS.format(face=4)),
    ],
)
def test_a_lesson_that_does_not_fit_its_picture_is_refused_and_leaves_nothing(pupil, shown, said, why):
    result = learn(pupil, picture(*shown), said, DIE_PX)
    assert (result.taken, result.refused, list(pupil.data.iterdir())) == ((), why, [])


def test_unknown_faces_cannot_be_told_apart_in_one_lesson(pupil):
    assert learn(pupil, picture(2, 4, stage=numeral_stage()), [2, 4], DIE_PX).refused == learning.UNCLEAR


def test_a_lesson_that_contradicts_the_rest_is_refused(taught):
    result = learn(taught, picture(4, stage=numeral_stage(4)), [2], DIE_PX)
    assert result.refused == learning.CONTRADICTS.format(face=4)


def test_an_early_wrong_lesson_never_makes_a_wrong_reading_and_is_dropped_in_the_end(pupil):
    stage, dropped = numeral_stage(5), []
    assert learn(pupil, picture(4, 4, stage=stage), [2, 2], DIE_PX).taken
    for face in [1, 2, 3, 5, 6, 4, 2, 4, 1, 3, 5, 6]:
        dropped += learn(pupil, picture(face, face, stage=stage), [face, face], DIE_PX).dropped
        assert faces_if_sure(pupil, picture(4, 4, stage=stage)) in (None, (4, 4))
    assert dropped == [2, 2]


def test_the_same_picture_again_corrects_its_lesson(pupil):
    frame = picture(4, stage=numeral_stage())
    for said in (2, 4, 4):
        learn(pupil, frame, [said], DIE_PX)
    assert [(known.face, known.lessons) for known in known_faces(pupil.data)] == [(4, 1)]


def test_the_oldest_examples_give_way(pupil, monkeypatch):
    monkeypatch.setattr(learning, "MOST_EXAMPLES", 2)
    stage = Stage()
    for _ in range(3):
        learn(pupil, picture(3, stage=stage), [3], DIE_PX)
    assert [example.lesson for example in load_examples(pupil.data)] == [2, 3]


def test_a_running_reader_notices_that_the_lessons_were_forgotten(taught):
    frame = picture(2, 4, stage=numeral_stage(2))
    assert faces_if_sure(taught, frame)
    forget_lessons(taught.data)
    assert (taught.read_at(frame, DIE_PX).reason, known_faces(taught.data)) == (Reason.NOT_PIPS, [])


def test_a_damaged_file_never_stops_the_reader(pupil):
    whole, rng = SAMPLE.read_bytes(), np.random.default_rng(0)
    for cut in (0, 3, *rng.integers(100, len(whole) - 2000, 6)):
        for content in (whole[:cut], whole[:cut] + rng.bytes(900) + whole[cut + 900 :]):
            (pupil.data / LESSONS_NAME).write_bytes(content)
            with pytest.raises(BadInputError, match="is damaged"):
                load_examples(pupil.data)
    assert faces_if_sure(pupil, picture(3, 4)) == (3, 4)
    assert "is damaged" in pupil.lesson_problem
    assert learn(pupil, picture(3, 4), [3, 4], DIE_PX).restarted
    assert sorted(path.name for path in pupil.data.iterdir()) == [LESSONS_NAME, f"{LESSONS_NAME}.damaged-1"]


def test_a_newer_file_is_left_alone(taught, monkeypatch):
    monkeypatch.setattr(lesson_file, "VERSION", 0)
    with pytest.raises(BadInputError, match="newer"):
        learn(taught, picture(3), [3], DIE_PX)
    assert (taught.data / LESSONS_NAME).read_bytes() == SAMPLE.read_bytes()


def test_a_write_that_is_cut_short_leaves_the_earlier_lessons(taught, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(BadInputError, match="No space left"):
        learn(taught, picture(3), [3], DIE_PX)
    assert (taught.data / LESSONS_NAME).read_bytes() == SAMPLE.read_bytes()
