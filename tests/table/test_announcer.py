"""Who may speak, and what follows from that for the Throw bar, the status light and the buttons."""

import pytest

from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import JUST_SAID_SECONDS, READING_SECONDS
from glueckhaus_cam.table.buttons import AGAIN, PAUSE
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table

QUESTION = "Is that five? If so, press the middle button."


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.logbook.Logbook.warnings", lambda _: [])  # Whatever room this disk has.
    with open_table(tmp_path, commands.StartGame(["Lions", "Owls"])) as bench:
        yield bench


def test_nobody_is_told_to_throw_while_a_question_is_open(bench):
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    for seconds in (0, JUST_SAID_SECONDS + 1):
        bench.wait(seconds)
        assert (bench.state["ready"], bench.devices.lights.scene.status) == (False, Status.ASKING)
    bench.doubt(Reason.COCKED, 2, 3)
    assert (bench.state["ready"], bench.devices.lights.scene.status) == (True, Status.READY)


def test_the_question_is_asked_again_after_a_pause(bench):
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    bench.push(PAUSE)
    bench.wait(60)
    assert bench.said[-1] == bench.table.state.words == Line.PAUSED
    bench.push(PAUSE)
    assert bench.said[-1] == bench.state["cue"]["text"] == QUESTION
    bench.push(AGAIN)
    assert bench.logged() == [(2, 3)]


def test_the_question_can_be_answered_during_a_pause(bench):
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    bench.push(PAUSE)
    bench.do(commands.Confirm(bench.state["question"]["id"]))
    assert (bench.logged(), bench.state["paused"]) == ([(2, 3)], True)


def test_the_question_stays_on_show_and_is_asked_again_after_an_answer_to_staff(bench):
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    bench.do(commands.GiveTurn("Owls"))
    assert (bench.said[-1], bench.table.state.words) == ("Next to throw: Owls.", QUESTION)
    bench.wait(READING_SECONDS)
    bench.push(AGAIN)
    assert (bench.logged(), bench.state["roll"]["player"]) == ([(2, 3)], "Owls")


def test_a_fault_waits_while_the_button_means_yes_and_the_question_follows_it(bench):
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    bench.devices.lights.problem = "Unplugged."
    for seconds in (JUST_SAID_SECONDS, 1, READING_SECONDS):
        bench.wait(seconds)
    assert bench.said[-3:] == [QUESTION, Line.LIGHTS_LOST, QUESTION]


def test_with_no_camera_visitors_are_still_told_to_throw(bench):
    bench.do(commands.ReportHealth("camera", "No camera found."))
    bench.enter((4, 5))
    bench.wait(5)
    assert (bench.state["ready"], bench.devices.lights.scene.status) == (True, Status.TROUBLE)


@pytest.mark.parametrize("silence", ["no speaker", "lights"])
def test_an_instruction_that_cannot_be_heard_stays_long_enough_to_be_read(bench, silence):
    if silence == "lights":
        bench.do(commands.SetVoice("lights"))
    else:
        bench.devices.speaker.problem = "No speaker found."
    bench.throw(6, 6)
    bench.throw(4, 5, after=2.5)
    assert ("Take every coin." in bench.table.state.words, bench.state["ready"]) == (True, False)
    bench.wait(3)
    assert bench.logged() == [(6, 6), (4, 5)]


def test_setup_has_the_speaker_to_itself(bench):
    bench.do(commands.Recalibrate())
    said = list(bench.said)
    bench.do(commands.Introduce())
    bench.wait(5)
    assert (bench.said, bench.state["ready"]) == (said, False)


def test_a_question_outlasts_the_correction_of_the_roll_before_it(bench):
    bench.throw(4, 5)
    bench.doubt(Reason.UNCERTAIN, 2, 3)
    bench.do(commands.Correct((4, 4)))
    bench.wait(READING_SECONDS)
    bench.push(AGAIN)
    assert bench.logged() == [(4, 4), (2, 3)]
