import pytest

from glueckhaus_cam.camera.messages import CameraHealth, Condition
from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.speech.phrases import Line
from tests.table.helpers import open_table

CURE = "It is unplugged. Plug it in."


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(Logbook, "warnings", lambda _: [])  # Whatever room this machine's disk has.
    with open_table(tmp_path) as bench:
        yield bench


def set_problem(bench, part, problem):
    if part == "camera":
        bench.table.see(
            CameraHealth(Condition.LOST, problem) if problem else CameraHealth(Condition.WORKING, "It works.")
        )
    else:
        getattr(bench.devices, part).problem = problem
    bench.wait(4)


@pytest.mark.parametrize(
    ("part", "lost", "back"),
    [
        ("camera", Line.CAMERA_LOST, Line.CAMERA_BACK),
        ("speaker", Line.SPEAKER_LOST, Line.SPEAKER_BACK),
        ("lights", Line.LIGHTS_LOST, Line.LIGHTS_BACK),
    ],
)
def test_a_device_fails_alone_and_is_announced_on_the_others(bench, part, lost, back):
    set_problem(bench, part, CURE)
    assert {name: problem for name, problem in bench.state["health"].items() if problem} == {part: CURE}
    assert (bench.said[-1], bench.state["cue"]["text"], bench.devices.lights.scene.status) == (
        lost,
        lost,
        Status.TROUBLE,
    )
    assert bench.enter((3, 4))["board"] == {"7": 1}
    set_problem(bench, part, None)
    assert (bench.said[-1], bench.devices.lights.scene.status) == (back, Status.READY)


def test_a_moved_camera_asks_for_setup(bench):
    bench.table.see(CameraHealth(Condition.MOVED, "The camera has moved."))
    bench.wait(4)
    assert (bench.said[-1], bench.state["health"]["camera"]) == (Line.CAMERA_MOVED, None)


def test_bad_news_waits_until_the_ruling_has_been_heard(bench):
    bench.throw(4, 5)
    bench.devices.speaker.speaking = True
    set_problem(bench, "lights", CURE)
    assert bench.said[-1] == "Nine. Put a coin on nine."
    bench.devices.speaker.speaking = False
    bench.wait(1)
    assert (bench.said[-1], bench.devices.lights.scene.squares) == (Line.LIGHTS_LOST, (9,))


def test_a_loose_cable_is_announced_at_most_once_in_twenty_seconds(bench):
    for problem in (CURE, None, CURE, None, CURE):
        set_problem(bench, "camera", problem)
    assert bench.said.count(Line.CAMERA_LOST) == 1
    bench.wait(4)
    assert bench.said[-1] == Line.CAMERA_LOST


def test_weak_power_and_a_full_disk_are_announced(bench):
    bench.devices.warnings = lambda: {"power": "The voltage is low."}
    bench.logbook.warnings = lambda: ["The disk is nearly full."]
    bench.wait(4)
    bench.wait(4)
    assert set(bench.said[-2:]) == {Line.POWER_LOW, Line.LOG_WARNING}


def test_an_unreadable_stored_game_gives_way_to_walk_up_play(tmp_path):
    with Logbook(tmp_path) as logbook:
        logbook.record_start({"game": "?"}, "classroom")
    with open_table(tmp_path) as bench:
        assert "could not be read" in bench.state["health"]["game"]
        assert bench.enter((3, 4))["board"] == {"7": 1}
