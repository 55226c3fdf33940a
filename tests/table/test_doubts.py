import pytest

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings import Settings, TableSettings
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.table.announcer import JUST_SAID_SECONDS
from glueckhaus_cam.table.buttons import AGAIN, UNDO
from glueckhaus_cam.table.commands import (
    Confirm,
    EnterRoll,
    Introduce,
    Leave,
    Pause,
    SetVoice,
    StaleCommandError,
    StartGame,
    Undo,
)
from glueckhaus_cam.table.doubts import ACCEPT_SECONDS
from glueckhaus_cam.vision.dice.reading import Reason
from glueckhaus_cam.vision.throws.events import Throw
from tests.table.helpers import dice, open_table


@pytest.fixture
def bench(tmp_path):
    with open_table(tmp_path) as bench:
        yield bench


def test_an_uncertain_throw_is_asked_about_and_one_button_confirms_it(bench):
    bench.doubt(Reason.UNCERTAIN, 6, 6)
    assert bench.said[-1].startswith("Is that twelve?")
    assert (bench.logged(), bench.devices.lights.scene.status) == ([], Status.ASKING)
    bench.push(AGAIN)
    bench.push(AGAIN)
    assert (bench.logged(), bench.state["question"]) == ([(6, 6)], None)


def test_a_new_throw_discards_the_question(bench):
    bench.doubt(Reason.UNCERTAIN, 6, 6)
    question = bench.state["question"]["id"]
    bench.throw(1, 2)
    with pytest.raises(StaleCommandError):
        bench.do(Confirm(question))
    assert bench.logged() == [(1, 2)]


def test_the_undo_button_answers_no_and_leaves_the_last_roll_alone(bench):
    bench.throw(1, 2)
    bench.doubt(Reason.UNCERTAIN, 6, 6)
    bench.push(UNDO)
    assert (bench.logged(), bench.state["question"], bench.said[-1]) == ([(1, 2)], None, Line.THROW)


def test_a_cocked_die_cannot_be_confirmed_but_its_faces_can_be_entered(bench):
    bench.doubt(Reason.COCKED, 6, 6)
    bench.push(AGAIN)
    question = bench.state["question"]["id"]
    with pytest.raises(BadInputError, match="no reading to confirm"):
        bench.do(Confirm(question))
    bench.do(Confirm(question, (5, 6)))
    assert bench.logged() == [(5, 6)]


@pytest.mark.parametrize(
    ("reason", "line"),
    [
        (Reason.COCKED, Line.COCKED),
        (Reason.MISSING, Line.MISSING),
        (Reason.EXTRA, Line.EXTRA),
        (Reason.NOT_ALL_THROWN, Line.THROW),
        (Reason.NOT_PIPS, Line.NOT_PIPS),
        (Reason.RESTLESS, f"{Line.RESTLESS} {Line.THROW}"),
    ],
)
def test_the_table_says_why_a_throw_does_not_count(bench, reason, line):
    bench.doubt(reason, 3)
    assert bench.said[-1] == bench.state["cue"]["text"] == line


def test_the_third_ask_in_a_row_names_the_cure_even_if_the_others_were_confirmed(bench):
    for _ in range(3):
        assert not any(Line.CURE_UNCERTAIN in words for words in bench.said)
        bench.doubt(Reason.UNCERTAIN, 1, 2)
        asked = bench.said[-1]
        bench.push(AGAIN)
    assert asked.endswith(Line.CURE_UNCERTAIN)


def test_a_sure_throw_ends_a_run_of_asks(bench):
    for _ in range(3):
        bench.doubt(Reason.UNCERTAIN, 1, 2)
        bench.throw(1, 2)
    assert not any(Line.CURE_UNCERTAIN in words for words in bench.said)


def test_a_reminder_is_spoken_at_most_once_in_twenty_seconds(bench):
    bench.doubt(Reason.NOT_ALL_THROWN, 1, 2)
    bench.throw(1, 2, after=5)
    bench.doubt(Reason.NOT_ALL_THROWN, 1, 2, after=14)
    assert (bench.said.count(Line.THROW), bench.devices.speaker.played) == (1, [Sound.SOFT])
    bench.doubt(Reason.NOT_ALL_THROWN, 1, 2, after=1)
    assert bench.said.count(Line.THROW) == 2


def test_fiddling_is_ignored_softly_for_as_long_as_it_goes_on(bench):
    bench.throw(1, 2)
    for _ in range(3):
        bench.throw(6, 6, after=1.9)
    assert (bench.logged(), bench.devices.speaker.played) == ([(1, 2)], [Sound.SOFT] * 2)
    bench.push(AGAIN)
    assert (bench.logged(), bench.said[-1]) == ([(1, 2)], "Three. Put a coin on three.")
    bench.do(Confirm(bench.state["question"]["id"]))
    assert bench.logged() == [(1, 2), (6, 6)]


