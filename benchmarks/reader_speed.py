"""Time and memory of the frame loop beside a plain blob counter, on one rendered film, and the memory of `play`."""

import argparse
import json
import multiprocessing
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.frame_loop import watch_camera
from glueckhaus_cam.camera.messages import CameraRequest, Sighting
from glueckhaus_cam.simulation import trays
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.networks import Array, Network
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.events import Throw
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.tray_tracker import landmarks

FPS = 30
ZOOM = 1.5  # To 960 × 720, about what a Pi's camera gives.
DIE_PX = 38 * ZOOM
TRAY = np.array(trays.CORNERS) * ZOOM
# From the layers in training/models.py.
FINDER_MULTIPLY_ADDS_PER_PIXEL = 2512
CLASSIFIER_MULTIPLY_ADDS = 15_364_832

OnSighting = Callable[[Sighting], None]


def record(path: Path, throws: int) -> None:
    stage = Stage(fps=FPS)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (int(640 * ZOOM), int(480 * ZOOM)))
    for faces in stage.rng.integers(1, 7, (throws, 2)).tolist():
        for film in (stage.hold(0.5), stage.throw(*faces), stage.hold(2), stage.reach(take=[0, 1])):
            for frame in film:
                video.write(cv2.resize(frame, None, fx=ZOOM, fy=ZOOM))
    video.release()


def count_blobs(film: Iterator[Frame], on_sighting: OnSighting) -> None:
    cv2.setNumThreads(1)
    settings = cv2.SimpleBlobDetector.Params()
    settings.minArea, settings.maxArea = (DIE_PX / 9) ** 2, (DIE_PX / 3) ** 2
    detector = cv2.SimpleBlobDetector.create(settings)
    for frame in film:
        detector.detect(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))


class Metered(Network):
    """Adds up the multiply-adds of every network that it stands in for."""

    total = 0

    def __init__(self, network: Network, cost: Callable[[Array], int]) -> None:
        self.network, self.cost = network, cost

    def __call__(self, batch: Array) -> Array:
        Metered.total += self.cost(batch)
        return self.network(batch)


def watch_metered(film: Iterator[Frame], on_sighting: OnSighting) -> None:
    reader = Reader()
    reader.finder.network = Metered(reader.finder.network, lambda b: b[0, 0].size * FINDER_MULTIPLY_ADDS_PER_PIXEL)
    reader.classifier.network = Metered(reader.classifier.network, lambda b: len(b) * CLASSIFIER_MULTIPLY_ADDS)
    bare, corners = next(film), tuple(map(tuple, TRAY.tolist()))
    calibration = Calibration("film", bare.shape[1::-1], DIE_PX, corners, landmarks(bare, corners))
    watch_camera(Film("film", film, FPS), reader, CameraRequest(calibration), on_sighting)


def own_peak_megabytes() -> int:
    """Not by `getrusage`, whose peak a child takes over from its parent."""
    kibibytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return round(int(kibibytes) * 1024 / 1e6)


def measure(run: Callable[[Iterator[Frame], OnSighting], None], path: Path) -> dict[str, float]:
    times: list[float] = []
    totals, decisions = [0], []

    def film() -> Iterator[Frame]:
        """What happens to a frame is timed. Its decoding is not."""
        video = cv2.VideoCapture(str(path))
        while (frame := video.read()[1]) is not None:
            started = time.thread_time()
            yield frame
            times.append(time.thread_time() - started)
            totals.append(Metered.total)

    def note(seen: Sighting) -> None:
        if isinstance(seen.event, Throw):  # Everything since the dice entered the picture.
            decisions.append(Metered.total - totals[max(0, len(totals) - round((seen.event.delay + 0.6) * FPS))])

    run(film(), note)
    figures = {
        "mean ms a frame": round(statistics.mean(times) * 1000, 2),
        "worst ms": round(max(times) * 1000),
        "peak MB": own_peak_megabytes(),
    }
    if decisions:
        figures |= {"throws": len(decisions), "most G multiply-adds a decision": round(max(decisions) / 1e9, 2)}
    return figures


def family(pid: int) -> list[int]:
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    return [pid, *(member for child in children for member in family(child))]


def play_megabytes(path: Path, data: Path) -> int:
    """The peak of resident memory over all of `play`'s processes, with its pages on. Shared libraries count twice."""
    command = ["play", "--source", str(path), "--data", str(data), "--simulate", "--port", "0"]
    peak = 0
    with subprocess.Popen([sys.executable, "-m", "glueckhaus_cam", *command], stdout=subprocess.DEVNULL) as play:
        while play.poll() is None:
            try:
                pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in family(play.pid))
            except OSError:  # A process ended while it was being counted.
                continue
            peak = max(peak, pages * resource.getpagesize())
            time.sleep(0.05)
    if play.returncode:
        sys.exit("`play` failed.")
    return round(peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=10)
    with tempfile.TemporaryDirectory() as folder:
        record(path := Path(folder) / "film.avi", parser.parse_args().throws)
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            watcher, blobs = (pool.apply(measure, (make, path)) for make in (watch_metered, count_blobs))
        ratios = {name: round(watcher[name] / blobs[name], 2) for name in ("mean ms a frame", "peak MB")}
        megabytes = play_megabytes(path, Path(folder) / "data")
        print(json.dumps({"watcher": watcher, "blobs": blobs, "ratio": ratios, "play MB": megabytes}, indent=1))


if __name__ == "__main__":
    main()
