import threading

import cv2
import numpy as np
import pytest

from benchmarks.board.setups import BoardSetup, is_right
from glueckhaus_cam.setup import board_steps
from glueckhaus_cam.setup.square_names import match_lights
from glueckhaus_cam.simulation.board_stage import SIZE, BoardStage
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.coins.square_finder import learn_board
from glueckhaus_cam.vision.tray.calibration import Calibration
from tests.camera.helpers import wait_until


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    for name in ("CLEAR_SECONDS", "FIRST_COIN_SECONDS", "NEXT_COIN_SECONDS"):
        monkeypatch.setattr(board_steps, name, 2)


@pytest.fixture(scope="module")
def learnt():
    """The calibration of a table that watches the board of seed 1."""
    stage = BoardStage(1)
    middles = {square: (stage.middle(square).real, stage.middle(square).imag) for square in stage.squares}
    return Calibration("film", SIZE, 20, board=learn_board(stage.frame(), middles, stage.coin_px))


def status(setup):
    setup.dialogue.finish("", True, None)
    return setup.dialogue.state()["steps"][-1]["status"]


class Guided:
    """Runs the step on a thread, with somebody at the phone."""

    def __init__(self, setup):
        self.setup, self.layouts = setup, []
        self.thread = threading.Thread(target=lambda: self.layouts.append(setup.run(guided=True)), daemon=True)
        self.thread.start()

    def question(self):
        return wait_until(lambda: self.setup.dialogue.state()["question"], 120)

    def answer(self, *choices):
        for choice in choices:
            self.setup.dialogue.answer(self.question()["id"], choice)

    def tap(self, *squares):
        for square in squares:
            taps, middle = self.question()["taps"], self.setup.stage.middle(square)
            gaps = [abs(complex(mark["x"] * SIZE[0], mark["y"] * SIZE[1]) - middle) for mark in self.marks()]
            self.answer(taps[gaps.index(min(gaps))])

    def marks(self):
        return self.setup.dialogue.state()["marks"]

    def layout(self):
        self.thread.join()
        return self.layouts[0]


@pytest.mark.parametrize("coin_die_widths", [0.75, 1.3, 2.6])
def test_with_no_screen_the_leds_name_the_squares_of_coins_that_are_all_laid_at_once(coin_die_widths):
    setup = BoardSetup(stage := BoardStage(1))
    assert is_right(setup.run(coin_die_widths=coin_die_widths), stage)
    assert (setup.dialogue.problems, setup.lights.led, status(setup)) == ([], None, "done")


@pytest.mark.parametrize("coin_px", [20, 26, 33])
def test_a_later_setup_finds_the_board_again_from_another_height(learnt, coin_px):
    stage = BoardStage(1)
    stage.put(7)
    film, zoom = stage.frame, cv2.getRotationMatrix2D((1150, 360), 5, coin_px / 26)
    stage.frame = lambda: cv2.warpAffine(film(), zoom, SIZE, borderMode=cv2.BORDER_REPLICATE)
    setup = BoardSetup(stage, learnt)
    assert (setup.run(), setup.speaker.said, status(setup)) == (learnt.board, [], "done")


def test_a_covered_board_is_kept_and_nobody_is_told_that_it_is_seen(learnt):
    stage = BoardStage(1)
    stage.frame = lambda: np.full((*SIZE[::-1], 3), 120, np.uint8)
    setup = BoardSetup(stage, learnt)
    assert (setup.run(), setup.speaker.said, status(setup)) == (learnt.board, [(SetupLine.BOARD_KEPT,)], "failed")


def test_a_stray_tap_sends_no_other_tap_astray_and_nothing_is_taken_unconfirmed():
    setup = BoardSetup(stage := BoardStage(2))
    setup.lights.led_count = 0
    phone = Guided(setup)
    phone.answer("learn", "done")
    phone.tap(3)
    phone.answer("back")
    phone.tap(9, 3, 5, 6, 7, 8, 9, 10, 12, 11)  # The first is a slip, and the last two are swapped.
    assert phone.question()["text"] == "Tap the coin on square 2."
    phone.tap(2)
    assert phone.question()["choices"][0]["value"] == "yes"
    assert sorted(int(mark["label"]) for mark in phone.marks()) == sorted(stage.squares)
    phone.tap(12, 11, 12)
    phone.answer("yes")
    assert is_right(phone.layout(), stage)


def test_a_missing_coin_is_named_and_can_still_be_laid():
    setup = BoardSetup(stage := BoardStage(1))
    setup.forgotten = {9}
    phone = Guided(setup)
    phone.answer("learn", "done")
    assert "9 of 10 coins, and none on 9." in phone.question()["text"]
    assert [mark["label"] for mark in phone.marks() if mark["missing"]] == ["9"] and len(phone.marks()) == 10
    setup.forgotten = set()
    phone.answer("again", "yes")
    assert is_right(phone.layout(), stage) and setup.dialogue.problems == []


def test_a_failed_try_to_learn_the_board_again_keeps_the_old_one(learnt):
    setup = BoardSetup(BoardStage(1), learnt)
    setup.forgotten = {9}
    phone = Guided(setup)
    phone.answer("learn", "done", "skip")
    assert (phone.layout(), status(setup)) == (learnt.board, "failed")


def test_a_coin_that_lay_on_the_bare_board_leaves_its_square_named_as_missing():
    stage = BoardStage(1)
    stage.put(10)
    setup = BoardSetup(stage)
    assert setup.run() is None
    assert "none on 10. A coin is missed if it lay there before" in setup.dialogue.problems[0].text


@pytest.mark.parametrize(
    ("in_view", "said", "outcome"),
    [(0, [], "skipped"), (7, [(SetupLine.BOARD_CUT_OFF,), (SetupLine.NO_BOARD,)], "failed")],
)
def test_a_board_out_of_view_is_passed_over_and_one_that_is_cut_off_is_named(in_view, said, outcome):
    stage = BoardStage(1)
    stage.leds = dict(list(stage.leds.items())[:in_view])
    setup = BoardSetup(stage)
    assert (setup.run(), setup.speaker.said, status(setup)) == (None, said, outcome)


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
    assert len(match_lights(frame, list(coins.values()))) < len(coins)
