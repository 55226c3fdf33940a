import pickle
import subprocess

from glueckhaus_cam.processes import start_module

NOISY_CAMERA = """
import sys
import cv2, numpy as np
from glueckhaus_cam.camera.backends.webcam import whole_frame
from glueckhaus_cam.camera.process import Pipes

pipes = Pipes()
jpeg = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8))[1].tobytes()
print("A library's chatter", flush=True)
pipes.send(whole_frame(jpeg[: len(jpeg) // 2]))
print("A traceback", file=sys.stderr)
"""


def test_torn_frames_leave_no_line_in_the_journal_and_python_s_own_errors_do(tmp_path, monkeypatch):
    (tmp_path / "noisy_camera.py").write_text(NOISY_CAMERA + "import os; os._exit(0)")
    monkeypatch.syspath_prepend(tmp_path)
    reports, journal = start_module("noisy_camera", stderr=subprocess.PIPE).communicate(pickle.dumps(None))
    assert (reports, journal.strip()) == (pickle.dumps(None), b"A traceback")


WATCHED_IMPORTS = """
import os, stat, sys, threading
from glueckhaus_cam.camera.process import Pipes, serve

def note(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(threading.active_count(), stat.S_ISFIFO(os.fstat(0).st_mode), file=sys.stderr)
        os._exit(0)

sys.addaudithook(note)
serve(Pipes())
"""


def test_opencv_is_loaded_with_no_thread_waiting_and_no_pipe_on_standard_input(tmp_path, monkeypatch):
    (tmp_path / "watched_imports.py").write_text(WATCHED_IMPORTS)
    monkeypatch.syspath_prepend(tmp_path)
    with start_module("watched_imports", stderr=subprocess.PIPE) as process:
        process.stdin.write(pickle.dumps(None))
        process.stdin.flush()
        assert process.stderr.read().split() == [b"1", b"False"]
