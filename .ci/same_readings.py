"""Fail unless `read` and `coins` answer alike with this OpenCV and Pillow, and with those in the folders given."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray

PICTURES, COIN_PICTURES = 30, 8
MOST_PIXELS_APART = 0.5
MOST_CONFIDENCE_APART = 0.02


def render(folder: Path) -> None:
    for seed in range(PICTURES):
        rng = np.random.default_rng(seed)
        stage = Stage(seed, tray=Tray.random(rng))
        stage.drop_coin()
        for number in range(seed % 5):
            stage.lay(number, int(rng.integers(1, 7)), cocked=number == 3)
        cv2.imwrite(str(folder / f"{seed:02}.png"), next(stage.hold(0)))


def python(packages: str, *arguments: str) -> str:
    environment = os.environ | {"PYTHONPATH": packages}
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)


def readings(packages: str, folder: str) -> list[Any]:
    print("OpenCV", python(packages, "-c", "import cv2; print(cv2.__version__)"), end="", flush=True)
    lines = python(packages, "-m", "glueckhaus_cam", "read", folder, "--die-px", "36", "--json").splitlines()
    return [json.loads(line) for line in lines]


def coin_counts(packages: str, folder: str) -> list[int]:
    pictures = map(str, sorted(Path(folder).iterdir())[:COIN_PICTURES])
    lines = python(packages, "-m", "glueckhaus_cam", "coins", *pictures, "--coin-px", "46", "--json").splitlines()
    return [len(json.loads(line)["coins"]) for line in lines]


def alike(one: Any, other: Any) -> bool:
    return (one["reason"], len(one["dice"])) == (other["reason"], len(other["dice"])) and all(
        a["face"] == b["face"]
        and abs(complex(a["x"] - b["x"], a["y"] - b["y"])) <= MOST_PIXELS_APART
        and abs(a["confidence"] - b["confidence"]) <= MOST_CONFIDENCE_APART
        for a, b in zip(one["dice"], other["dice"], strict=True)
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        render(Path(folder))
        newest, coins = readings("", folder), coin_counts("", folder)
        if sum(len(reading["dice"]) for reading in newest) < PICTURES or not any(coins):
            sys.exit("Too few dice or coins were read for the comparison to mean anything.")
        for packages in sys.argv[1:]:
            if (counts := coin_counts(packages, folder)) != coins:
                sys.exit(f"The counts of coins differ: {coins} and {counts}")
            for expected, reading in zip(newest, readings(packages, folder), strict=True):
                if not alike(expected, reading):
                    sys.exit(f"The readings differ:\n{expected}\n{reading}")
    print(f"{PICTURES} pictures read alike.")


if __name__ == "__main__":
    main()
