from dataclasses import replace

import pytest

from glueckhaus_cam.camera.trial_pictures import TrialPicture
from glueckhaus_cam.setup import trial_verdict
from glueckhaus_cam.setup.trial_verdict import CheckedPicture, verdict_on, worst_share
from glueckhaus_cam.vision.dice.reading import Die, Reading, Reason


def checked(doubt=None, size=50, normal=0, faces=(3, 4), missed=(), **measures):
    dice = [Die(face, face * 100, 100, size, 0.9, doubt, normal=normal) for face in (3, 4)]
    picture = TrialPicture(b"", (1280, 960), Reading.of(dice), brightness=200, blur_px=0.5, glare=0)
    return CheckedPicture(replace(picture, **measures), faces, missed)


RIGHT, ASKED = checked(), checked(Reason.UNCERTAIN)


@pytest.mark.parametrize(("failures", "tries", "share"), [(0, 5, 0.46), (0, 29, 0.10), (1, 10, 0.40), (3, 3, 1)])
def test_the_bound_is_that_of_the_tables(failures, tries, share):
    assert worst_share(failures, tries) == share


def test_four_good_pictures_are_too_few():
    assert verdict_on([RIGHT] * 4, False).kind == "too-few"


def test_one_doubt_calls_for_more_pictures_and_is_then_forgiven():
    assert [verdict_on([ASKED] + [RIGHT] * right, False).kind for right in (8, 9)] == ["too-few", "good"]


def test_good_pictures_will_do_and_promise_no_more_than_they_show():
    verdict = verdict_on([RIGHT] * 5, False)
    assert verdict.kind == "good"
    assert "up to 46% of throws" in verdict.lines[1]
    assert verdict.lines[2].endswith("1, 2, 5, 6.")


@pytest.mark.parametrize("mistake", [{"faces": (3, 5)}, {"faces": (3, None)}, {"missed": (2,)}])
def test_one_sure_mistake_in_forty_pictures_is_too_many(mistake):
    assert verdict_on([RIGHT] * 39 + [checked(**mistake)], False).kind != "good"


def test_doubts_call_for_lessons_unless_those_have_been_given():
    assert [verdict_on([RIGHT] * 3 + [ASKED] * 3, taught).kind for taught in (False, True)] == ["lessons", "bad"]


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ({"size": 15}, trial_verdict.TOO_SMALL),
        ({"normal": -1.2j}, trial_verdict.TOO_SLANTED),
        ({"brightness": 30}, trial_verdict.TOO_DARK),
        ({"blur_px": 5}, trial_verdict.TOO_BLURRED),
        ({"glare": 0.2}, trial_verdict.IN_GLARE),
        ({"missed": (2,)}, trial_verdict.UNSEEN),
    ],
)
def test_what_lessons_cannot_mend_is_named(flaw, cause):
    verdict = verdict_on([checked(Reason.UNCERTAIN, **flaw)] * 5, False)
    assert (verdict.kind, verdict.lines[1:]) == ("bad", (cause,))


def test_a_flaw_that_does_no_harm_is_not_held_against_the_dice():
    assert verdict_on([checked(size=20, glare=0.2)] * 5, False).kind == "good"


def test_pictures_in_which_no_die_is_found_never_count_as_read_right():
    assert verdict_on([checked(faces=(), reading=Reading())] * 5, False).kind == "bad"
