"""The camera process's loop, run here on rendered films."""

import dataclasses

import pytest

from benchmarks.scenes.fair_stage import FairStage
from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.frame_loop import run_frame_loop
from glueckhaus_cam.camera.messages import Answer, CameraHealth, CameraRequest, FindTray, Focus, LiveView, Sighting
from glueckhaus_cam.camera.tray_monitor import MOVED, OTHER_CAMERA, WORKING
from glueckhaus_cam.simulation.trays import CORNERS
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.throws.events import Throw
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.tray_tracker import LOST_SECONDS, landmarks
from tests.camera.helpers import SteeredCamera, decoded, feed_of, furthest, only

FPS = 10


class Show:
    """A stage before a calibrated camera. A script yields frames, and may change the request between them."""

    def __init__(self):
        self.stage = FairStage(1, FPS)
        marks = landmarks(self.stage.tray.picture, CORNERS)
        self.request = CameraRequest(Calibration("film", (640, 480), self.stage.die_px, CORNERS, marks))

    def calibrate(self, **changes):
        self.request = CameraRequest(dataclasses.replace(self.request.calibration, **changes))

    def order(self, **changes):
        self.request = dataclasses.replace(self.request, **changes)
        self.inbox.put(self.request)

    def throw(self, first, second, places=(250 + 200j, 390 + 290j)):
        self.stage.lay(0, first, places[0])
        self.stage.lay(1, second, places[1])
        yield from self.stage.roll_in([0, 1])
        yield from self.stage.hold(1)

    def run(self, script, live=True):
        def film():
            yield from self.stage.hold(0.3)
            yield from script()

        self.feed, self.inbox, self.reports = feed_of(Film("film", film(), FPS), self.request, live)
        run_frame_loop(self.feed, Reader())
        return [each.event.faces for each in only(Sighting, self.reports) if isinstance(each.event, Throw)]


@pytest.fixture
def show():
    return Show()


def test_a_die_outside_the_tray_is_ignored_and_the_picture_is_the_tray(show):
    show.stage.lay(2, 5, 612 + 240j)
    assert show.run(lambda: show.throw(3, 4)) == [(3, 4)]
    assert decoded(only(Sighting, show.reports)[0].picture).shape == (391, 521, 3)


def test_after_a_small_bump_dice_count_at_the_trays_new_edge(show):
    def script():
        yield from show.stage.bump(50 + 0j)
        yield from show.stage.hold(1.5)
        yield from show.throw(2, 5, (538 + 200j, 300 + 300j))

    assert show.run(script) == [(2, 5)]
    assert furthest(show.feed.tray, [(x + 50, y) for x, y in CORNERS]) < 5
    assert only(CameraHealth, show.reports) == [WORKING] * len(only(CameraHealth, show.reports))


def test_after_a_large_bump_the_table_says_so_reads_on_and_stores_only_the_dice(show):
    def script():
        yield from show.stage.bump(-170 + 0j)
        yield from show.stage.hold(LOST_SECONDS + 2)
        yield from show.throw(1, 6, (300 + 200j, 390 + 230j))
        yield from show.stage.bump(170 + 0j)
        yield from show.stage.hold(1.5)

    assert show.run(script) == [(1, 6)]
    assert only(CameraHealth, show.reports) == [WORKING, MOVED, WORKING]
    assert max(decoded(only(Sighting, show.reports)[0].picture).shape) < 300


def test_dice_thrown_during_a_pause_never_count(show):
    def script():
        show.order(paused=True)
        yield from show.throw(6, 6)
        show.order(paused=False)
        yield from show.stage.hold(1)
        yield from show.stage.reach(take=[0, 1])
        yield from show.throw(1, 2, (200 + 320j, 450 + 150j))

    assert show.run(script) == [(1, 2)]


def test_a_typed_roll_spends_the_dice_that_lie_there(show):
    def script():
        yield from show.stage.throw(3)
        yield from show.stage.hold(0.5)
        show.order(epoch=1)
        yield from show.stage.hold(0.5)
        yield from show.stage.throw(4, first=1)
        yield from show.stage.hold(1)

    assert show.run(script) == []


def test_a_calibration_from_another_camera_is_named_and_not_used(show):
    show.calibrate(camera="other", tray=((0, 0), (90, 0), (90, 90), (0, 90)), landmarks=())
    assert show.run(lambda: show.throw(3, 4)) == [(3, 4)]
    assert only(CameraHealth, show.reports) == [OTHER_CAMERA]


def test_a_live_view_is_made_only_when_asked_for(show):
    def script():
        yield from show.stage.hold(0.5)
        show.order(views=1)
        yield from show.stage.hold(0.5)

    show.run(script)
    assert [decoded(view.picture).shape for view in only(LiveView, show.reports)] == [(480, 640, 3)]


def answer_to(task, camera, calibration=None):
    """Do one task for setup, which then lets go of the camera."""
    request = CameraRequest(calibration, paused=True, borrowed=True, task=task, task_number=1)
    _, inbox, reports = feed_of(camera, request)

    def send(report):
        reports.append(report)
        if isinstance(report, Answer):
            inbox.put(CameraRequest(calibration, paused=True))
            camera.set_focus = lambda position: (SteeredCamera.set_focus(camera, position), inbox.put(None))

    run_frame_loop(FrameFeed(camera, True, request, inbox, send), Reader())
    return only(Answer, reports)[0].view


def test_setup_finds_the_sharpest_focus_and_an_unsaved_one_is_taken_back(show):
    camera = SteeredCamera(show.stage.tray.picture[::2, ::2].copy(), sharpest_at=4.0)
    show.calibrate(focus=2.0)
    assert answer_to(Focus(None), camera, show.request.calibration).focus == 4.0
    assert camera.focus == 2.0


def test_a_lens_that_makes_no_difference_is_left_alone(show):
    camera = SteeredCamera(show.stage.tray.picture[::2, ::2].copy())
    camera.lens_positions = (1.0, 8.0)
    assert answer_to(Focus(None), camera).focus is None


def test_corners_placed_by_hand_outlast_a_setup_with_no_screen(show):
    picture, by_hand = show.stage.tray.picture, ((76, 61), (564, 61), (564, 419), (76, 419))
    show.calibrate(tray=by_hand, landmarks=landmarks(picture, by_hand))
    assert furthest(answer_to(FindTray(), SteeredCamera(picture), show.request.calibration).tray, by_hand) < 3
    assert (
        furthest(answer_to(FindTray(afresh=True), SteeredCamera(picture), show.request.calibration).tray, CORNERS) < 6
    )
