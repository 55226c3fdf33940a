import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Selection
from tests.logbook.helpers import DAY, contents, correct, ids_in, roll, rolls_in, start_game, throw


def test_naming_the_first_event_keeps_its_rolls(data, log, archive):
    roll(log)
    assert archive.current_event().title == "Event 1"
    archive.rename_event(1, "  Spring   fair ")
    assert rolls_in(data)[0].event == "Spring fair"


def test_a_new_event_takes_the_rolls_that_were_made_today_before_it_was_named(data, log, archive, time):
    spring = roll(log)
    time.wait(90 * DAY)
    early = roll(log, player=log.player_id("Lions"))
    autumn = archive.start_event("Autumn fair")
    later = roll(log, player=log.player_id("Lions"))
    assert (ids_in(data, event=1), ids_in(data, event=autumn)) == ([spring], [early, later])
    assert [(event.title, event.rolls) for event in archive.events()] == [("Autumn fair", 2), ("Event 1", 1)]
    assert len({found.player_id for found in rolls_in(data, event=autumn)}) == 1


def test_a_second_lesson_on_one_day_starts_empty(data, log, archive):
    archive.start_event("Class 4a")
    first = roll(log)
    second = archive.start_event("Class 4b")
    assert (ids_in(data, event=1), ids_in(data, event=second)) == ([first], [])


def test_a_double_tap_starts_one_event(log, archive):
    roll(log)
    assert archive.start_event("Fair") == archive.start_event("Fair")


@pytest.mark.parametrize("name", ["", "   ", "x" * 41, "a\x00b", "\ud800"])
def test_an_event_needs_a_printable_name(archive, name):
    with pytest.raises(BadInputError, match="1 to 40"):
        archive.start_event(name)


def test_erasing_leaves_no_byte_of_a_name_and_no_picture_of_that_event(data, log, archive):
    players = [log.player_id(f"Hildegard {number}") for number in range(250)]  # Enough to split pages.
    for player in players[::2]:
        last = throw(log, player=player, say="Seven. Hildegard throws next.")
    archive.review(last, "misread", (1, 2), "Hildegard's sleeve")
    other = archive.start_event("Next")
    kept = throw(log, player=log.player_id("Walther"))

    archive.erase_event(1)

    assert [name for name, content in contents(data).items() if b"Hildegard" in content] == []
    assert list(contents(data / "pictures")) == [f"0/{kept}.jpg"]
    assert (archive.roll(last).player, archive.roll(last).true_faces) == (f"Player {players[-2]}", (1, 2))
    assert archive.statistics(1).rolls == 125
    assert rolls_in(data, event=other)[0].player == "Walther"


def test_erasing_reaches_a_player_who_joined_in_an_earlier_event(log, archive):
    player = log.player_id("Hildegard")
    roll(log, player=player)
    event = archive.start_event("Next")
    roll(log, player=player)
    archive.erase_event(event)
    assert log.names([player]) == {player: f"Player {player}"}


@pytest.mark.parametrize("erased", [1, 2])
def test_erasing_one_event_leaves_the_other_whole_when_a_game_spans_both(data, log, archive, erased):
    (bears, wolves), state = start_game(log, "Bears", "Wolves")
    roll(log, player=bears, state=state)
    archive.start_event("5b")
    roll(log, player=bears, state=state)
    archive.erase_event(erased)
    assert [found.player == "Bears" for found in rolls_in(data)] == [erased != 1, erased != 2]
    assert (log.names([wolves]) == {wolves: "Wolves"}) == (erased == 1)


def test_a_game_with_no_roll_yet_goes_with_the_new_event(data, log, archive):
    (lions,), state = start_game(log, "Lions")
    roll(log, player=lions, state=state)
    (bears,), _ = start_game(log, "Bears")
    archive.start_event("5b")
    assert log.names([bears]) == {bears: "Bears"}
    archive.erase_event(2)
    assert [name for name, content in contents(data).items() if b"Bears" in content] == []


