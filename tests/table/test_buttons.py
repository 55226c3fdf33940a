import pytest

from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.speech.phrases import INTRODUCTION, Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.table.buttons import AGAIN, PAUSE, UNDO
from glueckhaus_cam.table.commands import SetVoice, ShowSetup, StartGame
from glueckhaus_cam.vision.dice.reading import Reason
from tests.table.helpers import open_table


@pytest.fixture
def bench(tmp_path):
    with open_table(tmp_path, StartGame(["Lions", "Dragons"])) as bench:
        bench.throw(4, 5)
        yield bench


def test_one_press_undoes_one_roll(bench):
    bench.push(UNDO)
    assert (bench.logged(), bench.state["turn"]) == ([], "Lions")
    bench.push(UNDO)
    assert bench.said[-1] == Line.NOTHING_TO_UNDO


@pytest.mark.parametrize("buttons", [3, 0])
def test_only_a_table_with_buttons_speaks_of_them(tmp_path, buttons):
    with open_table(tmp_path) as bench:
        bench.throw(4, 5)
    with open_table(tmp_path, buttons=buttons) as bench:
        bench.doubt(Reason.UNCERTAIN, 6, 6)
    assert ["button" in words for words in bench.said] == [buttons > 0] * 2
    assert bench.said[-1].startswith("Is that twelve?")


def test_holding_undo_starts_a_new_game_and_holding_longer_drops_the_roster(bench):
    bench.push(UNDO, Gesture.HOLD)
    assert (bench.state["board"], bench.state["purses"]) == ({"7": 2}, {"Lions": 9, "Dragons": 9})
    assert Line.CLEAR_BOARD in bench.said[-1]
    bench.push(UNDO, Gesture.LONG_HOLD)
    assert (bench.state["board"], bench.state["purses"]) == ({}, None)


def test_again_repeats_the_ruling_not_the_introduction(bench):
    ruling = bench.said[-1]
    bench.push(AGAIN, Gesture.HOLD)
    bench.push(AGAIN)
    assert bench.said[-2:] == [" ".join(INTRODUCTION), ruling]


def test_one_button_pauses_and_goes_on(bench):
    bench.push(PAUSE)
    assert (bench.state["paused"], bench.said[-1]) == (True, Line.PAUSED)
    bench.push(PAUSE)
    assert (bench.state["paused"], bench.said[-1]) == (False, "The game goes on. Next to throw: Dragons.")


def test_holding_pause_goes_from_voice_to_chime_to_lights_only(bench):
    for _ in range(2):
        bench.push(PAUSE, Gesture.HOLD)
        bench.throw(1, 2)
    assert (bench.said[-2:], bench.devices.speaker.played) == ([Line.CHIME_ONLY, Line.LIGHTS_ONLY], [Sound.CHIME])
    assert (bench.devices.lights.scene.squares, load_settings(bench.data).voice.mode) == ((3,), "lights")


def test_the_volume_is_set_at_once_and_kept(bench):
    bench.do(SetVoice(volume=30))
    assert bench.devices.speaker.volume == load_settings(bench.data).voice.volume == 30
    with pytest.raises(BadInputError, match="from 0 to 100"):
        bench.do(SetVoice(volume=101))


def test_a_long_hold_recalibrates_and_any_press_cancels_that(bench):
    bench.push(AGAIN, Gesture.LONG_HOLD)
    said = len(bench.said)
    bench.do(ShowSetup("Empty the tray."))
    assert (bench.runner.running, bench.state["cue"]["text"], len(bench.said)) == (True, "Empty the tray.", said)
    bench.push(UNDO)
    assert (bench.runner.running, bench.logged()) == (False, [(4, 5)])


def test_the_table_says_goodbye_before_it_shuts_down(bench):
    bench.devices.speaker.speaking = True
    bench.push(PAUSE, Gesture.LONG_HOLD)
    bench.throw(6, 6)
    assert (bench.said[-1], bench.devices.shut_down_asked, bench.logged()) == (Line.GOODBYE, False, [(4, 5)])
    bench.devices.speaker.speaking = False
    bench.wait(1)
    assert bench.devices.shut_down_asked and bench.table.stopped


def test_a_table_that_may_not_shut_down_says_so_and_stays_up(bench):
    def refuse():
        raise DeviceError("Not allowed.")

    bench.devices.power_off = refuse
    bench.push(PAUSE, Gesture.LONG_HOLD)
    assert (bench.said[-1], bench.table.stopped) == (Line.NOT_POSSIBLE, False)
