import pytest

from glueckhaus_cam.errors import BadInputError
from tests.logbook.helpers import DAY, contents, ids_in, roll, rolls_in, throw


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
