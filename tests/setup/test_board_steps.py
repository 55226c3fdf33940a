import threading

import numpy as np
import pytest

from benchmarks.board.setups import BoardSetup, is_right
from glueckhaus_cam.setup import board_steps
from glueckhaus_cam.setup.board_steps import match_lights
from glueckhaus_cam.simulation.board_stage import SIZE, BoardStage
from glueckhaus_cam.speech.setup_phrases import Phrase
from glueckhaus_cam.vision.tray.calibration import Calibration
from tests.camera.helpers import wait_until


def test_with_no_screen_the_leds_name_the_squares_and_a_later_setup_keeps_them():
    setup = BoardSetup(stage := BoardStage(1))
    layout = setup.run()
    assert is_right(layout, stage)
    assert (setup.dialogue.problems, setup.lights.led) == ([], None)
    again = BoardSetup(stage, Calibration("film", SIZE, 20, board=layout))
    assert (again.run(), again.speaker.said) == (layout, [])


def test_with_no_leds_the_squares_are_tapped():
    setup, layouts = BoardSetup(stage := BoardStage(2)), []
    setup.lights.led_count = 0
    thread = threading.Thread(target=lambda: layouts.append(setup.run(guided=True)))
    thread.start()
    taps = [(stage.middle(square) + 12j) for square in (3, *sorted(stage.squares))]
    answers = [("corners", [(tap.real / SIZE[0], tap.imag / SIZE[1])]) for tap in taps]
    for answer in (("learn",), ("done",), answers[0], ("back",), *answers[1:]):
        setup.dialogue.answer(wait_until(lambda: setup.dialogue.state()["question"])["id"], *answer)
    thread.join()
    assert is_right(layouts[0], stage)


@pytest.mark.parametrize(("in_view", "said"), [(0, []), (7, [(Phrase.BOARD_CUT_OFF,)])])
def test_a_board_out_of_view_is_passed_over_and_one_that_is_cut_off_is_named(in_view, said):
    stage = BoardStage(1)
    stage.leds = dict(list(stage.leds.items())[:in_view])
    setup = BoardSetup(stage)
    assert (setup.run(), setup.speaker.said) == (None, said)


def test_a_square_with_no_coin_leaves_the_board_unwatched(monkeypatch):
    monkeypatch.setattr(board_steps, "COINS_SECONDS", 2)
    setup = BoardSetup(BoardStage(1))
    setup.forgotten = {9}
    assert setup.run() is None
    assert "9 of 10 coins" in setup.dialogue.problems[0].text


@pytest.mark.parametrize("seed", range(10))
def test_leds_in_a_corner_name_their_own_squares_and_leds_on_a_frame_name_none(seed):
    rng = np.random.default_rng(seed)
    cells = {12: 1, 11: 1j, 7: 1 + 1j, 3: 2 + 1j, 10: 1 + 2j, 6: 3j, 9: 1 + 3j, 5: 2 + 3j, 8: 1 + 4j, 2: 1 + 5j}
    turn = 100 * np.exp(1j * rng.uniform(0, 7))

    def seen(places):
        return {square: ((place * turn).real, (place * turn).imag) for square, place in places.items()}

    coins = seen({square: cell + complex(*rng.normal(0, 0.08, 2)) for square, cell in cells.items()})
    corner = seen({square: cell + 0.45 - 0.45j for square, cell in cells.items()})
    frame = seen(
        {
            square: cell.imag * 1j + (3.2 if square in (7, 3, 9, 5) else -1.2) + square / 20j
            for square, cell in cells.items()
        }
    )
    assert match_lights(corner, [*coins.values(), (900, 900)]) == coins
    assert match_lights(frame, list(coins.values())) is None
