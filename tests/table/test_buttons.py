import itertools

import pytest

from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.devices.devices import open_devices
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.buttons import PAUSE, UNDO
from glueckhaus_cam.table.commands import LockButtons, SetVoice, StartGame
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


def test_locked_buttons_do_nothing_but_say_so_even_after_a_restart(tmp_path):
    with open_table(tmp_path) as bench:
        bench.throw(4, 5)
        bench.do(LockButtons(True))
    with open_table(tmp_path) as bench:
        assert "button" not in bench.said[-1]
        for button, gesture in itertools.product((1, 2, 3), Gesture):
            bench.push(button, gesture)
        assert (bench.logged(), bench.state["paused"], bench.table.stopped) == ([(4, 5)], False, False)
        assert bench.said[1:] == [Line.BUTTONS_LOCKED]
        bench.do(LockButtons(False))
        bench.push(UNDO)
        assert bench.logged() == []


def test_a_table_may_have_no_buttons(tmp_path):
    (tmp_path / "settings.toml").write_text("[pins]\nbuttons = []\n")
    with open_devices(load_settings(tmp_path), simulate=True) as devices:
        assert (devices.buttons.count, devices.problems()) == (0, {})
    (tmp_path / "settings.toml").write_text("[pins]\nbuttons = [4]\n")
    with pytest.raises(BadInputError, match=r"or \[\] for none"):
        load_settings(tmp_path)


def test_one_button_pauses_and_goes_on(bench):
    bench.push(PAUSE)
    assert (bench.state["paused"], bench.said[-1]) == (True, Line.PAUSED)
    bench.push(PAUSE)
    assert (bench.state["paused"], bench.said[-1]) == (False, "The game goes on. Next to throw: Dragons.")


def test_a_pause_outlasts_a_restart_but_shutting_down_makes_none(tmp_path):
    with open_table(tmp_path) as bench:
        bench.push(PAUSE)
    with open_table(tmp_path) as bench:
        assert (bench.state["paused"], bench.camera.calls, Line.PAUSED in bench.said[-1]) == (True, ["pause"], True)
        bench.push(PAUSE)
        bench.push(PAUSE, Gesture.LONG_HOLD)
    with open_table(tmp_path) as bench:
        assert not bench.state["paused"]


def test_holding_pause_only_warns_until_it_is_a_long_hold(bench):
    bench.push(PAUSE, Gesture.HOLD)
    assert (bench.said[-1], bench.state["paused"], bench.table.stopped) == (Line.KEEP_HOLDING, False, False)


def test_the_volume_is_set_at_once_and_kept(bench):
    bench.do(SetVoice(volume=30))
    assert bench.devices.speaker.volume == load_settings(bench.data).voice.volume == 30
    with pytest.raises(BadInputError, match="from 0 to 100"):
        bench.do(SetVoice(volume=101))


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
