"""The loop of the camera's process: watch the tray, do a task for setup, or wait."""

from glueckhaus_cam.capture.feed import Feed
from glueckhaus_cam.capture.lookout import WORKING, Lookout
from glueckhaus_cam.capture.messages import Answer, Ended
from glueckhaus_cam.capture.survey import Survey
from glueckhaus_cam.vision.reader import Reader
from glueckhaus_cam.vision.reading import Reading


def work(feed: Feed) -> None:
    reader = Reader()
    lookout: Lookout | None = None  # Made afresh after any break, so that dice already lying there never count.
    survey: Survey | None = None
    tasks_done = 0
    if not feed.orders.watching:
        feed.send(WORKING)
    while not feed.dismissed:
        orders = feed.orders
        if survey and not orders.borrowed:
            survey = None
            feed.camera.set_focus(orders.calibration.focus if orders.calibration else None)
            feed.let_settle()
        elif orders.task and orders.task_number > tasks_done:
            lookout, tasks_done = None, orders.task_number
            survey = survey or Survey(feed, reader)
            feed.send(Answer(tasks_done, survey.perform(orders.task)))
        elif not orders.watching:
            if feed.live:  # A film stands still, so nothing can have changed when it goes on.
                lookout = None
            if not survey:
                feed.reading = Reading()
            feed.idle()
        elif shot := feed.next():
            if not lookout or lookout.calibration != feed.orders.calibration:
                lookout = Lookout(feed, reader, shot)
            lookout.see(shot)
        else:
            feed.send(Ended())
            return
