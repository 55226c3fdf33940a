"""Runs the real command under a cap that the kernel enforces. Needs Linux."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

CAP_BYTES = 768_000_000  # What a Pi with 1 GB has to spare.
CAP_CPU_SECONDS = 30
CAP_SECONDS = 300  # For a command that waits and does nothing.
TWO_THREADS = {"OPENCV_FOR_THREADS_NUM": "2"}  # Each thread's stack counts, and a build machine may have many cores.


class Ending(NamedTuple):
    status: int
    complaint: str
    cpu_seconds: float
    megabytes: float


def start(folder: Path, *arguments: object) -> subprocess.Popen[str]:
    cap = ["timeout", str(CAP_SECONDS), "prlimit", f"--data={CAP_BYTES}", f"--cpu={CAP_CPU_SECONDS}"]
    return subprocess.Popen(
        [*cap, sys.executable, "-m", "glueckhaus_cam", *map(str, arguments)],
        cwd=folder,
        env=os.environ | TWO_THREADS,
        encoding="utf-8",
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def finish(process: subprocess.Popen[str]) -> Ending:
    with process:
        process.stdin.close()
        process.stdout.read()
        complaint = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Ending(process.returncode, complaint, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
