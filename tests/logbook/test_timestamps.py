import math

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Logbook, Selection
from tests.logbook.helpers import DAY, HOUR, SATURDAY_NOON, Time, roll, rolls_in


def times_in(data):
    return [(found.time.isoformat(), found.time_certain) for found in rolls_in(data)]


def test_a_phone_dates_this_boots_rolls_before_and_after_it_signs_in(data):
    time = Time(wall=0)
    with Logbook(data, time.clock) as log:
        archive = Archive(data, time.clock)
        roll(log)
        assert (archive.time_is_set(), rolls_in(data)[0].time_certain) == (False, False)
        time.wait(HOUR)
        archive.set_time(SATURDAY_NOON, -240)
        time.wait(60)
        roll(log)
    assert archive.time_is_set()
    assert times_in(data) == [("2026-06-06T07:00:00-04:00", True), ("2026-06-06T08:01:00-04:00", True)]
    assert archive.statistics(day="2026-06-06").hours == {7: 1, 8: 1}
    assert archive.statistics(day="1970-01-01").rolls == 0
    assert archive.choices(Selection()).days == ["2026-06-06"]


def test_a_sunday_that_resumed_as_saturday_is_moved_and_saturday_is_not(data):
    saturday, sunday = Time(boot="saturday"), Time(boot="sunday")
    for time, true_time in ((saturday, SATURDAY_NOON), (sunday, SATURDAY_NOON + DAY)):
        with Logbook(data, time.clock) as log:
            roll(log)
            Archive(data, time.clock).set_time(true_time, 0)
    assert times_in(data) == [("2026-06-06T12:00:00+00:00", True), ("2026-06-07T12:00:00+00:00", True)]
    assert Archive(data, sunday.clock).totals_today()[7] == 1
    assert Archive(data).choices(Selection(event=1)).days == ["2026-06-07", "2026-06-06"]


def test_a_boot_without_a_phone_stays_uncertain_but_takes_the_last_time_zone(data, log, archive):
    archive.set_time(SATURDAY_NOON, 120)
    with Logbook(data, Time(boot="second").clock) as later:
        roll(later)
    assert times_in(data) == [("2026-06-06T14:00:00+02:00", False)]


def test_a_clock_that_jumps_back_does_not_reorder_the_log(data, log, time, archive):
    roll(log, (1, 1))
    time.wait(10)
    time.wall -= DAY
    roll(log, (2, 2))
    assert [found.faces for found in rolls_in(data)] == [(1, 1), (2, 2)]
    assert log.last_roll().faces == (2, 2)
    archive.set_time(SATURDAY_NOON + 10, 0)
    assert [moment for moment, _ in times_in(data)] == ["2026-06-06T12:00:00+00:00", "2026-06-06T12:00:10+00:00"]


def test_only_staff_can_move_a_confirmed_time(data, log, archive):
    roll(log)
    archive.set_time(SATURDAY_NOON - 30 * DAY, 0)
    archive.set_time(SATURDAY_NOON, 0)
    assert times_in(data) == [("2026-05-07T12:00:00+00:00", True)]
    assert archive.disputed_events(archive.events())
    archive.redate_event(1)
    archive.set_time(SATURDAY_NOON + 5, 0)  # Near enough to change nothing.
    assert times_in(data) == [("2026-06-06T12:00:00+00:00", True)]
    assert not archive.disputed_events(archive.events())


def test_an_event_keeps_its_time_zone_until_staff_change_it(data, log, archive):
    archive.set_time(SATURDAY_NOON, -60)
    roll(log)
    archive.set_time(SATURDAY_NOON, 780)
    roll(log)
    assert (times_in(data), archive.is_new_day()) == ([("2026-06-06T11:00:00-01:00", True)] * 2, False)
    assert not archive.disputed_events(archive.events())
    archive.start_event("Next")
    roll(log)
    archive.set_time(SATURDAY_NOON, 780)
    Archive(data, Time(boot="at home").clock).set_zone(1, 120)
    assert [moment[11:] for moment, _ in times_in(data)] == ["14:00:00+02:00", "14:00:00+02:00", "11:00:00-01:00"]


def test_the_first_phone_of_a_new_event_gives_its_time_zone(data, log, archive):
    archive.set_time(SATURDAY_NOON, 0)
    roll(log)
    archive.start_event("Next")
    archive.set_time(SATURDAY_NOON, 540)
    roll(log)
    assert times_in(data) == [("2026-06-06T12:00:00+00:00", True), ("2026-06-06T21:00:00+09:00", True)]


def test_a_phone_with_a_wrong_date_is_not_believed_and_the_next_puts_it_right(data, log, archive):
    archive.set_time(SATURDAY_NOON, 0)
    roll(log)
    archive.set_time(SATURDAY_NOON + 365 * DAY, 0)
    roll(log)
    assert times_in(data) == [("2026-06-06T12:00:00+00:00", True), ("2027-06-06T12:00:00+00:00", False)]
    archive.set_time(SATURDAY_NOON, 0)
    assert times_in(data) == [("2026-06-06T12:00:00+00:00", True)] * 2


@pytest.mark.parametrize("told", [(0, 0), (1e18, 0), (math.nan, 0), (SATURDAY_NOON, 2000)])
def test_an_absurd_time_is_refused(archive, told):
    with pytest.raises(BadInputError, match="Set its clock"):
        archive.set_time(*told)
    assert not archive.time_is_set()
