import itertools

import pytest

from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.settings import RuleSettings, Settings, load_settings
from glueckhaus_cam.settings.saved_rules import save_rules
from glueckhaus_cam.speech.phrases import INTRODUCTION, Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.table.buttons import AGAIN, PAUSE, UNDO
from glueckhaus_cam.table.commands import ShowSetup, StartGame
from glueckhaus_cam.table.menu import MENU, PATIENCE_SECONDS
from tests.table.helpers import open_table


@pytest.fixture
def bench(tmp_path):
    with open_table(tmp_path, StartGame(["Lions", "Dragons"])) as bench:
        bench.throw(4, 5)
        yield bench


@pytest.mark.parametrize("then", [UNDO, AGAIN, PAUSE])
def test_no_hold_changes_the_game_even_with_a_stray_press_after_it(bench, then):
    game = bench.table.state.game
    for button, gestures in itertools.product((UNDO, AGAIN), ([Gesture.HOLD], [Gesture.HOLD, Gesture.LONG_HOLD])):
        for gesture in gestures:
            bench.push(button, gesture)
        bench.push(then)
        bench.wait(PATIENCE_SECONDS)
        assert (bench.table.state.game, bench.state["paused"], bench.said[-1]) == (game, False, Line.MENU_CLOSED)


def test_a_new_game_keeps_the_teams_and_walk_up_play_drops_them(bench):
    bench.choose(Line.ITEM_NEW_GAME)
    assert (bench.state["board"], bench.state["purses"]) == ({"7": 2}, {"Lions": 9, "Dragons": 9})
    assert Line.CLEAR_BOARD in bench.said[-1]
    bench.choose(Line.ITEM_WALK_UP)
    assert (bench.state["board"], bench.state["purses"]) == ({}, None)


@pytest.mark.parametrize(("item", "teams"), [(Line.TWO_TEAMS, 2), (Line.THREE_TEAMS, 3), (Line.FOUR_TEAMS, 4)])
def test_a_short_game_gives_each_team_three_throws_whatever_the_settings(tmp_path, item, teams):
    settings = Settings(RuleSettings(changes={"four": "again", "coins": 2, "end_after_kings": 1}))
    with open_table(tmp_path, settings=settings) as bench:
        bench.choose(Line.ITEM_SHORT_GAME, item)
        assert Line.THREE_THROWS in bench.said[-1]
        for faces in [(6, 6), (2, 2), *[(3, 4)] * 12]:
            bench.throw(*faces)
        rolls = [line for line in bench.lines if line["event"] == "roll"]
        assert [roll["player"] for roll in rolls] == list(bench.state["purses"]) * 3
        assert [Line.LAST_ROUND in roll["say"] for roll in rolls].index(True) == 2 * teams - 1
        assert (len(rolls), bench.state["winners"]) == (3 * teams, ["Lions"])


def test_again_repeats_the_ruling_not_the_menu_or_the_introduction(bench):
    ruling = bench.said[-1]
    bench.choose(Line.ITEM_INTRODUCTION)
    bench.push(AGAIN)
    assert bench.said[-2:] == [" ".join(INTRODUCTION), ruling]


def test_the_menu_speaks_even_with_the_voice_off(bench):
    for mode in (Line.CHIME_ONLY, Line.LIGHTS_ONLY):
        bench.choose(Line.ITEM_VOICE_MODE, mode)
        bench.throw(1, 2)
        bench.wait(2)
        assert bench.said[-1] == mode
    assert bench.devices.speaker.played == [Sound.CHIME]
    assert (bench.devices.lights.scene.squares, load_settings(bench.data).voice.mode) == ((3,), "lights")


def test_the_volume_goes_down_step_by_step_but_never_off(bench):
    bench.choose(Line.ITEM_VOLUME, Line.QUIETER)
    assert bench.devices.speaker.volume == 60
    for _ in range(4):
        bench.push(PAUSE)
    assert (bench.devices.speaker.volume, bench.state["paused"]) == (20, False)


def test_setup_starts_from_the_menu_and_any_press_cancels_it(bench):
    bench.choose(Line.ITEM_SETUP)
    said = len(bench.said)
    bench.do(ShowSetup((Line.CLEAR_BOARD,)))
    assert (bench.runner.running, bench.state["cue"]["text"], len(bench.said)) == (True, Line.CLEAR_BOARD, said)
    bench.push(UNDO)
    assert (bench.runner.running, bench.logged()) == (False, [(4, 5)])


def test_a_throw_waits_for_the_menu_to_close(bench):
    bench.push(AGAIN, Gesture.HOLD)
    bench.throw(1, 2)
    assert (bench.logged(), bench.state["ready"]) == ([(4, 5)], False)
    bench.push(UNDO)
    assert bench.logged() == [(4, 5), (1, 2)]


def test_a_throw_that_waited_is_not_the_first_of_the_game_that_the_menu_starts(bench):
    bench.push(AGAIN, Gesture.HOLD)
    bench.throw(6, 6)
    bench.choose(Line.ITEM_NEW_GAME)
    assert (bench.logged(), bench.state["question"]["faces"]) == ([(4, 5)], [6, 6])


def test_a_change_from_a_phone_closes_the_menu(bench):
    bench.push(AGAIN, Gesture.HOLD)
    bench.push(AGAIN)
    bench.enter((1, 2))
    bench.push(PAUSE)
    assert (bench.logged(), bench.state["rolls"], bench.state["paused"]) == ([(4, 5), (1, 2)], 2, True)


@pytest.mark.parametrize(("item", "teams"), [(Line.SAME_PLAYERS, 2), (Line.THREE_TEAMS, 3)])
def test_saved_rules_are_chosen_by_the_buttons(bench, item, teams):
    tavern = house_rules("open-table", {"coins": 25, "four": "house"})
    save_rules(bench.data, "Quiet", house_rules("walk-up", {"four": "again"}))
    save_rules(bench.data, "Tavern", tavern)
    bench.choose(Line.ITEM_SAVED_RULES, "Play by these rules: Tavern.", item)
    assert (bench.table.state.game.rules, len(bench.state["purses"])) == (tavern, teams)
    bench.choose(Line.ITEM_SAVED_RULES, "Play by these rules: Quiet.")
    assert bench.enter((2, 2))["action"] == "again"


def test_with_no_saved_rules_the_menu_does_not_offer_them(bench):
    bench.push(AGAIN, Gesture.HOLD)
    for _ in MENU:
        bench.push(AGAIN)
    assert Line.ITEM_SAVED_RULES not in bench.said
