"""The real camera process, on files and on a fake Pi camera."""

import os
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import pytest

from glueckhaus_cam.camera import supervisor
from glueckhaus_cam.camera.child_process import ChildProcess
from glueckhaus_cam.camera.messages import CameraHealth, Condition, Ended, Sighting
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.reading import Reason
from glueckhaus_cam.vision.throws.events import Unsure
from tests.camera.helpers import only, wait_until, write_video


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(supervisor, "RETRY_SECONDS", (0.2,))


@contextmanager
def running(source):
    events = []
    with closing(CameraSupervisor(Source.parse(str(source)), None, events.append)) as camera:
        camera.start()
        yield camera, events


def await_health(events, condition, words=""):
    wait_until(
        lambda: any(each.condition is condition and words in each.message for each in only(CameraHealth, events)[-1:])
    )


def test_a_file_gives_each_throw_with_its_frame_and_then_ends(tmp_path):
    stage = Stage(2, fps=10)
    film = [
        *stage.hold(0.3),
        *stage.throw(3, 4),
        *stage.hold(1),
        *stage.reach([0, 1]),
        *stage.throw(6, 1),
        *stage.hold(1),
    ]
    with running(write_video(tmp_path / "film.avi", film, fps=10)) as (_, events):
        wait_until(lambda: only(Ended, events))
    sightings = only(Sighting, events)
    assert [each.event.faces for each in sightings] == [(3, 4), (1, 6)]
    assert [each.seconds for each in sightings] == pytest.approx([each.frame / 10 for each in sightings])
    assert events[-1] == Ended()


def test_a_broken_file_ends_with_one_line(tmp_path, capfd):
    (tmp_path / "film.mp4").write_bytes(b"not a film")
    with running(tmp_path / "film.mp4") as (_, events):
        wait_until(lambda: events)
    assert "film.mp4 is not a video" in events[0].error
    assert capfd.readouterr().err == ""


def test_a_camera_is_announced_and_reopened_whatever_befalls_it(fake_picamera):
    fake_picamera.fail("busy")
    with running("picamera") as (_, events):
        await_health(events, Condition.LOST, "in use by another program")
        fake_picamera.mend("busy")
        await_health(events, Condition.WORKING)
        fake_picamera.fail("unplugged")
        fake_picamera.fail("loose")
        await_health(events, Condition.LOST, "No camera found")
        fake_picamera.mend("loose")
        fake_picamera.fail("crash")
        fake_picamera.mend("unplugged")
        await_health(events, Condition.LOST, "stopped unexpectedly")
        fake_picamera.mend("crash")
        await_health(events, Condition.WORKING)
    assert "stopped sending pictures" in only(CameraHealth, events)[2].message


def test_a_process_that_hangs_is_replaced_and_dice_that_came_meanwhile_never_count(fake_picamera, monkeypatch):
    stage = Stage(2)
    fake_picamera.show(next(stage.hold(0)))
    with running("picamera") as (camera, events):
        await_health(events, Condition.WORKING)
        fake_picamera.fail("wedged")
        with monkeypatch.context() as impatient:
            impatient.setattr(supervisor, "SILENCE_SECONDS", 0.5)
            await_health(events, Condition.LOST, "frozen")
        camera.ignore_dice(1)
        fake_picamera.show(list(stage.throw(6, 6))[-1])
        fake_picamera.mend("wedged")
        await_health(events, Condition.WORKING)
        wait_until(camera.live_view)
        list(stage.reach([0, 1]))
        fake_picamera.show(next(stage.hold(0)))
        time.sleep(1)  # Nobody picks dice up and throws them sooner.
        list(stage.throw(2, 3))
        fake_picamera.show(next(stage.hold(0)))
        wait_until(lambda: only(Sighting, events))
    assert [getattr(each.event, "faces", each.event) for each in only(Sighting, events)] == [(2, 3)]


class ScriptedChild:
    """Stands in for a process. Its reports wait for a signal, and nothing can kill it."""

    alive = True

    def __init__(self, reports):
        self.reports, self.go, self.starts = reports, threading.Event(), 0

    def __call__(self, source, request):
        self.starts += 1
        return self

    def receive(self):
        return self.reports.pop(0) if self.go.wait(0.01) and self.reports else None

    def send(self, request):
        self.request = request

    def stop(self):
        self.go.clear()


def test_a_process_stuck_in_the_kernel_is_named_and_gets_no_company(monkeypatch):
    child = ScriptedChild([])
    monkeypatch.setattr(supervisor, "ChildProcess", child)
    monkeypatch.setattr(supervisor, "START_SECONDS", 0.0)
    with running("picamera") as (camera, events):
        await_health(events, Condition.LOST, "stuck")
        camera.ignore_dice(1)
        assert camera.live_view() is None
    assert child.starts == 1


def test_the_tables_epoch_reaches_the_process_and_its_sightings_come_back(monkeypatch):
    before, after = (Sighting(Unsure(Reason.MISSING, ()), 0, 0.0, None, epoch) for epoch in (0, 1))
    child = ScriptedChild([before, after])
    monkeypatch.setattr(supervisor, "ChildProcess", child)
    with running("picamera") as (camera, events):
        wait_until(lambda: child.starts)
        camera.ignore_dice(1)
        child.go.set()
        wait_until(lambda: events == [before, after])
    assert child.request.epoch == 1


@pytest.mark.skipif(os.name == "nt", reason="Needs kill -9")
def test_a_hung_camera_process_does_not_outlive_a_killed_table(fake_picamera):
    fake_picamera.fail("wedged")
    table = f"""
import os, sys
sys.path.insert(0, {str(fake_picamera.folder)!r})
from {ChildProcess.__module__} import ChildProcess, CameraRequest, Source
child = ChildProcess(Source.parse("picamera"), CameraRequest(None))
child.receive()
os.kill(os.getpid(), 9)
"""
    # The camera process shares the table's standard error, so this returns only when both have gone.
    assert subprocess.run([sys.executable, "-c", table], stderr=subprocess.PIPE, timeout=60).stderr == b""


def test_the_tables_own_process_needs_no_opencv():
    check = "import sys, glueckhaus_cam.setup.runner; print('cv2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
