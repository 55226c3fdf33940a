"""Setup's lessons, before a rendered tray at which a visitor does what the voice says."""

import itertools

import pytest

from benchmarks.fake_devices import fake_devices
from calibration.draw import good_view
from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.lesson_task import LessonTask
from glueckhaus_cam.camera.messages import AwaitLesson, LessonOutcome, SetupView
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.setup.dialogue import Dialogue
from glueckhaus_cam.setup.lesson_steps import LessonSteps
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.speech.setup_phrases import LAY_FACE, SetupLine
from glueckhaus_cam.vision.dice.lesson_file import known_faces
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reading
from tests.camera.helpers import wait_until
from tests.setup.helpers import FPS, FilmCamera, Volunteer, throws
from tests.vision.dice.pictures import numeral_stage, picture

DIE_PX = 38


def asked_for(data, seconds_each, outcome):
    """The faces that are asked for, the time that it takes, and the dialogue, if each request ends alike."""
    tasks, dialogue = [], Dialogue(fake_devices().speaker, lambda state: None)
    spent = [0.0]

    def perform(task):
        tasks.append(task)
        spent[0] += min(seconds_each, task.seconds)
        lesson = outcome if seconds_each <= task.seconds else None
        return SetupView("", (1, 1), None, False, (), None, 0, 0, None, Reading(), b"", lesson=lesson)

    LessonSteps(perform, dialogue, data, lambda: spent[0]).run(None, None)
    return [task.face for task in tasks], spent[0], dialogue


@pytest.mark.parametrize("seconds_each", [1, 3, 5, 6, 7, 8, 9])
def test_lessons_take_under_two_minutes_and_every_face_gets_two_before_any_gets_three(tmp_path, seconds_each):
    faces, seconds, _ = asked_for(tmp_path, seconds_each, LessonOutcome())
    counts = [faces.count(face) for face in range(1, 7)]
    assert seconds <= 110 and min(counts) >= 2
    assert seconds_each > 5 or counts == [3] * 6


def test_with_nobody_there_the_lessons_end_soon(tmp_path):
    faces, seconds, dialogue = asked_for(tmp_path, 10, None)
    assert (faces, seconds, [problem.fatal for problem in dialogue.problems]) == ([1, 1], 20, [False])


def test_a_face_that_is_refused_twice_is_left_out_and_staff_are_told_why(tmp_path):
    faces, _, dialogue = asked_for(tmp_path, 2, LessonOutcome("Too many dice."))
    assert faces == sorted([1, 2, 3, 4, 5, 6] * 2)
    assert "1, 2, 3, 4, 5, 6. Too many dice." in dialogue.problems[0].text
    assert dialogue.state()["text"].startswith("I could not learn that. Too many dice. Lay both dice with 6 up")


