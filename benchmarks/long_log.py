"""Makes a long log quickly: one day is played through the real table, and its rows are copied for the other days."""

import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.logbook import Archive, Clock, Logbook, derived_tables, players
from glueckhaus_cam.logbook.database import LOG_NAME, scalar
from glueckhaus_cam.logbook.picture_store import PictureStore
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.table.commands import Confirm, Correct, StartGame, Undo
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.dice.reading import Die, Reason
from glueckhaus_cam.vision.throws.events import Throw, Unsure

ROLLS_A_DAY = 1000
DAY_SECONDS = 24 * 3600
FIRST_MORNING = datetime(2025, 1, 1, 9, tzinfo=UTC).timestamp()
MISHAP_CHANCE = 0.01  # For each of an ask, a correction and an undo.
TEAMS = ("Lions", "Dragons", "Bears", "Eagles")
PICTURE = bytes(2000)  # Nothing here decodes it.


@dataclass
class Day:
    seconds: float = 0.0

    def now(self) -> float:
        return self.seconds


def play_a_day(data: Path) -> None:
    chance, day = random.Random(0), Day()
    clock = Clock("day 0", day.now, lambda: FIRST_MORNING + day.seconds)
    with Logbook(data, clock) as logbook:
        archive = Archive(data, clock)
        archive.set_time(FIRST_MORNING, 0)
        table = Table(data, Settings(), logbook, fake_devices(), day.now)
        table.open(StartGame(TEAMS))
        while archive.statistics().rolls < ROLLS_A_DAY:
            day.seconds += chance.uniform(16, 40)
            _throw(table, chance, day.seconds)


def lengthen(one_day: Path, data: Path, rolls: int, days_an_event: int | None = None, pictures: bool = False) -> None:
    data.mkdir()
    shutil.copy(one_day / LOG_NAME, data)
    with closing(sqlite3.connect(data / LOG_NAME)) as database, database:
        entries, games = database.execute("SELECT max(id), max(game) FROM entries").fetchone()
        for day in range(1, rolls // ROLLS_A_DAY):
            _copy_day(database, day, entries, games)
            if days_an_event and day % days_an_event == 0:
                event = (day * entries + 1, f"Fair of day {day}")
                database.execute("INSERT INTO events (first_entry, name) VALUES (?, ?)", event)
                players.carry_into(database, day // days_an_event + 1, range(1, len(TEAMS) + 1))
            derived_tables.refresh(database, day * entries + 1)
        assert scalar(database, "SELECT count(*) FROM rolls WHERE status = 'stands'") == rolls
        for (entry,) in database.execute("SELECT id FROM entries WHERE pictured") if pictures else ():
            PictureStore(data).save(entry, PICTURE)


def _throw(table: Table, chance: random.Random, seconds: float) -> None:
    dice = tuple(Die(chance.randint(1, 6), x, 100, 40, chance.uniform(0.9, 1)) for x in (100, 200))
    asks = chance.random() < MISHAP_CHANCE
    event = Unsure(Reason.UNCERTAIN, dice) if asks else Throw(dice, chance.uniform(0.25, 0.4))
    table.see(Sighting(event, frame=0, seconds=seconds, picture=PICTURE))
    table.step()
    state = table.state.as_json()
    if asks:
        table.do(Confirm(state["question"]["id"]))
    elif chance.random() < MISHAP_CHANCE:
        table.do(Correct((dice[0].face % 6 + 1, dice[1].face)))
    elif chance.random() < MISHAP_CHANCE:
        table.do(Undo())


def _copy_day(database: sqlite3.Connection, day: int, entries: int, games: int) -> None:
    shifts = {"day": day, "ids": day * entries, "games": day * games, "time": day * DAY_SECONDS, "last": entries}
    for statement in (
        "INSERT INTO boots SELECT id + :day, 'day ' || :day, first_entry + :ids, started + :time, 0 "
        "FROM boots WHERE id = 1",
        "INSERT INTO datings SELECT id + :day, boot + :day, first_entry + :ids, started + :time, 0, 1 "
        "FROM datings WHERE id = 1",
        "INSERT INTO entries SELECT id + :ids, kind, hex(randomblob(8)), game + :games, boot + :day, uptime, "
        "wall + :time, target + :ids, detail, player, faces, source, confidence, delay, pictured, opens, ruling, state "
        "FROM entries WHERE id <= :last",
        "INSERT INTO words SELECT entry + :ids, say FROM words WHERE entry <= :last",
    ):
        database.execute(statement, shifts)
