"""A process that reads one file for "Try your dice", and ends. It reads a TrialFile, and writes TrialReports."""

import pickle
import sys

from glueckhaus_cam.camera.trial_pictures import TrialFile, TrialReport
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.processes import lower_priority


def report_on(file: TrialFile) -> None:
    # Imported here, so that loading them already gives way to the camera.
    import cv2

    from glueckhaus_cam.camera.trial_reading import read_file

    cv2.setNumThreads(1)
    try:
        for report in read_file(file):
            _send(report)
    except GlueckhausError as error:
        _send(str(error).replace(str(file.path), file.name))


def _send(report: TrialReport) -> None:
    pickle.dump(report, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    lower_priority()
    report_on(pickle.load(sys.stdin.buffer))
