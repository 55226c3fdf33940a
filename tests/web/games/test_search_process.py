import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.limits import MAX_WAITING_SEARCHES
from glueckhaus_cam.web.games import search_process as search_process_module
from glueckhaus_cam.web.games.search_process import SearchProcess, SearchRequest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These tests use POSIX signals and priorities")


def processes():
    return multiprocessing.active_children()


def question(seed=0, moves=("a1", "d6", "d1")):
    return SearchRequest("morris", (), moves, "medium", seed)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def answer(search_process, asked):
    return eventually(lambda: search_process.ask(asked))


def test_one_process_of_low_priority_starts_when_first_needed_and_ends_on_close():
    with closing(SearchProcess()) as search_process:
        assert processes() == []
        assert [answer(search_process, question(seed)) for seed in range(3)] == ["g1"] * 3
        (process,) = processes()
        assert os.getpriority(os.PRIO_PROCESS, process.pid) >= min(19, os.getpriority(os.PRIO_PROCESS, 0) + 10)
    assert process.exitcode is not None
    assert (search_process.ask(question(9)), processes()) == (None, [])


def test_a_crowd_never_waits_and_the_queue_stays_bounded():
    crowd = [question(seed) for seed in range(1, 31)]
    with closing(SearchProcess()) as search_process:
        answer(search_process, question())
        (process,) = processes()
        os.kill(process.pid, signal.SIGSTOP)  # Any call that waited for the search would now hang.
        assert [search_process.ask(asked) for asked in crowd] == [None] * 30
        os.kill(process.pid, signal.SIGCONT)
        answer(search_process, crowd[MAX_WAITING_SEARCHES - 1])
        assert search_process.ask(crowd[MAX_WAITING_SEARCHES]) is None  # It was never queued.
        assert [answer(search_process, asked) for asked in crowd] == ["g1"] * 30
        assert processes() == [process]


def test_an_idle_process_ends_and_the_next_question_starts_another():
    with closing(SearchProcess(idle_seconds=0.01)) as search_process:
        answer(search_process, question())
        eventually(lambda: not processes())
        assert answer(search_process, question(1)) == "g1"


def test_a_process_that_dies_is_replaced():
    with closing(SearchProcess()) as search_process:
        answer(search_process, question())
        processes()[0].kill()
        assert answer(search_process, question(1)) == "g1"


def test_a_process_that_cannot_start_is_reported(monkeypatch):
    monkeypatch.setattr(search_process_module, "_prepare_process", sys.exit)
    with (
        closing(SearchProcess()) as search_process,
        pytest.raises(GlueckhausError, match="computer player has stopped"),
    ):
        answer(search_process, question())


def test_an_impossible_game_is_refused_and_the_process_goes_on():
    with closing(SearchProcess()) as search_process:
        with pytest.raises(BadInputError, match="not allowed"):
            answer(search_process, question(moves=("a1", "a1")))
        before = processes()
        assert (answer(search_process, question()), processes()) == ("g1", before)


def test_the_process_loads_no_large_library_and_ends_when_the_table_is_killed():
    table = """
import os, time
from glueckhaus_cam.web.games.search_process import SearchProcess, SearchRequest
search_process = SearchProcess()
while not search_process.ask(SearchRequest("morris", (), (), "easy", 0)):
    time.sleep(0.01)
os.kill(os.getpid(), 9)
"""
    # The output ends only when every process that holds it has ended.
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", table], capture_output=True, text=True, timeout=60)
    assert done.stderr.count("glueckhaus_cam.boardgames.search") == 2
    assert [library for library in ("flask", "numpy", "cv2", "reportlab") if library in done.stderr] == []
