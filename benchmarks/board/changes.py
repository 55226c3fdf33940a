"""A board that has changed since its bare picture: seen from another height, or without a coin that lay on it."""

import dataclasses
from collections import Counter

import cv2

from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.simulation.board_stage import BOARD_CENTRE, SIZE, BoardStage
from glueckhaus_cam.vision.coins.board_tracker import BoardCutter, BoardTracker, bare_jpeg
from glueckhaus_cam.vision.coins.board_watcher import BoardWatcher
from glueckhaus_cam.vision.coins.finder import CoinFinder

ZOOMS = (0.75, 1.33)
SQUARE = 10


def try_changes(seed: int) -> Counter[str]:
    stage, tally = BoardStage(seed, fps=5), Counter[str]()
    stage.put(SQUARE)
    bare = bare_jpeg([BoardCutter(stage.layout.squares, stage.coin_px).cut(stage.frame())])
    layout = dataclasses.replace(stage.layout, bare=bare)
    for zoom in ZOOMS:
        move = cv2.getRotationMatrix2D(BOARD_CENTRE, 10, zoom)
        move[0, 2] -= 250
        found = BoardTracker(layout).finds(cv2.warpAffine(stage.frame(), move, SIZE, borderMode=cv2.BORDER_REPLICATE))
        tally["found again" if found else "not found again"] += 1
    watcher, counts = BoardWatcher(layout, CoinFinder(), WEDDING), []
    for turn, coins in enumerate(([], stage.coins[SQUARE])):
        stage.coins[SQUARE] = coins
        for number, frame in enumerate(stage.hold(1.2)):
            watcher.see(frame, 2 * turn + number / stage.fps)
        counts.append(watcher.coins.get(SQUARE))
    tally["forgotten coin noticed" if counts == [0, 1] else "forgotten coin not noticed"] += 1
    return tally
