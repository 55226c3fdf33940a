"""Rendered throws of unseen dice on unseen trays, with everything that a fair does to a camera."""

import argparse
import functools
import itertools
import json
import multiprocessing
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.scenes.fair_stage import FairStage
from benchmarks.scenes.kinds import HARD_THROWS, MEDDLINGS
from benchmarks.stepped_loop import SteppedLoop
from glueckhaus_cam.simulation import trays
from glueckhaus_cam.simulation.stage import Film
from glueckhaus_cam.vision.dice.learning import learn
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.tray_tracker import landmarks

THROWS_PER_TRAY = 20
FPS = 10  # What a slow machine keeps up with.
WAIT_SECONDS = 1.0  # Of rest, in which a throw must get a count or a question.
LONG_WAIT_SECONDS = 4.5  # A throw that gets neither is late, or after this long, missed.
HARD_SHARE = 0.15  # Of throws on an empty tray: in wind, shade or blur, or after dice were held or a frame repeated.
LESSONS = 18
FIRST_SEED = 10**9  # Far from the seeds of training.


class Sitting:
    """One tray and one pair of dice."""

    def __init__(self, seed: int, verbose: bool, lessons: Path | None) -> None:
        self.seed, self.verbose = seed, verbose
        self.rng = np.random.default_rng(FIRST_SEED + seed)
        self.stage = FairStage(seed, FPS, trays.Tray.random(self.rng), noise=self.rng.uniform(1, 4))
        self.stage.flicker = self.rng.choice([0, 0, 0.06])
        die_px, marks = (
            self.stage.die_px * self.rng.uniform(0.9, 1.1),
            landmarks(self.stage.tray.picture, trays.CORNERS),
        )
        reader = Reader(data=lessons)
        if lessons:
            self.teach(reader, die_px)
        self.loop = SteppedLoop(reader, Calibration("film", trays.SHAPE[::-1], die_px, trays.CORNERS, marks))
        self.tally: Counter[str] = Counter()
        for _ in range(self.rng.choice([0, 0, 1, 3])):
            self.stage.drop_coin()
        self.show(self.stage.hold(0.3))

    def teach(self, reader: Reader, die_px: float) -> None:
        """On a stage of its own, so that the throws are the same with and without lessons."""
        stage = FairStage(FIRST_SEED + self.seed, FPS, self.stage.tray)
        for lesson in range(LESSONS):
            faces = [lesson % 6 + 1] * 2
            for number, face in enumerate(faces):
                stage.lay(number, face)
            frame = next(stage.hold(0))
            learn(reader, frame[trays.TOP : trays.BOTTOM, trays.LEFT : trays.RIGHT], faces, die_px)

    def show(self, *films: Film, until_answer: bool = False) -> list[Throw | Unsure]:
        events = []
        for frame in itertools.chain(*films):
            if event := self.loop.see(frame, self.stage.seconds):
                events.append(event)
                if until_answer:
                    break
        return events

    def note(self, outcome: str, detail: object = "") -> None:
        self.tally[outcome] += 1
        if self.verbose and outcome not in ("right", "cocked and asked", "hard and counted", "hard and asked"):
            print(f"tray {self.seed}, frame {self.stage.frames}: {outcome} {detail}", flush=True)

    def throw(self) -> None:
        stage, faces, kind = self.stage, self.rng.integers(1, 7, 2).tolist(), self.rng.random()
        if stage.dice:  # They are gathered and thrown at once, so the tray is hardly seen empty.
            self.tally_remarks("gathering", stage.reach(take=list(stage.dice)))
        elif self.rng.random() < HARD_SHARE:
            self.hard_throw(faces)
            return
        if kind < 0.05:
            events = self.show(stage.throw(*faces, cocked=True)) or self.show(
                stage.hold(LONG_WAIT_SECONDS), until_answer=True
            )
            if events and isinstance(events[0], Throw):
                upper = list(events[0].faces) == sorted(faces)
                self.note("cocked, read by its upper face" if upper else "wrong", (events[0].faces, faces, "cocked"))
                return
            self.note("cocked and asked" if events else "cocked and silent")
            films = [stage.throw(faces[1], first=1)]
        elif kind < 0.15:
            films = [stage.throw(faces[0]), stage.hold(0.6), stage.throw(faces[1], first=1)]
        else:
            films = [stage.throw(*faces, spin_seconds=self.rng.uniform(0.5, 2) if kind > 0.92 else 0)]
        if self.rng.random() < 0.15:
            films.append(stage.sleeve(0.8) if self.rng.random() < 0.5 else stage.shadow(0.8))
        events = self.show(*films) or self.show(stage.hold(WAIT_SECONDS + 1 / FPS), until_answer=True)
        if not events and (events := self.show(stage.hold(LONG_WAIT_SECONDS), until_answer=True)):
            self.note("late", events[0])
        self.judge(events, faces)

    def hard_throw(self, faces: list[int]) -> None:
        """A question is a fair answer to these. They are tallied apart from the fair throws."""
        scene = HARD_THROWS[self.rng.integers(len(HARD_THROWS))]
        events = self.show(scene(self.stage, *faces))
        counts = [list(event.faces) for event in events if isinstance(event, Throw)]
        if counts not in ([], [sorted(faces)]):
            self.note("wrong", (scene.__name__, counts, faces))
        else:
            self.note(
                "hard and counted" if counts else "hard and asked" if events else "hard and silent", scene.__name__
            )
        if not counts:
            self.loop.spend()
        self.show(self.stage.hold(0.3))

    def judge(self, events: list[Throw | Unsure], faces: list[int]) -> None:
        self.tally["fair throws"] += 1
        throws = [event for event in events if isinstance(event, Throw)]
        if not throws:
            self.tally.update(f"asked: {event.reason}" for event in events[:1] if isinstance(event, Unsure))
            self.note(
                "asked again" if events else "missed",
                [(e.reason.value, e.dice) for e in events if isinstance(e, Unsure)],
            )
            self.loop.spend()  # The volunteer confirms it, or types it.
            self.show(self.stage.hold(0.1))
        for number, throw in enumerate(throws):
            self.note(
                "counted twice" if number else "right" if list(throw.faces) == sorted(faces) else "wrong",
                (throw, faces),
            )

    def meddle(self) -> None:
        """Things that must not count, and then the dice are usually picked up."""
        stage = self.stage
        meddlings: dict[str, Callable[[], Film]] = {
            "hand": lambda: stage.reach(linger=self.rng.uniform(0.1, 0.8)),
            "shadow": lambda: stage.shadow(0.8),
            "nudge": lambda: stage.nudge(self.rng.uniform(0.2, 0.8)),
            "bump": lambda: stage.bump(complex(*self.rng.uniform(-14, 14, 2)) - stage.shift),
            "exposure": self.change_exposure,
            **{scene.__name__: functools.partial(scene, stage) for scene in MEDDLINGS},
        }
        if not stage.dice:
            return
        name = str(self.rng.choice(list(meddlings))) if self.rng.random() < 0.5 else "picking up"
        films = [meddlings[name](), stage.hold(0.6)] if name in meddlings else []
        if self.rng.random() < 0.85:
            films += [stage.reach(take=[0, 1]), stage.hold(0.3)]
        self.tally_remarks(name, *films)

    def tally_remarks(self, name: str, *films: Film) -> None:
        for event in self.show(*films):
            self.note("counted twice" if isinstance(event, Throw) else "needless remark", name)

    def change_exposure(self) -> Film:
        self.stage.exposure = self.rng.uniform(0.55, 1.3)
        yield from self.stage.hold(0.1)


def run_tray(seed: int, throws: int, verbose: bool, lessons: bool) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        sitting = Sitting(seed, verbose, Path(folder) if lessons else None)
        for _ in range(throws):
            sitting.throw()
            sitting.meddle()
        sitting.loop.close()
    return sitting.tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0, help="the number of the first tray")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--lessons", action="store_true", help="teach each tray its dice first")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    arguments = parser.parse_args()
    started = time.monotonic()
    counts = [min(THROWS_PER_TRAY, left) for left in range(arguments.throws, 0, -THROWS_PER_TRAY)]
    with multiprocessing.get_context("spawn").Pool(arguments.jobs) as pool:
        work = [
            (arguments.seed + number, count, arguments.verbose, arguments.lessons)
            for number, count in enumerate(counts)
        ]
        tally = sum(pool.starmap(run_tray, work, chunksize=1), Counter[str]())
    result: dict[str, float] = {"wrong": 0, "counted twice": 0, **tally}
    result["percent not counted"] = round(
        100 * (tally["asked again"] + tally["missed"]) / max(1, tally["fair throws"]), 2
    )
    print(json.dumps(result | {"minutes": round((time.monotonic() - started) / 60, 1)}))


if __name__ == "__main__":
    main()
