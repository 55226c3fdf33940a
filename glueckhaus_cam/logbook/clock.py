"""The time as a machine without a clock knows it."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@dataclass(frozen=True)
class Clock:
    boot: str  # Changes whenever `uptime` starts afresh.
    uptime: Callable[[], float]  # Seconds that never jump.
    wall: Callable[[], float]  # Seconds since 1970, which may be wrong, and may jump either way.


@cache
def system_clock() -> Clock:
    clock_id = getattr(time, "CLOCK_BOOTTIME", None)  # Unlike the monotonic clock, it runs on while a laptop sleeps.
    if clock_id is not None and BOOT_ID.exists():
        return Clock(BOOT_ID.read_text().strip(), lambda: time.clock_gettime(clock_id), time.time)
    # Other systems are laptops, with a real clock. Each run counts as a boot.
    started = time.time()
    return Clock(str(uuid.uuid4()), lambda: time.time() - started, time.time)
