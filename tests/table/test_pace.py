"""Throws may come faster than the voice."""

import pytest

from benchmarks.speech_pace import GAMES, PACES, play
from glueckhaus_cam.devices.lights import DARK, DEFAULT_MAP, GREEN, Display, Status
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.table.buttons import AGAIN, PAUSE, UNDO
from glueckhaus_cam.table.commands import Confirm, SetVoice, StartGame
from glueckhaus_cam.table.controller import BRISK_SECONDS
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table


@pytest.fixture
def bench(tmp_path):
    """In the middle of "Nine. Put a coin on nine.", which takes two and a half seconds."""
    with open_table(tmp_path, StartGame(["Lions", "Dragons"])) as bench:
        bench.throw(4, 5)
        bench.devices.speaker.speaking = True
        yield bench


def test_a_throw_waits_until_the_instruction_has_been_heard_but_not_for_who_is_next(bench):
    bench.throw(1, 2, after=2.1)
    assert (bench.logged(), bench.devices.lights.scene.squares, bench.state["ready"]) == ([(4, 5)], (9,), False)
    bench.wait(0.8)
    assert (bench.logged(), bench.devices.lights.scene.squares) == ([(4, 5), (1, 2)], (3,))


def test_a_question_waits_too(bench):
    bench.doubt(Reason.UNCERTAIN, 1, 4, after=1)
    assert bench.state["question"] is None
    bench.wait(2)
    assert bench.said[-1].startswith("Is that five?")


def test_a_typed_roll_counts_at_once_and_only_its_voice_and_light_wait(bench):
    bench.enter((1, 2))
    assert (bench.state["lit"], bench.devices.lights.scene.squares, "three" in bench.said[-1]) == ([3], (9,), False)
    bench.wait(3)
    assert (bench.devices.lights.scene.squares, "three" in bench.said[-1]) == ((3,), True)


def test_the_last_typed_roll_is_spoken_when_the_table_stops(bench):
    bench.enter((1, 2), (1, 4), (1, 5), (4, 4))
    bench.table.close()
    assert "eight" in bench.said[-1]


def test_an_undo_means_the_roll_that_was_called_and_the_waiting_throw_can_still_be_accepted(bench):
    bench.throw(1, 2, after=2.1)
    bench.push(UNDO)
    assert (bench.logged(), bench.said[-1].startswith(Line.UNDONE)) == ([], True)
    bench.do(Confirm(bench.state["question"]["id"]))
    assert bench.logged() == [(1, 2)]


def test_a_pause_does_not_cut_the_instruction_off(bench):
    bench.push(PAUSE)
    assert (bench.state["paused"], Line.PAUSED in bench.said) == (True, False)
    bench.wait(3)
    assert bench.said[-1] == Line.PAUSED


def test_speech_tightens_for_quick_throws_and_again_gives_the_whole_call(bench):
    bench.devices.speaker.speaking = False
    bench.throw(3, 4, after=4)
    bench.push(AGAIN)
    bench.throw(3, 4, after=BRISK_SECONDS)
    assert bench.said[-3:] == [
        "Put a coin on seven. It is a gift for the wedding. Next to throw: Lions.",
        "Seven, the wedding! Put a coin on seven. Every guest brings a gift. Next to throw: Lions.",
        "Seven, wedding bells! Put a coin on seven. Next to throw: Dragons.",
    ]


def test_the_light_and_the_display_show_when_the_next_throw_may_come(bench):
    shown = []
    for seconds in (0, 2.2, 1):
        bench.wait(seconds)
        shown.append((bench.state["ready"], bench.devices.lights.scene.status))
    assert shown == [(False, Status.OFF), (False, Status.OFF), (True, Status.READY)]


@pytest.mark.parametrize("mode", ["voice", "chime"])
@pytest.mark.parametrize("face", [1, 6])
def test_the_king_and_the_pig_get_a_fanfare_and_a_light_show_around_their_lit_square(tmp_path, face, mode):
    with open_table(tmp_path) as bench:
        bench.do(SetVoice(mode))
        bench.throw(face, face)
    display = Display(bench.devices.lights.scene, DEFAULT_MAP)
    beats = [display.squares_at(0.1 + 0.2 * beat, 11) for beat in range(3)]
    assert bench.devices.speaker.played == [Sound.FANFARE]
    assert all(leds[DEFAULT_MAP[2 * face]] == GREEN for leds in beats)
    assert all(any(leds[led] != DARK for leds in beats) for led in range(11))
    assert sum(colour != DARK for colour in display.squares_at(3.1, 11)) == 1


def test_in_a_rush_no_instruction_is_cut_off_and_no_throw_is_lost(tmp_path):
    speaker, lost = play(tmp_path, GAMES["teams"], PACES["rush"], throws=40)
    assert (speaker.cut_off, lost, len(speaker.instruction_seconds)) == (0, 0, 40)