def test_dice_are_learnt_only_once_both_have_been_laid_anew(tmp_path):
    stage = numeral_stage(1)
    task, seconds = LessonTask(Reader(data=tmp_path)), itertools.count(0, 1 / stage.fps)

    def outcome(film, afresh=False):
        return task.perform(AwaitLesson(CORNERS, 5, DIE_PX, 10, afresh), map(Shot, film, seconds))

    stage.lay(0, 2), stage.lay(1, 2)
    assert outcome(itertools.chain(stage.hold(1), stage.reach(), stage.hold(1)), afresh=True) is None
    assert outcome(frame // 2 for frame in stage.hold(1)) is None
    stage.lay(0, 5)
    assert outcome(stage.hold(1)) is None
    assert outcome(itertools.chain(stage.reach(take=[0, 1]), stage.hold(1))) is None
    film = stage.hold(9)
    assert outcome(film).refused and len(list(film)) > 7 * stage.fps
    assert known_faces(tmp_path) == []
    stage.lay(0, 5), stage.lay(1, 5)
    assert outcome(stage.hold(1)) == LessonOutcome()
    assert [known.face for known in known_faces(tmp_path)] == [5]


def live(frames, data):
    camera = FilmCamera(frames, data=data)
    camera.source = Source.parse("picamera")
    return Volunteer(camera, data)


def test_dice_that_cannot_be_read_at_all_are_taught_by_voice_and_setup_then_succeeds(tmp_path, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.setup.lesson_steps.WANTED", 2)
    monkeypatch.setattr("glueckhaus_cam.setup.lesson_steps.MOST_SECONDS", 600)  # For a busy machine.
    monkeypatch.setattr("glueckhaus_cam.setup.camera_steps.TRIES_FOR_FIRST", 1)
    monkeypatch.setattr("glueckhaus_cam.setup.camera_steps.THROW_SECONDS", 0.5)
    stage, faces = numeral_stage(1), {(phrase,): face for face, phrase in LAY_FACE.items()}
    stage.fps = FPS

    def visitor():
        said, heard, face = volunteer.devices.speaker.said, 0, 3
        stage.lay(0, 2), stage.lay(1, 4)
        while True:
            yield from stage.hold(0.2)
            if len(said) > heard and (said[-1] in faces or said[-1] == (SetupLine.MOVE_DICE,)):
                heard, face = len(said), faces.get(said[-1], face)
                yield from stage.reach()
                stage.lay(0, face), stage.lay(1, face)

    volunteer = live(visitor(), tmp_path)
    volunteer.runner.start(guided=False)
    wait_until(lambda: not volunteer.runner.running, 600)
    assert volunteer.end()["ok"] and not {"lessons", "misread"} & volunteer.problems().keys()
    assert volunteer.end()["die_px"] == pytest.approx(stage.die_px, rel=0.2)
    assert [(known.face, known.lessons) for known in known_faces(tmp_path)] == [(face, 2) for face in range(1, 7)]


def test_dice_that_are_read_well_need_no_lessons_but_staff_can_still_give_them(tmp_path, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.setup.camera_steps.THROW_SECONDS", 0.4)
    monkeypatch.setattr("glueckhaus_cam.setup.lesson_steps.ASK_SECONDS", 0.1)
    volunteer = live(itertools.repeat(good_view()), tmp_path)
    with pytest.raises(BadInputError, match="Set up the table first"):
        volunteer.runner.teach()
    volunteer.runner.start(guided=False)
    assert volunteer.end()["ok"]
    said = volunteer.devices.speaker.said
    assert (SetupLine.READ_WELL,) in said and (SetupLine.TEACH_ME,) not in said
    volunteer.states.clear()
    volunteer.runner.teach()
    assert volunteer.end()["text"] == SetupLine.LESSONS_OVER
    assert (SetupLine.LAY_ONE,) in said and known_faces(tmp_path) == []


def test_one_sure_throw_does_not_hide_another_that_could_not_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.setup.camera_steps.THROW_SECONDS", 0.5)
    unreadable = picture(2, 4, stage=numeral_stage(1))
    volunteer = live(itertools.chain([good_view()] * 45, itertools.repeat(unreadable)), tmp_path)
    volunteer.runner.start(guided=True)
    volunteer.answer("corners", "yes")
    assert [choice["value"] for choice in volunteer.question()["choices"]] == ["teach", "skip"]
    volunteer.runner.close()


@pytest.mark.parametrize("is_live", [False, True])
def test_a_video_or_setup_with_yes_gets_no_lessons(tmp_path, monkeypatch, is_live):
    monkeypatch.setattr("glueckhaus_cam.setup.camera_steps.TRIES_FOR_FIRST", 1)
    volunteer = live(throws(), tmp_path) if is_live else Volunteer(FilmCamera(throws()), tmp_path)
    volunteer.runner.start(guided=False, lessons=not is_live)
    assert volunteer.problems()["no-dice"]
    assert (SetupLine.TEACH_ME,) not in volunteer.devices.speaker.said
