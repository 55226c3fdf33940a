"""CPU time and memory of `play` on the demo's film: with the board set up, and with the tray alone."""

import dataclasses
import json
import resource
import tempfile
from pathlib import Path

import click
import cv2

from benchmarks.reader_speed import play_megabytes
from glueckhaus_cam.simulation import demo
from glueckhaus_cam.simulation.board_stage import SIZE
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.coins.board_tracker import BoardCutter, bare_jpeg
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.calibration import Calibration, save_calibration
from glueckhaus_cam.vision.tray.tray_tracker import landmarks


def record(path: Path, throws: int) -> Frame:
    """Returns the first frame, in which the board is bare."""
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), demo.FPS, SIZE)
    frames = demo.board_demo_frames(throws)
    bare = next(frames)
    for frame in frames:
        video.write(frame)
    video.release()
    return bare


def calibrated(camera: str, bare: Frame) -> Calibration:
    sketch = demo.demo_calibration()
    assert sketch.board
    picture = bare_jpeg([BoardCutter(sketch.board.squares, sketch.board.coin_px).cut(bare)])
    board = dataclasses.replace(sketch.board, bare=picture)
    return Calibration(camera, SIZE, Stage().die_px, sketch.tray, landmarks(bare, sketch.tray), board=board)


def cost_of_play(film: Path, calibration: Calibration, data: Path) -> dict[str, float]:
    data.mkdir()
    save_calibration(data, calibration)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    megabytes = play_megabytes(film, data)
    return {"CPU seconds": round(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, 1), "MB": megabytes}


@click.command(help=__doc__)
@click.option("--throws", default=12)
def main(throws: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        film = Path(folder) / "film.avi"
        calibration = calibrated(film.name, record(film, throws))
        board = cost_of_play(film, calibration, film.with_name("board"))
        tray = cost_of_play(film, dataclasses.replace(calibration, board=None), film.with_name("tray"))
    ratios = {name: round(board[name] / tray[name], 2) for name in board}
    click.echo(json.dumps({"board": board, "tray alone": tray, "ratio": ratios}))


if __name__ == "__main__":
    main()
