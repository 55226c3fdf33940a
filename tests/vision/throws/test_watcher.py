"""Counting a throw once, on rendered films through the real reader."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scenes import kinds
from benchmarks.scenes.fair_stage import FairStage
from glueckhaus_cam.simulation import props, textures, trays
from glueckhaus_cam.simulation.demo import FPS, demo_frames
from glueckhaus_cam.simulation.geometry import Lamp, Light, direction
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Reading, Reason
from glueckhaus_cam.vision.throws.events import Throw
from glueckhaus_cam.vision.throws.watcher import Watcher

LEFT_PLACE, RIGHT_PLACE = 260 + 220j, 350 + 260j


class Table:
    def __init__(self, reader, seed=0, fps=15, sized=True, tray=trays.CORNERS, look=None, cup=False):
        self.stage = FairStage(seed, fps, look)
        self.watcher = Watcher(reader, 2, self.stage.die_px if sized else None, tray, cup)
        self.events = []

    def show(self, *films):
        """What the watcher says: faces for a throw, a reason when it is unsure."""
        seen = [self.watcher.see(frame, self.stage.seconds) for frame in itertools.chain(*films)]
        self.events = [event for event in seen if event]
        return [event.faces if isinstance(event, Throw) else event.reason for event in self.events]


@pytest.fixture
def table(reader):
    table = Table(reader)
    table.show(table.stage.hold(0.3))
    return table


@pytest.fixture
def counted(table):
    """A three and a four, counted, close enough together for one hand to cover them."""
    table.stage.lay(0, 3, LEFT_PLACE)
    table.stage.lay(1, 4, RIGHT_PLACE)
    assert table.show(table.stage.roll_in([0, 1]), table.stage.hold(1)) == [(3, 4)]
    return table


def test_two_dice_thrown_together_are_one_throw(table):
    assert table.show(table.stage.throw(2, 5), table.stage.hold(5)) == [(2, 5)]


def test_dice_thrown_one_after_the_other_are_one_throw(table):
    stage = table.stage
    assert table.show(stage.throw(6), stage.hold(1), stage.throw(1, first=1), stage.hold(1)) == [(1, 6)]


def test_the_same_faces_again_are_a_new_throw(counted):
    stage = counted.stage
    assert counted.show(stage.reach(take=[0, 1]), stage.hold(0.4), stage.throw(3, 4), stage.hold(1)) == [(3, 4)]


@pytest.mark.parametrize("faces", [(3, 5), (3, 4), (1, 2)])
def test_dice_that_are_gathered_and_thrown_at_once_count(counted, faces):
    stage = counted.stage
    assert counted.show(stage.reach(take=[0, 1]), stage.throw(*faces), stage.hold(1)) == [faces]


@pytest.mark.parametrize("cup", [False, True])
@pytest.mark.parametrize("fps", [10, 30])
def test_dice_that_are_laid_down_get_one_remark_and_the_next_throw_counts(reader, fps, cup):
    table = Table(reader, fps=fps, cup=cup)
    stage = table.stage
    assert table.show(stage.hold(0.3), stage.throw(3, 4), stage.hold(1)) == [(3, 4)]
    assert table.show(kinds.laid_with_the_king_up(stage), stage.hold(2)) == [Reason.LAID]
    assert (table.events[0].faces, table.events[0].guess) == ((6, 6), None)
    assert table.show(stage.reach(), stage.nudge(), stage.hold(1.5)) == []
    assert table.show(stage.reach(take=[0, 1]), stage.throw(6, 6), stage.hold(1)) == [(6, 6)]


@pytest.mark.parametrize("cup", [False, True])
def test_dice_that_a_quick_hand_lays_far_apart_are_no_throw(reader, cup):
    table = Table(reader, cup=cup)
    stage = table.stage
    assert table.show(stage.hold(0.3), kinds.laid_quickly_far_apart(stage), stage.hold(2)) == [Reason.LAID]


@pytest.mark.parametrize("seed", range(4))
def test_on_any_tray_a_die_that_is_carried_between_two_fingers_does_not_count(reader, seed):
    table = Table(reader, seed, fps=10, look=trays.Tray.random(np.random.default_rng(seed)))
    stage = table.stage
    said = table.show(stage.hold(0.3), kinds.laid_with_the_king_up(stage), stage.hold(1.5))
    assert said == [Reason.LAID]


@pytest.mark.parametrize(("cup", "said"), [(True, (2, 5)), (False, Reason.LAID)])
def test_dice_from_under_a_cup_count_only_at_a_table_that_uses_one(reader, cup, said):
    table = Table(reader, cup=cup)
    stage = table.stage
    assert table.show(stage.hold(0.3), kinds.from_under_a_cup(stage, 2, 5), stage.hold(1.5)) == [said]
    assert table.show(kinds.under_a_cup_of_the_floors_colour(stage), stage.hold(1.5)) == []
    assert table.show(stage.reach(take=[0, 1]), stage.hold(0.5)) == []
    assert table.show(kinds.from_under_a_cup(stage, 2, 5), stage.hold(1.5)) == [said]


def test_dice_that_were_never_seen_to_move_are_asked_about(table):
    table.stage.lay(0, 2)
    table.stage.lay(1, 5)
    assert table.show(table.stage.hold(3)) == [Reason.UNSEEN]
    assert table.events[0].guess == (2, 5)


def test_a_spare_die_gets_one_remark_and_is_then_part_of_the_floor(reader):
    table = Table(reader)
    stage = table.stage
    stage.lay(2, 6, 110 + 100j)
    assert table.show(stage.hold(0.3), stage.throw(1, 2), stage.hold(3)) == [Reason.EXTRA]
    for faces in ((3, 4), (5, 6)):
        assert table.show(stage.reach(take=[0, 1]), stage.hold(0.3), stage.throw(*faces), stage.hold(1)) == [faces]
    assert table.show(stage.reach(take=[0, 1]), stage.hold(0.3), stage.throw(2), stage.hold(5)) == [Reason.MISSING]


@pytest.mark.parametrize("scene", kinds.MEDDLINGS)
def test_nothing_that_is_done_to_counted_dice_counts_and_the_next_throw_does(counted, scene):
    stage = counted.stage
    assert counted.show(scene(stage), stage.hold(1.5)) == []
    assert counted.show(stage.reach(take=[0, 1]), stage.hold(0.3), stage.throw(3, 4), stage.hold(1)) == [(3, 4)]


@pytest.mark.parametrize("scene", kinds.HARD_THROWS[:3])
def test_faces_that_are_held_or_still_tumble_are_passed_over_for_the_throw(table, scene):
    assert table.show(scene(table.stage, 2, 5)) == [(2, 5)]


@pytest.mark.parametrize(
    ("scene", "said"),
    [
        (kinds.in_wind, Reason.RESTLESS),
        (kinds.in_gusty_leaf_shade, (2, 5)),
        (kinds.under_lamp_bands, (2, 5)),
        (kinds.blurred_and_soon_picked_up, Reason.UNCERTAIN),
    ],
)
def test_a_throw_in_wind_or_blur_gets_one_question_and_one_in_moving_shade_counts(table, scene, said):
    assert table.show(scene(table.stage, 2, 5)) == [said]


@pytest.mark.parametrize("hidden_by", ["blur", "hand"])
def test_dice_that_are_hidden_at_start_up_never_count(reader, hidden_by):
    table = Table(reader)
    stage = table.stage
    stage.lay(0, 6, LEFT_PLACE)
    stage.lay(1, 6, RIGHT_PLACE)
    hand = trays.Piece(LEFT_PLACE + 40, kinds.blob(stage, kinds.SKIN, (0, 3, 3), (6j, 1.3, 4)))
    offsets = [0] * 10 + [60j * step for step in range(8)]
    film = kinds.blurred(stage.hold(1), 9) if hidden_by == "blur" else stage.carry(hand, offsets)
    assert table.show(film, stage.hold(4)) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_die_between_fingers_of_the_floors_colour_does_not_count(reader, seed):
    plain = trays.Tray.plain()
    skin = np.full_like(plain.picture, (kinds.SKIN * 220).astype(np.uint8))
    table = Table(reader, seed, fps=10, look=replace(plain, picture=skin))
    said = table.show(table.stage.hold(0.3), kinds.one_held_between_fingers(table.stage, 2, 5))
    assert [each for each in said if isinstance(each, tuple)] == [(2, 5)]


def test_a_turned_die_does_not_make_a_throw_with_the_next_one(counted):
    stage = counted.stage
    assert counted.show(kinds.one_turned_over(stage), stage.hold(0.6), stage.throw(6, first=1), stage.hold(1.5)) == []
    assert counted.show(stage.throw(1), stage.hold(1)) == [(1, 6)]


def test_a_die_that_has_waited_long_for_the_other_is_asked_about(table):
    stage = table.stage
    assert table.show(stage.throw(2), stage.hold(9)) == [Reason.MISSING]
    assert table.show(stage.throw(4, first=1), stage.hold(2)) == [Reason.MAYBE_PUSHED]
    assert table.events[0].guess == (2, 4)


def test_taking_one_of_three_dice_away_does_not_choose_the_throw(table):
    stage = table.stage
    assert table.show(stage.throw(1, 2, 3), stage.hold(1.5)) == [Reason.EXTRA]
    assert table.show(stage.reach(take=[2]), stage.hold(2)) == [Reason.MAYBE_PUSHED]


def test_a_film_with_no_noise_is_not_taken_for_a_frozen_camera(reader):
    table = Table(reader)
    stage = table.stage = FairStage(noise=0)
    assert table.show(stage.hold(0.5), stage.throw(2, 6), stage.hold(0.6)) == [(2, 6)]


def test_dice_that_left_count_again_even_in_the_same_places(counted):
    stage, before = counted.stage, dict(counted.stage.dice)
    assert counted.show(stage.reach(take=[0, 1]), stage.hold(0.6)) == []
    stage.dice = before
    assert counted.show(stage.roll_in([0, 1]), stage.hold(1)) == [(3, 4)]


@pytest.mark.parametrize(
    "disturb",
    [
        lambda stage: stage.reach(),
        lambda stage: stage.reach(linger=1.5),
        lambda stage: stage.shadow(),
        lambda stage: stage.nudge(),
        lambda stage: itertools.chain(stage.nudge(), stage.hold(0.5), stage.nudge(), stage.hold(0.5), stage.nudge()),
        lambda stage: stage.bump(12 - 8j),
        lambda stage: stage.bump(70 + 40j),
    ],
    ids=["hand", "resting hand", "shadow", "nudge", "three nudges", "bump", "hard bump"],
)
def test_counted_dice_are_not_counted_again(counted, disturb):
    assert counted.show(disturb(counted.stage), counted.stage.hold(5)) == []


def test_a_hand_of_nearly_the_floors_colour_does_not_free_the_dice(counted):
    stage = counted.stage
    hand = props.hand(stage.rng, 60)
    floor = stage.tray.picture[240, 320] / 255
    glove = replace(
        hand, colour=(hand.colour / hand.colour[hand.cover > 0.9].mean(0) * floor * 1.15).astype(np.float32)
    )
    stage.dice[2] = trays.Piece(-60 + 240j, (glove,))
    assert counted.show(stage.hold(1.5)) == []
    assert counted.watcher.reading.dice == ()
    del stage.dice[2]
    assert counted.show(stage.hold(3)) == []


@pytest.mark.parametrize("exposure", [0, 0.4, 1.6])
def test_a_change_of_light_counts_nothing(counted, exposure):
    counted.stage.exposure = exposure
    assert counted.show(counted.stage.hold(1)) == []
    counted.stage.exposure = 1
    assert counted.show(counted.stage.hold(1)) == []


def test_dice_that_come_back_out_of_a_glare_are_not_taken_to_tumble(counted):
    stage = counted.stage
    for stage.exposure, seconds in ((12, 2.5), (9, 0), (6, 0), (4, 0), (2.5, 0), (1.6, 0), (1, 3)):
        assert counted.show(stage.hold(seconds)) == []


@pytest.mark.parametrize("first_exposure", [1, 0.03, 0])
def test_dice_that_lie_there_at_start_up_never_count(reader, first_exposure):
    table = Table(reader)
    table.stage.lay(0, 6)
    table.stage.lay(1, 6)
    table.stage.exposure = first_exposure
    assert table.show(table.stage.hold(0.4)) == []
    table.stage.exposure = 1
    assert table.show(table.stage.hold(5)) == []
    assert table.show(table.stage.throw(1, 2), table.stage.hold(1)) == [(1, 2)]


def test_dice_laid_down_during_a_pause_never_count(counted):
    list(counted.stage.throw(5, 5))
    counted.watcher.spend()
    assert counted.show(counted.stage.hold(5)) == []


def test_a_typed_roll_spends_the_dice_on_the_tray(table):
    stage = table.stage
    assert table.show(stage.throw(2, 2, cocked=True), stage.hold(3)) == [Reason.COCKED]
    table.watcher.spend()
    assert table.show(stage.hold(0.3), stage.throw(5, first=1), stage.hold(1.5)) == []


def test_one_die_thrown_again_waits_and_then_asks_for_both(counted):
    stage = counted.stage
    assert counted.show(stage.throw(6, first=1), stage.hold(3)) == []
    assert counted.show(stage.hold(1.5)) == [Reason.NOT_ALL_THROWN]
    assert counted.show(stage.throw(1), stage.hold(1)) == [(1, 6)]


def test_one_die_turned_over_by_hand_is_no_throw(counted):
    assert counted.show(kinds.one_turned_over(counted.stage), counted.stage.hold(5)) == [Reason.NOT_ALL_THROWN]


@pytest.mark.parametrize("way", [0, 38])
def test_a_counted_die_that_tips_over_by_itself_gets_one_remark(counted, way):
    counted.stage.lay(1, 6, RIGHT_PLACE + way)
    assert counted.show(counted.stage.hold(5)) == [Reason.CHANGED]
    assert counted.events[0].faces == (3, 6)


def test_a_spinning_die_is_waited_for(table):
    assert table.show(table.stage.throw(4, 5, spin_seconds=3)) == []
    assert table.show(table.stage.hold(1)) == [(4, 5)]


def test_a_rocking_die_is_waited_for(table):
    assert table.show(table.stage.throw(4, 5), table.stage.rock(1, 2.5)) == []
    assert table.show(table.stage.hold(1)) == [(4, 5)]


def test_dice_in_light_that_never_rests_count_once(table):
    def dappled(film):
        rng = np.random.default_rng(0)
        for frame in film:
            yield (frame * (0.75 + 0.2 * textures.noise(rng, frame.shape[:2], 25).clip(-1, 1))[..., None]).astype(
                np.uint8
            )

    assert table.show(table.stage.throw(4, 5), dappled(table.stage.hold(4))) == [(4, 5)]


def test_a_cocked_die_is_named_once_and_throwing_it_again_completes_the_throw(table):
    stage = table.stage
    assert table.show(stage.throw(2, 3, cocked=True), stage.hold(0.7)) == []
    assert table.show(stage.hold(3), stage.shadow(), stage.hold(3)) == [Reason.COCKED]
    assert table.show(stage.throw(6, first=1), stage.hold(1)) == [(2, 6)]


def test_a_cocked_die_that_a_hand_sets_straight_does_not_count(table):
    stage = table.stage
    assert table.show(stage.throw(2, 3, cocked=True), stage.hold(1.5)) == [Reason.COCKED]
    stage.dice = {0: stage.dice[1], 1: stage.dice[0]}
    assert (2, 4) not in table.show(kinds.one_turned_over(stage), stage.hold(1.5))


def test_a_die_under_a_coin_is_not_read(table):
    stage = table.stage
    stage.lay(0, 2)
    stage.lay(1, 5, RIGHT_PLACE)
    stage.drop_coin()
    stage.dice[2] = trays.Piece(RIGHT_PLACE + 20, stage.coins.pop().sprites)
    assert table.show(stage.hold(3)) == [Reason.COCKED]


def test_stacked_dice_are_not_a_throw(table):
    table.stage.lay(0, 2, RIGHT_PLACE)
    table.stage.lay(1, 5, RIGHT_PLACE + 9)
    assert table.show(table.stage.hold(3)) == [Reason.MISSING]  # The upper one hides the lower.


def test_dice_shown_on_an_open_palm_are_no_throw(table):
    stage = table.stage
    stage.coins.append(trays.Piece(60 + 240j, (props.hand(stage.rng, 55),)))
    stage.lay(0, 6, 400 + 215j)
    stage.lay(1, 6, 445 + 262j)
    assert table.show(stage.hold(1.5)) == []
    assert table.watcher.reading.faces == (6, 6)
    stage.coins.clear()
    assert table.show(stage.throw(1, 2), stage.hold(1)) == [(1, 2)]


def test_a_missing_die_is_named_once(table):
    stage = table.stage
    assert table.show(stage.throw(2), stage.hold(6)) == [Reason.MISSING]
    assert table.show(stage.throw(4, first=1), stage.hold(1)) == [(2, 4)]


def test_a_die_that_vanishes_makes_no_throw_with_the_next_one(table):
    stage = table.stage
    assert table.show(stage.throw(2), stage.hold(1)) == []
    stage.dice.clear()
    assert table.show(stage.hold(0.5), stage.throw(4, first=1), stage.hold(2.5)) == [Reason.MISSING]


def test_a_third_die_is_named_once(table):
    assert table.show(table.stage.throw(1, 2, 3), table.stage.hold(6)) == [Reason.EXTRA]


def test_an_uncertain_face_is_asked_about_with_a_guess(reader):
    class Doubtful(Reader):
        def read_at(self, frame, die_px, earlier):
            dice = super().read_at(frame, die_px, earlier).dice
            return Reading.of(
                Die(d.face, d.x, d.y, d.size, 0.6, Reason.UNCERTAIN if d.face == 6 else None) for d in dice
            )

    table = Table(Doubtful())
    stage = table.stage
    assert table.show(stage.hold(0.3), stage.throw(6, 6), stage.hold(4)) == [Reason.UNCERTAIN]
    assert table.events[0].guess == (6, 6)
    assert table.show(stage.throw(6, 1), stage.hold(2)) == [Reason.UNCERTAIN]
    assert table.show(stage.throw(1, 2), stage.hold(1)) == [(1, 2)]


@pytest.mark.parametrize("presences", [(0.95, 0.45), (0.95, 0), (0.85, 0.45), (0.85, 0.8)])
def test_dice_that_some_readings_hardly_find_are_asked_about(presences):
    class Wavering(Reader):
        looks = itertools.cycle([(0.95, 0.5), presences])

        def read_at(self, frame, die_px, earlier):
            dice = sorted(super().read_at(frame, die_px, earlier).dice, key=lambda die: die.x)
            faint = zip(dice, next(self.looks), strict=False)
            return Reading.of(replace(die, presence=share, doubt=Reason.UNCERTAIN) for die, share in faint if share)

    table = Table(Wavering())
    stage = table.stage
    assert table.show(stage.hold(0.3), stage.throw(3, 5), stage.hold(2.5)) == [Reason.UNCERTAIN]


def test_heavy_noise_is_not_taken_for_motion(reader):
    table = Table(reader)
    stage = table.stage = FairStage(noise=25)
    stage.exposure = 0.6
    assert table.show(stage.hold(1.5)) == [] and table.watcher.still
    assert table.show(stage.throw(4), stage.hold(2.5)) == [Reason.MISSING]
    assert table.show(stage.throw(2, first=1), stage.hold(0.7)) == [(2, 4)]


def test_a_sleeve_at_the_edge_does_not_delay_a_throw(table):
    table.stage.lay(0, 3, LEFT_PLACE)
    table.stage.lay(1, 4, RIGHT_PLACE)
    assert table.show(table.stage.roll_in([0, 1]), table.stage.sleeve(0.7)) == [(3, 4)]
    assert table.show(table.stage.sleeve(2), table.stage.hold(1)) == []


def test_a_logo_that_passes_for_a_doubtful_die_is_ignored_even_once_it_looks_different():
    logo = Die(1, 150, 120, 38, 0.1, Reason.NOT_PIPS)

    class Fooled(Reader):
        def read_at(self, frame, die_px, earlier):
            return Reading.of([*super().read_at(frame, die_px, earlier).dice, logo])

    table = Table(Fooled())
    stage = table.stage
    assert table.show(stage.hold(0.3)) == []
    stage.coins.append(trays.Piece(logo.place, (props.coin(stage.rng, stage.die_px),)))
    assert table.show(stage.hold(1.5)) == []
    stage.lay(0, 3, LEFT_PLACE)
    stage.lay(1, 4, RIGHT_PLACE)
    assert table.show(stage.roll_in([0, 1]), stage.hold(1)) == [(3, 4)]


def test_a_die_outside_the_tray_is_ignored(table):
    table.stage.lay(2, 6, 28 + 200j)
    assert table.show(table.stage.hold(3), table.stage.throw(1, 3), table.stage.hold(1)) == [(1, 3)]


def test_coins_on_the_tray_are_silent_and_do_not_stop_a_throw(table):
    for _ in range(4):
        table.stage.drop_coin()
    assert table.show(table.stage.hold(3), table.stage.throw(1, 1), table.stage.hold(1)) == [(1, 1)]


def test_a_still_tray_runs_no_network(counted, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.vision.dice.networks.Network.__call__", lambda *_: pytest.fail("a network ran"))
    counted.stage.flicker = 0.05
    assert counted.show(counted.stage.hold(5)) == []


def test_an_empty_tray_is_silent_and_runs_no_network(table, monkeypatch):
    monkeypatch.setattr("glueckhaus_cam.vision.dice.networks.Network.__call__", lambda *_: pytest.fail("a network ran"))
    assert table.show(table.stage.hold(5)) == []


@pytest.mark.parametrize("fps", [10, 30])
def test_random_throws_are_each_counted_once_at_any_frame_rate(reader, fps):
    table = Table(reader, seed=fps, fps=fps)
    stage = table.stage
    table.show(stage.hold(0.3))
    for faces in np.random.default_rng(fps).integers(1, 7, (6, 2)).tolist():
        films = (
            stage.throw(*faces),
            stage.hold(0.8),
            stage.reach(),
            stage.hold(0.3),
            stage.reach(take=[0, 1]),
            stage.hold(0.3),
        )
        assert table.show(*films) == [tuple(sorted(faces))]


@pytest.mark.parametrize("step", [25 + 25j, -25 - 25j])
def test_in_a_low_sun_the_same_faces_count_again_where_the_old_shadows_lay(reader, step):
    low_sun = Light(0.5, (Lamp(direction(0.9, 4), 0.9, 0.05),))
    table = Table(reader, look=replace(trays.Tray.plain(), light=low_sun))
    stage = table.stage
    table.show(stage.hold(0.3))
    for offset in (0, step):
        stage.lay(0, 3, LEFT_PLACE + offset)
        stage.lay(1, 4, RIGHT_PLACE + 90 - offset)
        films = stage.roll_in([0, 1]), stage.hold(1.2), stage.reach(take=[0, 1]), stage.hold(0.5)
        assert table.show(*films) == [(3, 4)]


def test_without_calibration_the_first_throw_shows_the_size_of_a_die(reader):
    table = Table(reader, sized=False, tray=None)
    assert table.show(table.stage.hold(0.3), table.stage.throw(5, 6), table.stage.hold(1)) == [(5, 6)]
    assert table.watcher.die_px == pytest.approx(table.stage.die_px, rel=0.15)


def test_the_demo_film_holds_as_many_throws_as_asked_and_a_cocked_die(reader):
    watcher = Watcher(reader)
    events = [event for n, frame in enumerate(demo_frames(4)) if (event := watcher.see(frame, n / FPS))]
    assert [isinstance(event, Throw) for event in events] == [True, True, False, True, True]
