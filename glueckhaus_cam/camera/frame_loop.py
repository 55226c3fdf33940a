"""The loop of the camera's process: watch the tray, do a task for setup, or wait."""

from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.messages import Answer, Ended
from glueckhaus_cam.camera.setup_tasks import SetupTasks
from glueckhaus_cam.camera.tray_monitor import WORKING, TrayMonitor
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reading


def work(feed: FrameFeed) -> None:
    reader = Reader()
    monitor: TrayMonitor | None = None  # Made afresh after any break, so that dice already lying there never count.
    setup_tasks: SetupTasks | None = None
    tasks_done = 0
    if not feed.request.watching:
        feed.send(WORKING)
    while not feed.dismissed:
        request = feed.request
        if setup_tasks and not request.borrowed:
            setup_tasks = None
            feed.camera.set_focus(request.calibration.focus if request.calibration else None)
            feed.let_settle()
        elif request.task and request.task_number > tasks_done:
            monitor, tasks_done = None, request.task_number
            setup_tasks = setup_tasks or SetupTasks(feed, reader)
            feed.send(Answer(tasks_done, setup_tasks.perform(request.task)))
        elif not request.watching:
            if feed.live:  # A film stands still, so nothing can have changed when it goes on.
                monitor = None
            if not setup_tasks:
                feed.reading = Reading()
            feed.idle()
        elif shot := feed.next():
            if not monitor or monitor.calibration != feed.request.calibration:
                monitor = TrayMonitor(feed, reader, shot)
            monitor.see(shot)
        else:
            feed.send(Ended())
            return
