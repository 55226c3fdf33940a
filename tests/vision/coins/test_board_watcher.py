import dataclasses

import cv2
import numpy as np
import pytest

from glueckhaus_cam.simulation import counters, props
from glueckhaus_cam.simulation.board_stage import BoardStage
from glueckhaus_cam.simulation.trays import Piece, Tray
from glueckhaus_cam.vision.coins.board_tracker import BLANK, BoardCutter, bare_jpeg
from glueckhaus_cam.vision.coins.board_watcher import BoardWatcher
from glueckhaus_cam.vision.coins.finder import CoinFinder

FPS = 5


class Watched:
    def __init__(self, seed, forgotten=()):
        self.stage, self.finder, self.frames = BoardStage(seed, FPS), CoinFinder(), 0
        layout = self.stage.layout
        for square in forgotten:
            self.stage.put(square)
        bare = bare_jpeg([BoardCutter(layout.squares, layout.coin_px).cut(self.stage.frame())])
        self.watcher = BoardWatcher(dataclasses.replace(layout, bare=bare), self.finder, heap=7)
        self.bare = dict.fromkeys(layout.squares, 0)

    def see(self, film):
        """What was believed after each frame."""
        beliefs = []
        for frame in film:
            self.watcher.see(frame, self.frames / FPS)
            self.frames += 1
            beliefs.append(self.watcher.coins)
        return beliefs

    def settled(self, change=lambda frame: frame, seconds=1.2):
        return self.see(map(change, self.stage.hold(seconds)))[-1]


@pytest.fixture
def board():
    watched = Watched(1)
    watched.stage.put(9)
    assert watched.settled() == watched.bare | {9: 1}
    return watched


@pytest.mark.parametrize("seed", [2, 5, 6])
def test_coins_are_seen_to_come_and_go_and_nothing_else_is_ever_believed(seed):
    board = Watched(seed)
    beliefs = board.see(board.stage.reach(5, 1, linger=0.6))
    assert board.settled() == board.bare | {5: 1}
    beliefs += board.see(board.stage.reach(5, -1, linger=1.5))
    assert 5 not in beliefs[-3]
    assert board.settled() == board.bare
    assert all(coins == 0 or (square, coins) == (5, 1) for belief in beliefs for square, coins in belief.items())


def test_no_network_runs_while_the_board_is_still_even_if_an_led_blinks(board):
    def blink():
        for lit in ([9], []) * 3:
            board.stage.lit = lit
            yield from board.stage.hold(0.4)

    board.see(blink())
    runs = board.finder.runs
    assert board.see(blink()) == [board.bare | {9: 1}] * 12
    assert board.finder.runs == runs


@pytest.mark.parametrize(
    ("right", "down", "degrees", "zoom"), [(5, -4, 0.2, 1), (-90, 20, 25, 1), (0, 0, 3, 0.75), (-200, 0, 10, 1.33)]
)
def test_a_bump_and_a_higher_or_lower_stand_are_followed(board, right, down, degrees, zoom):
    move = cv2.getRotationMatrix2D((960, 360), degrees, zoom) + np.array([[0, 0, right], [0, 0, down]])
    board.stage.put(6)
    assert board.settled(lambda frame: cv2.warpAffine(frame, move, (1280, 720))) == board.bare | {9: 1, 6: 1}


@pytest.mark.parametrize("seed", [0, 8, 19])
def test_a_coin_that_lay_on_the_bare_board_is_noticed_when_it_is_first_taken(seed):
    board = Watched(seed, forgotten=[10])
    board.settled()
    coin = board.stage.coins[10][0]
    board.see(board.stage.reach(10, -1))
    assert board.settled() == board.bare
    board.stage.coins[10].append(coin)
    assert board.settled() == board.bare | {10: 1}
    board.watcher = BoardWatcher(board.watcher.layout, board.finder, heap=7)  # As after a pause.
    assert board.settled() == board.bare | {10: 1}


def test_a_heap_that_lay_on_the_bare_board_is_noticed_when_the_king_takes_it():
    board = Watched(3, forgotten=[7, 7, 7])
    heap = list(board.stage.coins[7])
    board.see(board.stage.reach(7, -3))
    assert board.settled() == board.bare
    board.stage.coins[7] = heap
    assert board.settled()[7] >= 1


def test_a_shadow_changes_nothing_and_in_darkness_nothing_is_seen(board):
    shade = np.interp(np.arange(1280), (940, 960), (1, 0.55))[:, None]
    assert board.settled(lambda frame: (frame * shade).astype(np.uint8)) == board.bare | {9: 1}
    assert board.settled(np.zeros_like) == {}
    assert board.settled() == board.bare | {9: 1}


def test_a_leaf_a_die_and_a_coin_across_a_line_leave_their_squares_in_doubt(board):
    stage = board.stage
    die = Tray.plain().die(stage.rng, 5, 300 + 200j, 0.3)
    stage.things = [
        Piece(stage.middle(3), (props.turned(counters.leaf(stage.rng, 70), 30),)),
        dataclasses.replace(die, place=stage.middle(11)),
    ]
    stage.put(8, (stage.middle(8) + stage.middle(2)) / 2)
    assert board.settled() == {5: 0, 6: 0, 7: 0, 9: 1, 10: 0, 12: 0}


def test_a_heap_on_the_wedding_is_some_coins(board):
    for _ in range(9):
        board.stage.put(7)
    assert board.settled()[7] >= 1


def test_the_stored_picture_holds_nothing_from_around_the_board():
    stage = BoardStage(3, degrees=40)
    cutter = BoardCutter(stage.layout.squares, stage.coin_px)
    cut = cutter.cut(stage.frame())
    assert (cut[:10, :10] == BLANK).all() and (cut[-10:, -10:] == BLANK).all() and cut.std() > 10
