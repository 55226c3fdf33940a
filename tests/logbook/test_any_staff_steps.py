"""Whatever staff do, in any order, on a real table: two rules hold."""

import csv
import io
import statistics
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Logbook, Selection, export
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table import commands
from glueckhaus_cam.vision.dice.reading import Reason
from glueckhaus_cam.web.review.report import make_report
from tests.logbook.helpers import DAY, HOUR, JPEG, Time
from tests.table.helpers import Bench

FACES = st.tuples(st.integers(1, 6), st.integers(1, 6))
PICK = st.integers(0, 50)
ROSTERS = st.sampled_from([(), ("Lions", "Dragons"), ("Bears", "Wolves", "Lions")])
CHANGES = [commands.EndGame(), commands.UndoGame(), commands.Join("Owls"), commands.SetCoins({}, {"Lions": 3})]


class Fairs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.data, self.time, self.boots = Path(self.folder.name), Time(), 0
        self.closed = {}  # Each closed event's spreadsheet, as staff last left it.
        self.open_table()

    def open_table(self):
        self.logbook, self.archive = Logbook(self.data, self.time.clock), Archive(self.data, self.time.clock)
        self.bench = Bench(self.data, self.logbook, Settings(), live=False, buttons=3)
        self.bench.table.open(None)

    def teardown(self):
        self.logbook.close()
        self.folder.cleanup()

    def do(self, command):
        self.time.wait(20)
        with suppress(BadInputError, commands.StaleCommandError):
            self.bench.do(command)

    def acted_on(self, pick):
        events = self.archive.events()
        event = events[pick % len(events)].id
        self.closed.pop(event, None)
        return event

    @initialize(roster=ROSTERS, faces=FACES, signed_in=st.booleans())
    def close_a_first_event(self, roster, faces, signed_in):
        if signed_in:
            self.sign_in(0, 0)
        self.start_a_game(roster)
        self.throw([faces])
        self.begin_an_event("Fair")

    @rule(throws=st.lists(FACES, min_size=1, max_size=3))
    def throw(self, throws):
        for faces in throws:
            self.time.wait(20 * sum(faces))
            self.bench.throw(*faces, picture=JPEG)

    @rule(faces=FACES, reason=st.sampled_from([Reason.UNCERTAIN, Reason.COCKED]))
    def doubt(self, faces, reason):
        self.bench.doubt(reason, *faces, picture=JPEG)

    @rule(faces=st.none() | FACES)
    def answer(self, faces):
        asked = self.archive.page(Selection(show="unsure"), 1, newest=True)
        self.do(commands.Confirm(asked[0].id if asked else 0, faces))

    @rule(faces=st.none() | FACES)
    def undo_or_correct_the_last_roll_of_any_event(self, faces):
        last = self.archive.page(Selection(), 1, newest=True)[0].id if self.archive.statistics().rolls else 0
        self.do(commands.Correct(last, faces) if faces else commands.Undo(last))

    @rule(roster=ROSTERS)
    def start_a_game(self, roster):
        self.do(commands.StartGame(roster))

    @rule(command=st.sampled_from(CHANGES))
    def change_the_game(self, command):
        self.do(command)

    @rule(problem=st.sampled_from([None, "The camera does not answer."]))
    def pause_while_the_camera_fails_or_returns(self, problem):
        self.do(commands.Pause(True))
        self.do(commands.ReportHealth("camera", problem))
        self.do(commands.Pause(False))

    @rule(pick=PICK, verdict=st.sampled_from([None, "right", "misread"]), faces=st.just(()) | FACES)
    def mark(self, pick, verdict, faces):
        roll = (rolls := list(self.archive.rolls(Selection(show="everything"))))[-1 - pick % len(rolls)]
        self.closed.pop(roll.event_id, None)
        self.archive.review(roll.id, verdict, faces, "a note")

    @rule(name=st.sampled_from(["Fair", "5a"]))
    def begin_an_event(self, name):
        self.archive.start_event(name)

    @rule()
    def remove_the_newest_event(self):
        with suppress(BadInputError):
            self.archive.remove_event(self.archive.current_event().id)
        self.closed.pop(self.archive.current_event().id, None)

    @rule(pick=PICK)
    def erase(self, pick):
        self.archive.erase_event(event := self.acted_on(pick))
        assert not any(name in self.spreadsheet(event) for name in ("Lions", "Dragons", "Bears", "Owls", "a note"))
        assert not any(self.archive.picture(roll.picture) for roll in self.archive.rolls(Selection(event=event)))

    @rule(pick=PICK)
    def date_an_event_by_the_last_phone(self, pick):
        with suppress(BadInputError):
            self.archive.redate_event(self.acted_on(pick))

    @rule(error=st.sampled_from([0, 300, 400 * DAY]), zone=st.sampled_from([0, 540, -300]))
    def sign_in(self, error, zone):
        def confirmed():
            return {(roll.id, roll.time.isoformat()) for roll in self.archive.rolls(Selection()) if roll.time_certain}

        before = confirmed()
        self.archive.set_time(self.time.wall + error, zone)
        assert before <= confirmed()

    @rule(seconds=st.sampled_from([60, 13 * HOUR, 90 * DAY]), reboot=st.booleans())
    def rest(self, seconds, reboot):
        self.time.wait(seconds)
        if reboot:
            self.logbook.close()
            self.boots += 1
            self.time = Time(self.time.wall, f"boot {self.boots}")
            self.open_table()

    def spreadsheet(self, event):
        archive = self.archive
        rolls = archive.rolls(Selection(event=event, show="everything"))
        return "".join(export.event_csv_lines("", rolls, archive.incidents(event), archive.games(event)))

    @invariant()
    def a_closed_event_changes_only_when_staff_act_on_it_and_each_report_follows_from_its_spreadsheet(self):
        current, *closed = self.archive.events()
        for event in (current, *closed):
            text = self.spreadsheet(event.id)
            if event is not current:
                pictures = [path.name for path in self.data.glob("pictures/0/*") if holds(event, int(path.stem))]
                assert self.closed.setdefault(event.id, (text, sorted(pictures))) == (text, sorted(pictures))
            assert_recomputed(make_report(self.archive, event), list(csv.DictReader(io.StringIO(text[1:]))))


