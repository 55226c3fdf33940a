import random
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.logbook import Archive, GivenDice, Logbook, fairness
from tests.logbook.helpers import HOUR, SATURDAY_NOON, Time, correct, roll, rolls_in, throw


def test_statistics_leave_out_undone_and_ignored_rolls(log, archive):
    roll(log, (1, 1))
    log.record_undo(roll(log, (6, 6)), {})
    log.record_ignored(GivenDice((6, 6), "camera"))
    found = archive.statistics()
    assert (found.rolls, found.pigs, found.kings, found.undone, found.ignored) == (1, 1, 0, 1, 1)
    assert found.faces == {1: 2, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0}


def test_idle_gaps_split_walk_up_play_but_not_a_game(log, archive, time):
    for player in (None, log.player_id("Lions")):
        log.record_start({}, "any")
        for gap in (0, 20, 600, 20, 600):
            time.wait(gap)
            roll(log, player=player)
    log.record_start({}, "never played")
    assert (archive.statistics().sittings, archive.statistics().games) == (3, 1)


def test_a_misread_changes_the_statistics_but_not_the_game(log, archive):
    known, unknown = throw(log, (6, 6)), throw(log, (1, 1), state={"n": 2})
    archive.review(known, "misread", (5, 6))
    archive.review(unknown, "misread")
    assert +Counter(archive.statistics().totals) == {11: 1}
    assert (archive.roll(known).faces, log.state()) == ((6, 6), {"n": 2})
    archive.review(known, None)
    assert archive.statistics().kings == 1


def test_the_reader_is_judged_by_its_asks_corrections_and_delay(log, archive):
    for delay in (0.2, 0.3, 0.9):
        last = throw(log, delay=delay)
    correct(log, last, (1, 2))
    log.record_unsure(GivenDice((), "camera"), "cocked")
    roll(log, (6, 6), source="confirmed", answers=log.record_unsure(GivenDice((6, 6), "camera"), "uncertain"))
    found = archive.statistics()
    assert (found.asked, found.unanswered, found.corrected["camera"]) == (1, 1, 1)
    assert (found.delay(0.5), found.delay(1)) == (0.3, 0.9)


def test_the_queue_offers_the_least_sure_reading_that_has_a_picture(log, archive):
    sure, doubtful, tied = (throw(log, confidence=value) for value in (0.99, 0.7, 0.7))
    archive.picture(throw(log, confidence=0.1)).unlink()
    roll(log)
    event = archive.current_event()
    assert [archive.next_to_review(event, after).id for after in (None, doubtful, tied)] == [doubtful, tied, sure]
    archive.review(doubtful, "right")
    assert (archive.next_to_review(event).id, archive.next_to_review(event, sure)) == (tied, None)


FACES = st.tuples(st.integers(1, 6), st.integers(1, 6))
STEPS = st.sampled_from(["roll", "roll", "undo", "correct", "misread", "ignore", "wait", "date", "event"])


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(STEPS, FACES), min_size=8, max_size=25))
def test_the_running_tallies_always_equal_a_plain_count(steps):
    time, standing = Time(), {}
    with tempfile.TemporaryDirectory() as folder, Logbook(Path(folder), time.clock) as log:
        archive = Archive(Path(folder), time.clock)
        for number, (step, faces) in enumerate(steps):
            take_step(step, faces, number, log, archive, time, standing)
        assert +Counter(archive.statistics().totals) == Counter(true or said for said, true in standing.values())
        for event in archive.events():
            days = Counter(found.time.date().isoformat() for found in rolls_in(Path(folder), event=event.id))
            assert {day: archive.statistics(event.id, day).rolls for day in days} == days
            assert event.rolls == days.total()


def take_step(step, faces, number, log, archive, time, standing):
    """`standing` holds each roll's total as announced, and as reviewed."""
    last = log.last_roll() and log.last_roll().id
    if step == "roll":
        standing[roll(log, faces)] = (sum(faces), None)
    elif step == "undo" and last:
        log.record_undo(last, {})
        del standing[last]
    elif step == "correct" and last:
        correct(log, last, faces)
        standing[last] = (sum(faces), None)
    elif step == "misread" and last:
        archive.review(last, "misread", faces)
        standing[last] = (standing[last][0], sum(faces))
    elif step == "ignore":
        log.record_ignored(GivenDice(faces, "camera"))
    elif step == "wait":
        time.wait(sum(faces) * 2 * HOUR)
    elif step == "date":
        archive.set_time(SATURDAY_NOON + faces[0] * 10 * HOUR, faces[1] * 60)
    elif step == "event":
        archive.start_event(f"Fair {number}")


@pytest.mark.parametrize(
    ("chi_squared", "freedom", "chance"),
    [(11.070, 5, 0.05), (15.086, 5, 0.01), (1.610, 5, 0.9), (18.307, 10, 0.05), (29.588, 10, 0.001), (0, 5, 1)],
)
def test_the_chance_agrees_with_the_usual_table(chi_squared, freedom, chance):
    assert fairness.chance_of_at_least(chi_squared, freedom) == pytest.approx(chance, rel=1e-3)


def test_totals_need_180_rolls():
    perfect = {total: 5 * ways for total, ways in fairness.TOTAL_WAYS.items()}
    too_few = fairness.of_totals(perfect | {7: 29})
    assert (too_few.verdict, too_few.reason) == ("Too few rolls to tell.", "The test needs 180 rolls, and has 179.")
    assert fairness.of_totals(perfect).verdict == "No sign of unfair dice."


def test_a_loaded_die_is_found():
    found = fairness.of_faces({1: 80, 2: 80, 3: 80, 4: 80, 5: 80, 6: 200})
    assert (found.chi_squared, found.verdict) == (120, "These dice may be uneven.")


def test_fair_dice_are_accused_about_once_in_a_hundred():
    dice = random.Random(0)
    tests = [fairness.of_faces(Counter(dice.choices(range(1, 7), k=200))) for _ in range(2000)]
    assert 8 <= sum("uneven" in test.verdict for test in tests) <= 35