def test_an_unchanged_name_begins_an_event_too_but_a_second_tap_does_not(log, archive, time):
    archive.rename_event(1, "Fair")
    roll(log)
    time.wait(365 * DAY)
    roll(log)
    assert archive.is_new_day()
    assert archive.start_event("Fair", after=1) == archive.start_event("Fair", after=1) == 2
    assert ([event.title for event in archive.events()], archive.is_new_day()) == (["Fair (2)", "Fair"], False)
    with pytest.raises(BadInputError, match="begun meanwhile"):
        archive.start_event("From another phone", after=1)


def test_an_event_that_was_begun_by_mistake_gives_its_rolls_back(data, log, archive):
    roll(log)
    mistake = archive.start_event("Oops")
    roll(log, player=log.player_id("Lions"))
    archive.remove_event(mistake)
    assert [(found.event_id, found.player) for found in rolls_in(data)] == [(1, None), (1, "Lions")]
    with pytest.raises(BadInputError, match="Only the newest"):
        archive.remove_event(1)


def test_a_closed_events_last_roll_cannot_be_undone_or_corrected(log, archive):
    last = roll(log)
    archive.start_event("Next")
    assert log.last_roll() is None
    for change in (lambda: log.record_undo(last, {}), lambda: correct(log, last, (1, 1))):
        with pytest.raises(BadInputError, match="earlier event"):
            change()


def test_a_correction_made_next_morning_is_erased_with_its_roll(data, log, archive, time):
    last = roll(log)
    time.wait(DAY)
    correct(log, last, (1, 1))
    today = roll(log)
    archive.start_event("Next")
    archive.erase_event(1)
    assert [(found.id, found.event_id, bool(found.say)) for found in rolls_in(data)] == [
        (last, 1, False),
        (today, 2, True),
    ]


def test_a_name_is_offered_once_and_only_in_its_events(data, log, archive):
    first = roll(log, player=log.player_id("Lions"))
    roll(log, player=log.player_id("Dragons"))
    archive.start_event("Next")
    second = roll(log, player=log.player_id("Lions"))
    assert list(archive.choices(Selection(event=2)).players.values()) == ["Lions"]
    players = archive.choices(Selection()).players
    assert list(players.values()) == ["Dragons", "Lions"]
    assert ids_in(data, player=list(players)[1]) == [first, second]


def test_the_chosen_player_is_offered_by_name_though_a_later_event_has_a_namesake(log, archive):
    roll(log, player=(first := log.player_id("Lions")))
    archive.start_event("Next")
    roll(log, player=log.player_id("Lions"))
    for event in (None, 2):
        assert archive.choices(Selection(event=event, player=first)).players == {first: "Lions"}


@pytest.mark.parametrize("name", ["Event 1", " event  1"])
def test_no_event_takes_anothers_name(log, archive, name):
    roll(log)
    archive.rename_event(archive.start_event("Fair"), "fair")
    with pytest.raises(BadInputError, match="Another event is called"):
        archive.rename_event(2, name)


def test_a_fault_and_a_pause_that_last_into_new_events_are_in_the_report_of_each(log, archive, time):
    log.record_fault("lights", "Left over from the last start.")
    log.record_startup()
    log.record_fault("camera", "The camera does not answer.")
    log.record_fault("speaker", "There is no speaker.")
    log.record_change("pause", {})
    for name in ("Second", "Third"):
        roll(log)
        time.wait(60)
        archive.start_event(name)
    time.wait(5)
    log.record_fault("camera", None)
    log.record_change("resume", {})
    stops = [[(stop.part, stop.seconds) for stop in archive.latest_stops(event, None, 9)] for event in (1, 2, 3)]
    assert stops[0][2:] == stops[1] == [("camera", 60), ("speaker", 60), (None, 60)]
    assert stops[2] == [("camera", 5), ("speaker", None), (None, 5)]
