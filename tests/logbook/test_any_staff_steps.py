"""Whatever staff do, in any order, on a real table: nothing stored is lost, and nothing erased stays."""

import csv
import io
import shutil
import statistics
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from glueckhaus_cam.app.review_copy import folder_for_backup
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Logbook, Selection, export
from glueckhaus_cam.logbook.recovery.restore import restore
from glueckhaus_cam.logbook.reviews import MarkedMeanwhileError
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table import commands
from glueckhaus_cam.vision.dice.reading import Reason
from glueckhaus_cam.web.review.report import make_report
from tests.logbook.helpers import DAY, HOUR, JPEG, Time, backed_up, files_with
from tests.table.helpers import Bench

FACES = st.tuples(st.integers(1, 6), st.integers(1, 6))
PICK = st.integers(0, 50)
NAMES = ("Hildegard", "Walther", "Bartholomew", "Agnes", "Oswin")
ROSTERS = st.sampled_from([(), NAMES[:2], NAMES[1:4]])
CHANGES = [
    commands.EndGame(),
    commands.NewGame(),
    commands.Undo(),
    commands.Join("Oswin"),
    commands.SetCoins({}, {"Walther": 3}),
]
ZONES = st.sampled_from([0, 540, -300])


class Fairs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.data, self.time, self.boots = Path(self.folder.name, "table"), Time(), 0
        self.pictures = set()  # Those that nobody has erased.
        self.marked_at_home = set()
        self.camera_fails = False
        self.closed = {}  # Each closed event's spreadsheet, as staff last left it.
        self.open_table()

    def open_table(self):
        self.logbook, self.archive = Logbook(self.data, self.time.clock), Archive(self.data, self.time.clock)
        self.bench = Bench(self.data, self.logbook, Settings(), live=False, buttons=3)
        self.bench.table.open(None)
        self.camera_fails = False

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
        self.do(commands.Correct(faces) if faces else commands.Undo())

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
        self.camera_fails = bool(problem)

    @rule(pick=PICK, verdict=st.sampled_from([None, "right", "misread"]), faces=st.just(()) | FACES)
    def mark(self, pick, verdict, faces):
        roll = (rolls := list(self.archive.rolls(Selection(show="everything"))))[-1 - pick % len(rolls)]
        self.closed.pop(roll.event_id, None)
        self.marked_at_home.discard(roll.id)
        self.archive.review(roll.id, verdict, faces, f"a note {self.time.uptime}", roll.mark.digest)
        if self.archive.roll(roll.id).mark != roll.mark:
            with pytest.raises(MarkedMeanwhileError):
                self.archive.review(roll.id, "right", (), "from a second phone", roll.mark.digest)

    @rule(pick=PICK)
    def mark_a_backup_at_home(self, pick):
        self.time.wait(20)
        backup = backed_up(self.data, self.data.with_name(f"{self.boots}-{self.time.uptime:.0f}.zip"))
        home = Archive(folder_for_backup(backup, None, print), self.time.clock)
        assert all(home.roll(roll).verdict for roll in self.marked_at_home)
        roll = (rolls := list(home.rolls(Selection(show="everything"))))[pick % len(rolls)]
        home.review(roll.id, "misread")
        self.marked_at_home.add(roll.id)
        self.time.wait(20)

    @rule()
    def restore_a_new_backup(self):
        backup = backed_up(self.data, self.data.with_name("restored.zip"))
        self.logbook.close()
        restore(backup, self.data)
        self.open_table()

    @rule(faces=FACES)
    def start_and_throw_with_a_nearly_full_disk(self, faces):
        with mock.patch.object(shutil, "disk_usage", return_value=SimpleNamespace(free=1_000_000)):
            self.rest(60, reboot=True)
            self.throw([faces])

    @rule(pick=PICK, zone=ZONES)
    def change_an_events_time_zone(self, pick, zone):
        self.archive.set_zone(event := self.acted_on(pick), zone)
        assert self.zones(event) <= {zone}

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
        event = self.acted_on(pick)
        others = [other.id for other in self.archive.events() if other.id != event]
        gone = self.names_in(event).difference(*map(self.names_in, others))
        self.archive.erase_event(event)
        self.pictures = {picture for picture in self.pictures if not holds(self.archive.event(event), picture)}
        assert not any(text in self.spreadsheet(event) for text in (*NAMES, "a note"))
        self.do(commands.ReadNames())
        assert (files_with(self.data, *gone), [name for name in gone if name in str(self.bench.state)]) == ([], [])
        assert not any(self.archive.picture(roll.picture) for roll in self.archive.rolls(Selection(event=event)))

    @rule(pick=PICK)
    def date_an_event_by_the_last_phone(self, pick):
        with suppress(BadInputError):
            self.archive.redate_event(self.acted_on(pick))

    @rule(error=st.sampled_from([0, 300, 400 * DAY]), zone=ZONES)
    def sign_in(self, error, zone):
        def confirmed():
            return {(roll.id, roll.time) for roll in self.archive.rolls(Selection()) if roll.time_certain}

        before, event = confirmed(), self.archive.current_event().id
        own_zone = self.zones(event) if self.archive.time_is_set() else set()
        self.archive.set_time(self.time.wall + error, zone)
        assert before <= confirmed()
        assert len(self.zones(event) | own_zone) <= 1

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

    def zones(self, event):
        return {roll.time.utcoffset().total_seconds() / 60 for roll in self.archive.rolls(Selection(event=event))}

    def names_in(self, event):
        return {name for name in NAMES if name in self.spreadsheet(event)}

    @invariant()
    def only_erasing_deletes_a_picture(self):
        stored = {int(path.stem) for path in self.data.glob("pictures/*/*")}
        assert self.pictures <= stored
        self.pictures = stored

    @invariant()
    def a_camera_that_is_down_is_in_the_open_events_report(self):
        stops = self.archive.latest_stops(self.archive.current_event().id, None, 1000)
        assert not self.camera_fails or "camera" in [stop.part for stop in stops]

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
