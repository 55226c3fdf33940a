from glueckhaus_cam.logbook import GivenDice, export
from tests.logbook.helpers import correct, roll, rolls_in, throw


def test_the_true_faces_of_a_misread_are_counted_shown_and_offered_as_a_lesson(data, log, archive):
    archive.review(misread := throw(log, (3, 3)), "misread", (6, 6))
    archive.review(throw(log), "misread")
    assert [found.counted_faces for found in rolls_in(data)] == [(6, 6), ()]
    assert "misread, really 6+6" in "".join(export.table_lines(rolls_in(data)))
    assert archive.checked_rolls().faces == {misread: (6, 6)}


def test_the_later_of_a_mark_and_a_correction_holds(log, archive):
    archive.review(last := throw(log, (3, 3)), "misread", (6, 6), "glare")
    correct(log, last, (5, 5))
    assert (archive.roll(last).counted_faces, archive.roll(last).note) == ((5, 5), "glare")
    correct(log, last, (3, 3))
    assert (archive.roll(last).counted_faces, archive.roll(last).verdict) == ((3, 3), "right")
    archive.review(last, "misread", (1, 1))
    assert archive.statistics().pigs == 1


def test_a_mark_on_an_unsure_reading_follows_it_into_the_roll_that_answers(log, archive):
    asked = log.record_unsure(GivenDice((5, 6), "camera", 0.6), "uncertain")
    archive.review(asked, "misread", (6, 6), "a sleeve")
    answer = roll(log, (5, 6), source="confirmed", answers=asked)
    assert (archive.roll(answer).true_faces, archive.roll(answer).note) == ((6, 6), "a sleeve")
    archive.review(asked, "right")  # From a page that was opened before the answer.
    assert archive.roll(answer).verdict == "right"
