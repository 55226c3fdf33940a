"""Lessons from the log. Most tests learn in this process; one starts the real one."""

import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.camera.jpeg import tray_picture
from glueckhaus_cam.camera.lesson_process import learn_from
from glueckhaus_cam.camera.messages import LoggedLesson
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, GivenDice, Logbook
from glueckhaus_cam.logbook.recovery.restore import restore
from glueckhaus_cam.setup import play_lessons
from glueckhaus_cam.setup.lesson_record import RECORD_NAME, LessonRecord, load_record
from glueckhaus_cam.setup.play_lessons import PlayLessons
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.vision.dice.lesson_file import LESSONS_NAME, load_examples
from glueckhaus_cam.vision.tray.calibration import Calibration
from tests.camera.helpers import wait_until
from tests.logbook.helpers import correct, roll, throw
from tests.vision.dice.pictures import picture

CALIBRATION = Calibration("film", (640, 480), 38.0, CORNERS)


class InThisProcess(PlayLessons):
    def _learn(self, roll, faces, jpeg):
        return learn_from(LoggedLesson(self._data, roll, faces, jpeg, CALIBRATION.die_px, 0))


@pytest.fixture(scope="module")
def jpeg():
    """A three and a four."""
    return tray_picture(picture(3, 4, stage=Stage(1)), CORNERS, ())


@pytest.fixture
def log(tmp_path):
    with Logbook(tmp_path) as logbook:
        yield logbook


def opened(data, kind=InThisProcess, in_setup=lambda: False):
    return kind(data, lambda: CALIBRATION, in_setup)


def settled(lessons):
    """The faces that are known once nothing waits."""
    while lessons.step() is not None:
        pass
    return [known.face for known in lessons.known().faces]


def confirm(log, jpeg, faces=(3, 4), reason="uncertain"):
    asked = log.record_unsure(GivenDice(faces, "camera", 0.6, None, jpeg), reason)
    return roll(log, faces, source="confirmed", answers=asked)


def test_only_faces_that_a_person_checked_are_lessons(log, tmp_path):
    archive, jpeg = Archive(tmp_path), b"a picture"
    throw(log)
    log.record_unsure(GivenDice((1, 2), "camera", 0.6, None, jpeg), "uncertain")
    roll(log, source="confirmed", answers=log.record_ignored(GivenDice((3, 4), "camera", 0.99, 0.3, jpeg)))
    confirm(log, jpeg, reason="cocked")
    correct(log, roll(log), (5, 5))  # Typed, so it has no picture.
    archive.review(throw(log), "misread")
    archive.review(confirm(log, jpeg), "misread")
    log.record_undo(confirm(log, jpeg), {})
    correct(log, undone := throw(log), (1, 1))
    log.record_undo(undone, {})
    assert archive.checked_rolls().faces == {}

    confirmed = confirm(log, jpeg, (2, 1))
    typed = roll(log, (2, 2), answers=log.record_unsure(GivenDice((2,), "camera", 0.6, None, jpeg), "missing"))
    correct(log, corrected := throw(log), (5, 6))
    archive.review(undone, "misread", (6, 6))
    assert archive.checked_rolls().faces == {undone: (6, 6), confirmed: (1, 2), typed: (2, 2), corrected: (5, 6)}


def test_an_answer_is_learnt_in_another_process_and_an_undo_takes_it_back(log, tmp_path, jpeg):
    lessons = opened(tmp_path, PlayLessons)
    answered = confirm(log, jpeg)
    assert settled(lessons) == [3, 4]
    log.record_undo(answered, {})
    assert (settled(lessons), lessons.notes) == ([], ())


def test_a_lesson_follows_its_mark(log, tmp_path, jpeg):
    lessons, archive = opened(tmp_path), Archive(tmp_path)
    archive.review(marked := throw(log, (3, 3), picture=jpeg), "misread", (3, 4))
    assert settled(lessons) == [3, 4]
    archive.review(marked, "misread", (1, 6))
    assert settled(lessons) == []
    assert lessons.notes[0].startswith(f"Nothing was learnt from roll {marked} (1 and 6). A die seems to show")
    archive.review(marked, "misread", (4, 3))
    assert settled(lessons) == [3, 4]
    archive.review(marked, None)
    assert settled(lessons) == []


def test_a_refusal_is_told_once_and_its_note_stays_until_it_is_cleared(log, tmp_path):
    confirm(log, b"not a picture")
    [note] = opened(tmp_path).step()
    lessons = opened(tmp_path)
    assert (lessons.step(), lessons.notes) == (None, (note,))
    lessons.dismiss_notes()
    assert opened(tmp_path).notes == ()


def test_forgotten_lessons_stay_forgotten_with_those_that_waited(log, tmp_path, jpeg):
    lessons = opened(tmp_path)
    confirm(log, jpeg)
    assert settled(lessons) == [3, 4]
    confirm(log, jpeg)
    lessons.forget()
    assert settled(lessons) == settled(opened(tmp_path)) == []
    confirm(log, jpeg)
    assert settled(lessons) == [3, 4]


def test_lessons_outlast_the_pictures_and_come_back_from_a_backup(log, tmp_path, jpeg, tmp_path_factory):
    archive, elsewhere = Archive(tmp_path), tmp_path_factory.mktemp("elsewhere")
    confirm(log, jpeg)
    settled(opened(tmp_path))
    confirm(log, jpeg)
    archive.erase_event(archive.current_event().id)
    (tmp_path / RECORD_NAME).write_text("[")
    assert settled(opened(tmp_path)) == [3, 4]
    (elsewhere / "backup.zip").write_bytes(b"".join(archive.backup()))
    restore(elsewhere / "backup.zip", elsewhere)
    assert settled(opened(elsewhere)) == [3, 4]


def test_a_lesson_under_way_gives_way_to_setup_and_is_taken_later(log, tmp_path, jpeg):
    answers = iter([False, False])
    lessons = opened(tmp_path, PlayLessons, in_setup=lambda: next(answers, True))
    confirm(log, jpeg)
    assert (lessons.step(), load_examples(tmp_path)) == (None, [])
    with pytest.raises(BadInputError, match="Setup is running"):
        lessons.forget()
    assert settled(opened(tmp_path)) == [3, 4]


def test_a_damaged_file_is_reported_until_a_lesson_replaces_it(log, tmp_path, jpeg, monkeypatch):
    monkeypatch.setattr(play_lessons, "LOOK_SECONDS", 0.01)
    (tmp_path / LESSONS_NAME).write_bytes(b"\0" * 100)
    lessons, problems, notes = opened(tmp_path), [], []
    lessons.start(problems.append, notes.append)
    wait_until(lambda: problems)
    confirm(log, jpeg)
    wait_until(lambda: problems[-1] is None)
    lessons.close()
    assert "damaged" in problems[0] and "set aside" in notes[0]


def test_the_first_version_of_the_record_is_read(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "samples" / "lessons-from-log-1.json", tmp_path / RECORD_NAME)
    assert load_record(tmp_path) == LessonRecord({4: (3, 4)}, ("An earlier lesson was dropped.",))