def holds(event, entry):
    return event.first_entry <= entry <= event.last_entry


def assert_recomputed(report, rows):
    def having(status):
        return [row for row in rows if row["status"] == status]

    def count(column, among):
        return Counter(row[column] for row in among if row[column])

    found, stand, statuses = report.statistics, having("stands"), count("status", rows)
    totals, games = count("counted_total", stand), count("game", [row for row in stand if row["player"]])
    assert (found.rolls, found.undone, found.ignored, found.unanswered) == tuple(
        statuses[status] for status in ("stands", "undone", "ignored", "unsure")
    )
    assert (found.games, found.sittings) == (len(games), count("new_sitting", stand)["yes"])
    assert (found.kings, found.pigs) == (totals["12"], totals["2"])
    assert {str(total): rolls for total, rolls in found.totals.items() if rolls} == totals
    faces = count("counted_die1", stand) + count("counted_die2", stand)
    assert {str(face): dice for face, dice in found.faces.items() if dice} == faces
    assert (+found.hours, found.undated) == (
        Counter(int(row["time"][11:13]) for row in stand),
        count("time_certain", stand)["no"],
    )
    assert (found.asked, +found.sources) == (count("doubt", stand).total(), count("source", stand))
    assert +found.verdicts == count("review", stand)
    assert +found.corrected == count("source", [row for row in stand if row["corrected_from"]])
    if delays := [float(row["delay"]) for row in stand if row["source"] == "camera"]:
        assert (found.delay(0.5), found.delay(1)) == pytest.approx((statistics.median_low(delays), max(delays)))
    assert {str(game.id): game.rolls for game in report.games} == games
    assert [(str(game.id), one.name, str(one.purse), one.won) for game in report.games for one in game.players] == [
        (row["game"], row["player"], row["purse"], row["won"] == "yes") for row in having("result")
    ]
    assert +found.incidents == count("what", rows)
    assert [(stop.kind, f"{stop.time:%Y-%m-%d %H:%M:%S}", stop.seconds) for stop in report.stops] == [
        (row["what"], row["time"], int(row["seconds"]) if row["seconds"] else None) for row in having("stop")[-40:]
    ]


TestFairs = Fairs.TestCase
TestFairs.settings = settings(
    max_examples=12,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # Shrinking would take minutes.
    suppress_health_check=list(HealthCheck),
)
