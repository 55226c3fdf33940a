import dataclasses
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fake_devices import fake_devices
from calibration.draw import good_view
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.setup import device_steps, dialogue
from glueckhaus_cam.setup.dialogue import checked_corners
from glueckhaus_cam.setup.runner import NOT_SET_UP, SetupRunner
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.tray.calibration import Calibration, load_calibration, read_calibration, save_calibration
from glueckhaus_cam.vision.tray.region import is_region
from tests.setup.helpers import FilmCamera, Volunteer, throws
from tests.vision.tray.test_calibration import ANY_JSON

OLD = Calibration("old", (320, 240), 20.0, lights={2: 1, 3: 0})
BACKWARDS = ["12", "11", "10", "9", "8", "7", "6", "5", "3", "2"]
DRAGGED = [[0.125, 0.125], [0.875, 0.125], [0.875, 0.875], [0.125, 0.875]]


@pytest.fixture
def start(tmp_path):
    """Starts setup on a table that was calibrated before."""
    volunteers = []

    def start(*pairs, guided=True):
        save_calibration(tmp_path, OLD)
        camera = FilmCamera(throws(*pairs), OLD)
        volunteers.append(volunteer := Volunteer(camera, tmp_path))
        volunteer.camera = camera
        volunteer.runner.start(guided)
        return volunteer

    yield start
    for volunteer in volunteers:
        volunteer.runner.close()


def test_a_guided_setup_from_start_to_end(start, tmp_path):
    volunteer = start((3, 4), (6, 6), (1, 5))
    game_presses = []
    volunteer.devices.buttons.listen(game_presses.append)
    volunteer.answer("corners", corners=DRAGGED)
    for faces in ("3 and 4", "6 and 6", "1 and 5"):
        assert volunteer.question()["text"] == f"Do the dice show {faces}?"
        volunteer.answer("yes")
    for led, square in enumerate([*BACKWARDS, "none"]):
        assert volunteer.question() and volunteer.devices.lights.led == led
        volunteer.answer(square)
    volunteer.press(3, 1, 2)
    volunteer.answer("again", "yes")

    assert (volunteer.problems(), volunteer.end()["ok"], game_presses) == ({}, True, [])
    calibration, _ = load_calibration(tmp_path)
    assert calibration.tray == ((80, 60), (560, 60), (560, 420), (80, 420))
    assert calibration.lights == {int(square): led for led, square in enumerate(BACKWARDS)}
    assert (volunteer.camera.calibration, volunteer.devices.lights.map) == (calibration, calibration.lights)
    assert (volunteer.camera.lent, volunteer.devices.lights.led) == (False, None)
    assert volunteer.devices.buttons.listener == game_presses.append

    progress = [state["progress"] for state in json.loads(json.dumps(volunteer.states))]
    assert progress == sorted(progress) and progress[-1] == 1
    assert {phrase for said in volunteer.devices.speaker.said for phrase in said} <= set(SetupLine)


def test_a_held_button_asks_nothing_and_keeps_the_map_of_the_lights(start, tmp_path):
    volunteer = start((2, 5), guided=False)
    assert volunteer.end()["ok"]
    assert not any(state["question"] for state in volunteer.states)
    assert load_calibration(tmp_path)[0].lights == OLD.lights
    assert volunteer.devices.speaker.said[-1] == (SetupLine.DONE,)


def test_dice_that_lie_before_a_live_camera_are_read_without_asking_for_a_throw(tmp_path):
    camera = FilmCamera([good_view()] * 60)
    camera.source = Source.parse("picamera")
    volunteer = Volunteer(camera, tmp_path)
    volunteer.runner.start(guided=True)
    volunteer.answer("corners")
    assert volunteer.question()["text"] == "Do the dice show 3 and 6?"
    assert (SetupLine.THROW,) not in volunteer.devices.speaker.said
    volunteer.runner.close()


def test_dead_lights_buttons_and_speaker_are_named_but_do_not_fail_setup(start, monkeypatch):
    monkeypatch.setattr(device_steps, "BUTTON_SECONDS", 0.0)
    volunteer = start((2, 5))
    volunteer.answer("corners", "yes", "9", "back", *BACKWARDS[:-1], "none", "none", "no")
    assert volunteer.problems() == {"unlit": False, "unpressed": False, "speaker": False}
    assert "No light was seen on 2." in volunteer.end()["problems"][0]["text"]


def statuses(volunteer):
    return {step["name"]: step["status"] for step in volunteer.end()["steps"]}


def test_a_step_turns_green_only_if_it_was_done_and_any_but_the_trays_can_be_skipped_alone(start, tmp_path):
    volunteer = start((2, 5))
    volunteer.question()
    volunteer.runner.skip("tray")
    volunteer.answer("corners", "yes", "9")
    volunteer.question()
    volunteer.runner.skip("lights")
    volunteer.press(1)
    volunteer.runner.skip("lights")  # A second tap, which comes late.
    volunteer.press(2, 3)
    volunteer.answer("no")
    done = dict.fromkeys(("tray", "focus", "dice", "buttons"), "done")
    assert statuses(volunteer) == done | {"lights": "skipped", "speaker": "failed"}
    assert load_calibration(tmp_path)[0].lights == OLD.lights


def test_lights_and_buttons_that_are_not_fitted_are_never_asked_about(tmp_path):
    volunteer = Volunteer(FilmCamera(throws((2, 5))), tmp_path)
    volunteer.devices.lights.led_count = volunteer.devices.buttons.count = 0
    volunteer.runner.start(guided=True)
    volunteer.answer("corners", "yes", "yes")
    assert (statuses(volunteer), volunteer.problems()) == (
        dict.fromkeys(("tray", "focus", "dice", "speaker"), "done"),
        {},
    )
    assert [part["title"] for part in volunteer.runner.state()["parts"]] == ["Tray and dice", "Speaker"]


