"""The one frame loop, which `play`, `setup`, `watch` and the benchmarks all run."""

import queue
from collections.abc import Callable

import cv2

from glueckhaus_cam.camera.backends.base import Camera
from glueckhaus_cam.camera.board_monitor import BoardMonitor, complete
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.messages import Answer, CameraRequest, Ended, Report, Sighting
from glueckhaus_cam.camera.setup_tasks import SetupTasks
from glueckhaus_cam.camera.tray_monitor import WORKING, TrayMonitor
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.tray.calibration import Calibration


def run_frame_loop(feed: FrameFeed, reader: Reader) -> None:
    """Watch tray and board, do a task for setup, or wait, as the latest request says. Returns at the end of a film."""
    cv2.setNumThreads(1)  # The pictures are so small that more threads only use more power.
    monitor: TrayMonitor | None = None  # Made afresh after any break, so that dice already lying there never count.
    board_monitor: BoardMonitor | None = None
    setup_tasks: SetupTasks | None = None
    tasks_done = 0
    completed: Calibration | None = None  # It stands in for a sketched one until the table sends it back.
    if not feed.request.watching:
        feed.send(WORKING)
    while not feed.stopped:
        request = feed.request
        if setup_tasks and not request.borrowed:
            setup_tasks = None
            feed.camera.set_focus(request.calibration.focus if request.calibration else None)
            feed.let_settle()
        elif request.task and request.task_number > tasks_done:
            monitor, feed.squares, tasks_done = None, {}, request.task_number
            setup_tasks = setup_tasks or SetupTasks(feed, reader)
            feed.send(Answer(tasks_done, setup_tasks.perform(request.task)))
        elif not request.watching:
            if feed.live:  # A film stands still, so nothing can have changed when it goes on.
                monitor = None
            if not setup_tasks:
                feed.reading = Reading()
            feed.idle()
        elif shot := feed.next(monitor.next_look if monitor else 0.0):
            calibration = feed.request.calibration
            if calibration and calibration.board and not calibration.board.bare:
                calibration = completed = completed or complete(calibration, calibration.board, feed, shot)
                shot = feed.shot or shot
            if not monitor or monitor.calibration != calibration:
                monitor = TrayMonitor(feed, reader, calibration, shot)
                board = calibration.board if calibration and monitor.fits else None
                board_monitor = BoardMonitor(board, feed, board_monitor) if board else None
                feed.squares = {}
            if board_monitor:  # First, so that the table knows the coins when it hears of a throw.
                board_monitor.see(shot)
            monitor.see(shot)
        else:
            feed.send(Ended())
            return


def watch_camera(
    camera: Camera, reader: Reader, request: CameraRequest, on_sighting: Callable[[Sighting], None], live: bool = False
) -> None:
    """Run the frame loop in this process, with no table and one request that never changes."""

    def send(report: Report) -> None:
        if isinstance(report, Sighting):
            on_sighting(report)

    run_frame_loop(FrameFeed(camera, live, request, queue.SimpleQueue(), send), reader)
