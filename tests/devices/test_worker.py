import threading
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace

from glueckhaus_cam.devices.worker import Worker
from tests.devices.helpers import Clock, eventually


def test_a_device_that_fails_is_closed_before_it_is_opened_again():
    story, broken = [], threading.Event()

    @contextmanager
    def open_device():
        story.append("open")
        try:
            yield None
        finally:
            story.append("close")

    def step(_):
        if broken.is_set():
            raise OSError(5, "Input/output error")
        return 0.01

    broken.set()
    with closing(Worker("lights", open_device, step, Clock().timing)) as worker:
        worker.start()
        assert "Input/output error" in eventually(lambda: worker.problem)
        broken.clear()
        eventually(lambda: worker.problem is None)
    assert len(story) >= 4
    assert story == ["open", "close"] * (len(story) // 2)


def test_a_hung_device_is_a_problem_and_does_not_block_closing():
    clock, entered, freed = Clock(), threading.Event(), threading.Event()

    def step(_):
        entered.set()
        freed.wait()
        return 0

    worker = Worker("lights", nullcontext, step, replace(clock.timing, close_seconds=0.01))
    worker.start()
    assert entered.wait(30)
    assert worker.problem is None
    clock.now += 21
    assert "No answer from the lights" in worker.problem
    worker.close()
    freed.set()
    eventually(lambda: worker.problem is None)