def test_the_soft_sound_waits_for_the_cue_to_be_heard(bench):
    bench.throw(1, 2)
    bench.devices.speaker.speaking = True
    bench.throw(6, 6, after=1)
    assert bench.devices.speaker.played == []
    bench.devices.speaker.speaking = False
    bench.wait(3)
    assert bench.devices.speaker.played == [Sound.SOFT]


def test_long_after_a_fiddle_it_is_no_longer_offered(bench):
    bench.throw(1, 2)
    bench.throw(6, 6, after=1)
    bench.wait(3)
    assert bench.state["question"]
    bench.wait(ACCEPT_SECONDS + 1)
    assert bench.state["question"] is None


@pytest.mark.parametrize("unheard", ["long ago", "voice off", "other words since"])
def test_again_is_a_yes_only_to_a_question_that_was_just_asked_aloud(bench, unheard):
    if unheard == "voice off":
        bench.do(SetVoice("chime"))
    bench.doubt(Reason.UNCERTAIN, 1, 4)
    if unheard == "long ago":
        bench.wait(JUST_SAID_SECONDS + 1)
    if unheard == "other words since":
        bench.do(Introduce())
    bench.push(AGAIN)
    assert (bench.logged(), bench.said[-1].startswith("Is that five?")) == ([], True)
    bench.push(AGAIN)
    assert bench.logged() == [(1, 4)]


def test_a_phone_that_has_not_seen_the_question_yet_undoes_nothing(bench):
    bench.throw(1, 2)
    bench.doubt(Reason.UNCERTAIN, 1, 4)
    with pytest.raises(StaleCommandError, match="Answer first"):
        bench.do(Undo())
    assert (bench.logged(), bench.state["question"]["faces"]) == ([(1, 2)], [1, 4])


@pytest.mark.parametrize("table", [{"live": False}, {"settings": Settings(table=TableSettings(fiddle_seconds=0))}])
def test_a_film_or_a_setting_lets_throws_follow_at_once(tmp_path, table):
    with open_table(tmp_path, **table) as bench:
        bench.throw(1, 2)
        bench.throw(6, 6, after=0.5)
        bench.wait(3)
        assert bench.logged() == [(1, 2), (6, 6)]


def test_typed_confirmed_and_undone_rolls_spend_the_dice_and_a_throw_does_not(bench):
    bench.throw(1, 2)
    assert bench.camera.calls == []
    bench.doubt(Reason.UNCERTAIN, 1, 2)
    bench.push(AGAIN)
    bench.enter((3, 4))
    bench.do(Undo())
    assert bench.camera.calls == ["spend"] * 3


def test_a_throw_that_was_typed_while_the_camera_reported_it_counts_once(bench):
    bench.table.submit(EnterRoll((3, 4)))
    bench.table.see(Sighting(Throw(dice(3, 4), 0.3), frame=0, seconds=9.0, picture=None))
    bench.table.step()
    assert bench.logged() == [(3, 4)]


@pytest.mark.parametrize("interlude", ["pause", "setup"])
def test_dice_seen_before_a_pause_or_setup_ended_do_not_count(bench, interlude):
    late = Sighting(Throw(dice(3, 4), 0.3), frame=0, seconds=9.0, picture=None, epoch=bench.camera.epoch)
    for running in (True, False):
        if interlude == "pause":
            bench.do(Pause(running))
        else:
            bench.runner.running = running
        bench.do(late)
    bench.throw(1, 2)
    assert bench.logged() == [(1, 2)]


def test_a_lone_player_who_throws_is_told_to_wait(tmp_path):
    with open_table(tmp_path, StartGame(["A", "B"], "open-table")) as bench:
        bench.do(Leave("B"))
        bench.throw(3, 4)
        assert (bench.logged(), bench.said[-1]) == ([], Line.WAITING)


def test_laid_dice_are_no_question_but_staff_can_count_them(bench):
    bench.doubt(Reason.LAID, 4, 5)
    bench.push(AGAIN)
    assert (bench.logged(), bench.said[-1], bench.state["ready"]) == ([], Line.THROW, True)
    bench.do(Confirm(bench.state["question"]["id"]))
    assert bench.logged() == [(4, 5)]


def test_a_counted_die_that_tips_over_is_remarked_on_and_cannot_count_again(bench):
    bench.throw(4, 5)
    bench.doubt(Reason.CHANGED, 4, 6)
    assert (bench.said[-1], bench.state["question"], bench.state["undo"]) == (Line.TIPPED_OVER, None, "roll")
