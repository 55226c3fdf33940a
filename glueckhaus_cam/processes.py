"""Starts one of this package's modules in a process of its own, and knows whether systemd started this one."""

import ctypes
import os
import subprocess
import sys

# The libraries would print their own complaints beside our one line, and their idle threads would drain a power bank.
LIBRARY_SETTINGS = {
    "LIBCAMERA_LOG_LEVELS": "*:ERROR",
    "OPENCV_LOG_LEVEL": "OFF",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",  # Without this, Windows takes minutes to open some webcams.
}
NICENESS = 10  # A tenth of a core that something else wants. At 19, a busy laptop would starve the process.
BELOW_NORMAL_PRIORITY = 0x4000  # The same on Windows.


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def lower_priority() -> None:
    """Make this process give way to the table and its camera."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), BELOW_NORMAL_PRIORITY)  # -1 is this process.
    else:
        os.nice(NICENESS)


def start_module(module: str, *arguments: str, stderr: int | None = None) -> subprocess.Popen[bytes]:
    """Run `python -m module`, with pipes to its input and output.

    This is for work on a device, which can hang in the kernel. multiprocessing would wait for such a process at exit.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=LIBRARY_SETTINGS | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C reaches only the parent, which then stops this process.
    )
