import os
import sys

import pytest

from benchmarks.fair_day import gauges


@pytest.mark.skipif(sys.platform != "linux", reason="The gauges read Linux's /proc")
@pytest.mark.parametrize("leaks", [False, True])
def test_memory_that_is_kept_fails_the_day_and_memory_that_was_freed_does_not(monkeypatch, leaks):
    monkeypatch.setattr(gauges, "_camera_pid", os.getpid)
    day, kept = gauges.Gauges(), []
    for _ in range(4):
        pictures = [os.urandom(20_000) for _ in range(100)]
        kept.append(pictures if leaks else None)
        del pictures
        day.read()
    assert ("table: memory, MB" in day.grown()) == leaks
