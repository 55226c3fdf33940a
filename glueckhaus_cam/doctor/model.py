"""The dice reader, tried on a rendered throw: some versions of OpenCV load a model and then compute it wrongly."""

import time
from pathlib import Path

import cv2

from glueckhaus_cam.doctor.findings import Finding, Verdict
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.reader import Reader

FACES = (3, 5)


def model(data: Path) -> Finding:
    reader, stage = Reader(), Stage()
    for number, face in enumerate(FACES):
        stage.lay(number, face)
    frame = next(stage.hold(1))
    started = time.perf_counter()
    reading = reader.read_at(frame, stage.die_px)
    seconds = time.perf_counter() - started
    if not reading.sure or reading.faces != FACES:
        cause = f"The reader cannot read a rendered throw with OpenCV {cv2.__version__}."
        return Finding(Verdict.FAILED, f"{cause} Install Glückhaus Cam and OpenCV again.")
    return Finding(Verdict.OK, f"Reads a rendered throw, in {seconds:.2f} s.")