WATCHING = read_calibration(Path(__file__).parents[1] / "samples" / "calibration-2.json")


def test_a_setup_from_a_video_with_a_smaller_picture_keeps_the_board(tmp_path):
    volunteer = Volunteer(FilmCamera(throws((2, 5)), WATCHING), tmp_path)
    volunteer.runner.start(guided=False)
    assert volunteer.end()["ok"]
    stored, damage = load_calibration(tmp_path)
    assert (stored.board, damage) == (WATCHING.board, None) and stored.frame_size < WATCHING.frame_size


@pytest.mark.parametrize(
    ("part", "answers", "change"),
    [
        ("lights", [*BACKWARDS, "none"], {"lights": {int(square): led for led, square in enumerate(BACKWARDS)}}),
        ("speaker", ["yes"], {}),
        ("forget-board", ["no"], {}),
        ("forget-board", ["yes"], {"board": None}),
    ],
)
def test_one_part_is_redone_or_stopped_and_the_others_stay(tmp_path, part, answers, change):
    save_calibration(tmp_path, WATCHING)
    volunteer = Volunteer(camera := FilmCamera([], WATCHING), tmp_path)
    camera.source = Source.parse("picamera")
    volunteer.runner.redo(part)
    volunteer.answer(*answers)
    volunteer.end()
    assert load_calibration(tmp_path)[0] == camera.calibration == dataclasses.replace(WATCHING, **change)


@pytest.mark.parametrize("part", ["lights", "nothing", None, []])
def test_no_part_can_be_done_alone_before_the_first_setup(tmp_path, part):
    with pytest.raises(BadInputError, match="whole table"):
        Volunteer(FilmCamera([]), tmp_path).runner.redo(part)


def test_two_rejected_readings_keep_the_last_good_calibration(start, tmp_path):
    volunteer = start((3, 4), (6, 6))
    volunteer.answer("corners", "no", "no")
    assert volunteer.problems() == {"misread": True}
    assert (statuses(volunteer)["dice"], statuses(volunteer)["lights"]) == ("failed", "skipped")
    assert load_calibration(tmp_path)[0] == volunteer.camera.calibration == OLD


def test_a_cancelled_setup_gives_everything_back_as_it_was(start, tmp_path):
    volunteer = start((3, 4))
    volunteer.answer("corners", "yes", "7")
    volunteer.question()
    volunteer.runner.cancel()
    assert volunteer.end()["text"] == SetupLine.STOPPED
    assert (load_calibration(tmp_path)[0], volunteer.camera.lent, volunteer.devices.lights.led) == (OLD, False, None)


def test_an_abandoned_setup_gives_the_camera_back(start, monkeypatch):
    monkeypatch.setattr(dialogue, "ANSWER_SECONDS", 0.0)
    volunteer = start()
    assert (volunteer.end()["text"], volunteer.camera.lent) == (SetupLine.STOPPED, False)


def test_a_setup_that_is_abandoned_after_the_dice_keeps_the_new_tray(start, monkeypatch, tmp_path):
    volunteer = start((3, 4))
    volunteer.answer("corners")
    volunteer.question()
    monkeypatch.setattr(dialogue, "ANSWER_SECONDS", 0.0)
    volunteer.answer("yes")
    assert [statuses(volunteer)[step] for step in ("dice", "lights", "buttons", "speaker")] == [
        "done",
        *["skipped"] * 3,
    ]
    assert (load_calibration(tmp_path)[0].camera, load_calibration(tmp_path)[0].lights) == ("film", OLD.lights)


def test_a_double_tap_answers_once_and_a_bad_answer_leaves_the_question_open(start):
    volunteer = start((3, 4))
    first = volunteer.question()
    for choice, corners in (("maybe", None), (["corners"], None), ("corners", [DRAGGED[i] for i in (0, 2, 1, 3)])):
        with pytest.raises(BadInputError):
            volunteer.runner.answer(first["id"], choice, corners)
    volunteer.runner.answer(first["id"], "corners")
    second = volunteer.question()
    volunteer.runner.answer(first["id"], "yes")
    volunteer.runner.start(guided=True)
    assert volunteer.question() == second != first


def test_a_camera_that_fails_meanwhile_fails_setup_with_its_cure(tmp_path):
    def film():
        yield from throws()
        raise DeviceError("The webcam was unplugged. Plug it in again.")

    volunteer = Volunteer(FilmCamera(film()), tmp_path)
    volunteer.runner.start(guided=False)
    assert volunteer.problems() == {"camera": True}


@pytest.mark.parametrize(("calibration", "text"), [(None, NOT_SET_UP), (OLD, "")])
def test_staff_are_told_that_a_tray_has_never_been_set_up(tmp_path, calibration, text):
    assert Volunteer(FilmCamera(throws(), calibration), tmp_path).runner.state()["text"] == text


def test_a_table_with_no_camera_says_so(tmp_path):
    with pytest.raises(BadInputError, match="no camera"):
        SetupRunner(None, tmp_path, fake_devices(), print).start(guided=True)


@settings(derandomize=True, deadline=None)
@given(ANY_JSON | st.lists(st.tuples(st.floats(-0.1, 1.1), st.floats(0, 1)), min_size=4, max_size=4))
def test_whatever_a_page_sends_as_corners_is_a_tray_or_is_refused(corners):
    try:
        tray = checked_corners(corners)
    except BadInputError:
        return
    assert is_region(tray) and all(0 <= value <= 1 for corner in tray for value in corner)
