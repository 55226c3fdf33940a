"""Rendered hand-made dice: the styles that training sees, and one that it never does."""

import argparse
import json
from collections import Counter

import numpy as np

from glueckhaus_cam.simulation import styles
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray
from glueckhaus_cam.vision.dice.reader import Reader

FIRST_SEED = 2 * 10**9  # Far from the seeds of training.


def score(reader: Reader, pictures: int, held_out: bool) -> Counter[str]:
    tally = Counter(right=0, asks=0, wrong=0)
    for seed in range(pictures):
        rng = np.random.default_rng(FIRST_SEED + seed)
        stage = Stage(seed, tray=Tray.random(rng, styles.period_die(rng, held_out)))
        faces = sorted(rng.integers(1, 7, 2).tolist())
        for number, face in enumerate(faces):
            stage.lay(number, face)
        reading = reader.read(next(stage.hold(0)), stage.die_px)
        tally["asks" if not reading.sure else "right" if list(reading.faces) == faces else "wrong"] += 1
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=200, help="of two dice each, for each group")
    pictures, reader = parser.parse_args().pictures, Reader()
    print(json.dumps({"styles of training": score(reader, pictures, False), "held out": score(reader, pictures, True)}))


if __name__ == "__main__":
    main()
