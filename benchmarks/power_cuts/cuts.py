"""The four kinds of cut. Each returns whether the kill came before the command could finish."""

import itertools
import random
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.fake_picamera import FakePicamera
from benchmarks.power_cuts.process import TableProcess, require
from benchmarks.power_cuts.replay import PLAYERS, Faces, Replay, logged
from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.logbook.recovery.restore import CLEARING, UNPACKING
from glueckhaus_cam.simulation.stage import Film, Stage
from glueckhaus_cam.vision.tray.calibration import FILE_NAME, SPARE_NAME, read_calibration

FPS = 10
EARLY_SHARE = 0.2  # Of typed runs, which are cut while they start.
MOST_TYPED = 60
ROLLING_SECONDS = 0.05  # About as long as the table takes over half of them, and over closing the log.
SAVING_SECONDS = 0.005  # About as long as a few small files take to be saved or renamed.
LEFT_LYING_SECONDS = 6  # The camera's warm-up and the watcher's wary start, and time to count after both.
TURN_SECONDS = 3  # Skipped between throws, so that none is taken for fiddling.


class Cuts:
    def __init__(self, folder: Path, seed: int, stack: ExitStack) -> None:
        self.replay = Replay(folder / "data")
        self.while_starting = self.left_lying = self.old_kept = self.new_kept = 0
        self._folder, self._data, self._stack = folder, folder / "data", stack
        self._random = random.Random(seed)
        self._stage = Stage(seed, FPS)
        self._thrown: list[Faces] = []
        self._skipped = 0.0
        self._start_seconds = 0.0  # The latest start's, since a machine's load changes.
        self.play_through("--players", ",".join(PLAYERS))

    def play_through(self, *arguments: str) -> None:
        """One roll with no cut, which shows whose turn it is."""
        run, faces = self._play("--rolls", "-", *arguments), self._faces()
        run.type("{} {}\n".format(*faces))
        run.end()
        self._start_seconds = run.start_seconds
        require(self.replay.check(run, [faces]), "The table plays no more.")

    def typed(self) -> bool:
        """Rolls come as fast as the table takes them, so most cuts fall inside a write."""
        rolls = [self._faces() for _ in range(self._random.randint(1, MOST_TYPED))]
        run = self._play("--rolls", "-")
        run.type("".join(f"{first} {second}\n" for first, second in rolls))
        if self._random.random() < EARLY_SHARE:
            run.kill(after=self._random.uniform(0.8, 1.05) * self._start_seconds)  # Before that, it only imports.
        else:
            run.kill(lambda: len(run.printed) > 1, after=self._random.uniform(0, ROLLING_SECONDS))
        killed = run.end()
        self._start_seconds = run.start_seconds or self._start_seconds
        self.while_starting += not run.lines("start", "resume")
        stored = self.replay.check(run, rolls)
        require(stored == [tuple(sorted(faces)) for faces in rolls[: len(stored)]], "A typed roll was skipped.")
        return killed

    def filmed(self) -> bool:
        """The dice of the last run still lie there. One throw follows, and the cut comes as the next is decided."""
        run, self._thrown = self._play("--source", "picamera", picamera=FakePicamera()), []
        self.left_lying += len(self._stage.dice) == 2
        run.show(self._timed(self._stage.hold(LEFT_LYING_SECONDS)))
        run.show(self._timed(self._throw(rest=1.0)))
        run.show(self._timed(self._throw(rest=self._random.uniform(0.2, 0.8))))
        run.kill(after=self._random.uniform(0, SAVING_SECONDS))
        killed = run.end()
        require(not run.lines("ignored"), "A throw was seen twice.")
        self.replay.check(run, self._thrown)
        return killed

    def calibrate(self) -> None:
        self._setup(lambda run: None)
        require(read_calibration(self._data / FILE_NAME), "Setup saved no calibration.")

    def setup(self) -> bool:
        """Half of the cuts follow one of setup's steps, and half fall while the calibration is saved."""
        old, spare = read_calibration(self._data / FILE_NAME), (self._data / SPARE_NAME).stat().st_ino
        steps = self._random.choice([self._random.randint(1, 6), None])

        def due(run: TableProcess) -> bool:
            return len(run.printed) >= steps if steps else (self._data / SPARE_NAME).stat().st_ino != spare

        delay = self._random.uniform(0, ROLLING_SECONDS if steps else SAVING_SECONDS)
        killed = self._setup(lambda run: run.kill(lambda: due(run), delay))
        kept = read_calibration(self._data / FILE_NAME)
        require(kept and kept in (old, read_calibration(self._data / SPARE_NAME)), "The calibration is lost.")
        require(logged(self._data) == self.replay.log, "Setup changed the log.")
        return killed

    def restore(self) -> bool:
        """Another table's backup replaces a copy of this folder. Then `play` must find all of one or the other."""
        other, backup, target = (self._folder / name for name in ("other", "backup.zip", "target"))
        if not backup.exists():
            self._make_other_table(other, backup)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(self._data, target)
        run, stage = self._start("restore", backup, "--data", target), self._random.choice([UNPACKING, CLEARING])
        signs = (target / stage, target / "before-restore-1")
        run.kill(lambda: any(sign.exists() for sign in signs), self._random.uniform(0, SAVING_SECONDS))
        killed = run.end()
        self._play_by_hand(target, "")
        found = _contents(target)
        require(found in (_contents(self._data), _contents(other)), "The restore left a mix of old and new.")
        if found == _contents(other):
            require(_contents(target / "before-restore-1") == _contents(self._data), "The old data is lost.")
        self.new_kept += found == _contents(other)
        self.old_kept += found != _contents(other)
        return killed

    def _make_other_table(self, data: Path, backup: Path) -> None:
        (data / "pictures/0").mkdir(parents=True)
        (data / "pictures/0/1.jpg").write_bytes(b"another table's picture")
        (data / "settings.toml").write_text("[voice]\nvolume = 11\n")
        self._play_by_hand(data, "1 2\n3 4\n5 6\n")
        self._start("backup", backup, "--data", data).end()

    def _play_by_hand(self, data: Path, rolls: str) -> None:
        run = self._start("play", "--rolls", "-", "--data", data, "--simulate", "--no-web", "--json")
        run.type(rolls)
        run.end()
        require(not [line for line in run.lines("health") if line["problem"]], f"It complains: {run.lines('health')}")

    def _setup(self, cut: Callable[[TableProcess], None]) -> bool:
        flags = ("--source", "picamera", "--yes", "--simulate", "--json")
        run = self._start("setup", "--data", self._data, *flags, picamera=FakePicamera())
        threading.Thread(target=cut, args=(run,), daemon=True).start()
        throws = itertools.chain.from_iterable(self._throw(rest=1.0) for _ in itertools.count())
        run.show(self._timed(itertools.chain(self._stage.hold(LEFT_LYING_SECONDS), throws)))
        return run.end()

    def _play(self, *arguments: str, picamera: FakePicamera | None = None) -> TableProcess:
        return self._start(
            "play", "--data", self._data, "--simulate", "--no-web", "--json", *arguments, picamera=picamera
        )

    def _start(self, *arguments: str | Path, picamera: FakePicamera | None = None) -> TableProcess:
        run = TableProcess(*arguments, picamera=picamera)
        self._stack.callback(run.abandon)
        return run

    def _faces(self) -> Faces:
        return self._random.randint(1, 6), self._random.randint(1, 6)

    def _throw(self, rest: float) -> Film:
        self._skipped += TURN_SECONDS
        yield from self._stage.reach(take=list(self._stage.dice))
        self._thrown.append(tuple(self._stage.rng.integers(1, 7, 2).tolist()))
        yield from self._stage.throw(*self._thrown[-1])
        yield from self._stage.hold(rest)

    def _timed(self, film: Film) -> Iterator[Shot]:
        return (Shot(frame, self._stage.seconds + self._skipped) for frame in film)


def _contents(data: Path) -> tuple[object, ...]:
    files = [data / "settings.toml", *sorted(data.glob("pictures/*/*.jpg"))]
    return logged(data), [(path.name, path.read_bytes()) for path in files]
