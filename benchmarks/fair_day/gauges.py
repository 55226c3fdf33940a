"""Memory, threads and open files of the table's process and the camera's, from Linux's /proc."""

import ctypes
import gc
import os
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path

PROC = Path("/proc")
M_MMAP_THRESHOLD, GLIBC_DEFAULT_BYTES = -3, 128 * 1024
PASSING_NAMES = 200_000  # More than that table has room for.
# How much each may grow from early in the day to its end. The memory is 1 kB a throw between the two.
MOST_GROWTH = {"memory, MB": 2, "threads": 0, "open files": 0}


@dataclass
class Gauges:
    samples: dict[tuple[str, str], list[float]] = field(default_factory=dict)

    def read(self) -> None:
        _release_freed_memory()
        for name, pid in (("table", os.getpid()), ("camera", _camera_pid())):
            status = dict(line.split(":", 1) for line in (PROC / f"{pid}/status").read_text().splitlines())
            files = len(list((PROC / f"{pid}/fd").iterdir()))
            memory = sum(int(status[kind].split()[0]) for kind in ("RssAnon", "VmSwap"))  # Not the libraries' code.
            values = (memory / 1000, int(status["Threads"]), files)
            for gauge, value in zip(MOST_GROWTH, values, strict=True):
                self.samples.setdefault((name, gauge), []).append(value)

    def early_and_late(self) -> dict[tuple[str, str], tuple[float, float]]:
        """Medians of the first and the last quarter of the samples: a page or a cue holds a file for a moment."""
        ends = {}
        for key, values in self.samples.items():
            quarter = max(1, len(values) // 4)
            ends[key] = statistics.median_high(values[:quarter]), statistics.median_low(values[-quarter:])
        return ends

    def grown(self) -> list[str]:
        ends = self.early_and_late().items()
        return [f"{name}: {gauge}" for (name, gauge), (early, late) in ends if late - early > MOST_GROWTH[gauge]]


def keep_no_freed_buffers() -> None:
    """Once the renderer has freed a frame, glibc lets every thread keep megabytes of freed sounds. This stops that."""
    ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, GLIBC_DEFAULT_BYTES)


def grow_the_table_of_names() -> None:
    """pathlib enters each file's name in Python's table of interned strings. However soon the names are dropped, the
    table doubles once, by 2 MB, and then keeps its size. This brings that step forward, out of the measured day."""
    for number in range(PASSING_NAMES):
        sys.intern(f"name {number}")


def _release_freed_memory() -> None:
    """The renderer shares the table's process. What glibc keeps of its freed frames is not the table's memory."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)


def _camera_pid() -> int:
    for status in PROC.glob("[0-9]*/stat"):
        try:
            is_ours = int(status.read_text().rpartition(")")[2].split()[1]) == os.getpid()
            if is_ours and b"camera.process" in status.with_name("cmdline").read_bytes():
                return int(status.parent.name)
        except OSError:  # It ended just now.
            continue
    raise RuntimeError("The camera has no process.")
