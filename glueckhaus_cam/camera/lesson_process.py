"""A process that takes one lesson from a logged picture, and ends. It reads a LoggedLesson, and writes the outcome."""

import pickle
import sys

from glueckhaus_cam.camera.messages import LessonOutcome, LoggedLesson
from glueckhaus_cam.processes import lower_priority


def learn_from(lesson: LoggedLesson) -> LessonOutcome:
    # Imported here, so that loading them already gives way to the camera.
    import cv2
    import numpy as np

    from glueckhaus_cam.camera.jpeg import LONGEST_PX
    from glueckhaus_cam.camera.lesson_task import take_lesson
    from glueckhaus_cam.vision.dice.reader import Reader

    cv2.setNumThreads(1)
    frame = cv2.imdecode(np.frombuffer(lesson.jpeg, np.uint8), cv2.IMREAD_COLOR)
    if frame is None:
        return LessonOutcome("Its picture is damaged.")
    if max(frame.shape) == LONGEST_PX < lesson.tray_px:  # It was shrunk for the log.
        scale = lesson.tray_px / LONGEST_PX
        frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    return take_lesson(Reader(data=lesson.data), frame, lesson.faces, lesson.die_px, lesson.roll)


if __name__ == "__main__":
    lower_priority()
    pickle.dump(learn_from(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
