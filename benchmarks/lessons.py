"""Rendered dice that training never saw, one pair and tray at a time, before and after eighteen lessons."""

import argparse
import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import styles
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray
from glueckhaus_cam.vision.dice.learning import learn
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from training import numerals

FIRST_SEED = 3 * 10**9  # Far from the seeds of training.
LESSONS = 18
KINDS: dict[str, Callable[[Generator], styles.Style]] = {
    "antler": lambda rng: styles.period_die(rng, held_out=True),
    "numerals": numerals.numeral_die,
}


class OnePair(Stage):
    """Each die keeps its own pits and grain, as a real one does. A plain stage draws them anew at each throw."""

    def __init__(self, seed: int, tray: Tray) -> None:
        super().__init__(seed, tray=tray)
        self._seed = seed

    def lay(self, number: int, face: int, place: complex | None = None, cocked: bool = False) -> None:
        super().lay(number, face, place)
        marks = np.random.default_rng([FIRST_SEED, self._seed, number])
        self.dice[number] = self.tray.die(marks, face, self.dice[number].place, self.rng.uniform(0, 6.28))


def picture(stage: Stage, faces: list[int]) -> Frame:
    for number, face in enumerate(faces):
        stage.lay(number, face)
    return next(stage.hold(0))


def teach(reader: Reader, stage: Stage, slip: bool = False) -> Counter[str]:
    """Both dice with each face up, three times. With `slip`, one lesson is given the wrong faces."""
    tally: Counter[str] = Counter()
    for number in range(LESSONS):
        face = number % 6 + 1
        said = face % 6 + 1 if slip and number == LESSONS // 2 else face
        result = learn(reader, picture(stage, [face] * 2), [said] * 2, stage.die_px)
        tally.update({"refused": int(not result.taken), "dropped": len(result.dropped)})
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, default="antler")
    parser.add_argument("--trays", type=int, default=10)
    parser.add_argument("--pictures", type=int, default=20, help="of two dice each, on each tray")
    parser.add_argument("--slip", action="store_true", help="give one lesson on each tray the wrong faces")
    parser.add_argument("--new-marks", action="store_true", help="give the dice other pits and grain in each picture")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    tallies = {name: Counter(right=0, asks=0, wrong=0) for name in ("before", "after")}
    lessons: Counter[str] = Counter()
    seconds = dict.fromkeys(("before", "after", "teaching"), 0.0)
    for seed in range(arguments.trays):
        rng = np.random.default_rng(FIRST_SEED + seed)
        tray = Tray.random(rng, KINDS[arguments.kind](rng))
        stage = Stage(seed, tray=tray) if arguments.new_marks else OnePair(seed, tray)
        with tempfile.TemporaryDirectory() as data:
            readers = {"before": Reader(), "after": Reader(data=Path(data))}
            started = time.process_time()
            lessons.update(teach(readers["after"], stage, arguments.slip))
            readers["after"].lessons()
            seconds["teaching"] += time.process_time() - started
            for _ in range(arguments.pictures):
                faces = sorted(rng.integers(1, 7, 2).tolist())
                frame = picture(stage, faces)
                for name, reader in readers.items():
                    started = time.process_time()
                    reading = reader.read_at(frame, stage.die_px)
                    seconds[name] += time.process_time() - started
                    right = list(reading.faces) == faces
                    tallies[name]["asks" if not reading.sure else "right" if right else "wrong"] += 1
    costs = {
        "CPU seconds a lesson": round(seconds["teaching"] / LESSONS / arguments.trays, 2),
        "CPU time of a reading, after to before": round(seconds["after"] / seconds["before"], 2),
    }
    print(json.dumps({**tallies, "lessons": lessons, **costs}))


if __name__ == "__main__":
    main()
