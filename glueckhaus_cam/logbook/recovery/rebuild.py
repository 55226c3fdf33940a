"""Builds a log of today's format from rows of any format: for an upgrade, and for a repair."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from glueckhaus_cam.logbook import derived_tables, games
from glueckhaus_cam.logbook.database import Database, lay_out, next_id, scalar, skip_ids

Row = tuple[str, Sequence[object]]  # A table's name, and one of its rows.

# All that is not derived. `players` is format 1's table of names.
SOURCE_TABLES = (
    "entries",
    "words",
    "names",
    "players",
    "boots",
    "datings",
    "events",
    "reviews",
    "event_details",
    "edits",
)
# Rows that are read but not kept: format 1's names, and derived rolls, which stand in for lost entries.
STAGING = """
CREATE TEMP TABLE players (id INTEGER PRIMARY KEY, name TEXT NOT NULL, first_entry INTEGER NOT NULL);
CREATE TEMP TABLE listed AS SELECT * FROM rolls;
CREATE UNIQUE INDEX temp.listed_by_id ON listed (id);
"""

# In format 1 a boot had one date, a mark stayed on a reading that was answered, and erasing an event missed the
# words of a correction that was made after the next event began.
FROM_FORMAT_1 = (
    """INSERT INTO datings (boot, first_entry, started, utc_offset, certain)
    SELECT id, first_entry, started, utc_offset, 1 FROM boots
    WHERE started IS NOT NULL AND id NOT IN (SELECT boot FROM datings)""",
    """UPDATE OR IGNORE reviews SET roll = answer.id FROM entries AS answer
    WHERE answer.target = reviews.roll AND answer.kind = 'roll'""",
)
UNDATED_EDITS = """
INSERT OR IGNORE INTO edits (what, target, time)
SELECT 'mark', roll, 0 FROM reviews UNION ALL SELECT 'name', id, 0 FROM events WHERE name != ''
"""
STRAY_WORDS = """
DELETE FROM words WHERE entry IN (
    SELECT id FROM entries WHERE kind = 'correction' AND target NOT IN (SELECT entry FROM words)
)
"""

# Each listed roll whose entries were lost gets them back, without the game's state. One made-up boot for each time
# zone keeps their times.
LOST_BOOT = "'lost ' || listed.utc_offset || ' ' || dated"
RULING = "json_object('action', action, 'coins', coins)"
FROM_LISTED_ROLLS = (
    "INSERT OR IGNORE INTO events SELECT event, min(id), '' FROM listed GROUP BY event",
    "INSERT OR IGNORE INTO reviews SELECT id, verdict, true_faces, '' FROM listed WHERE verdict IS NOT NULL",
    f"""INSERT OR IGNORE INTO boots (name, first_entry, started, utc_offset)
    SELECT DISTINCT {LOST_BOOT}, 0, iif(dated, 0, NULL), utc_offset FROM listed
    WHERE id NOT IN (SELECT id FROM entries)""",
    f"""INSERT OR IGNORE INTO entries (id, kind, game, boot, uptime, wall, target, player, faces, source, ruling)
    SELECT ruled_by, 'correction', game, 0, time, time, id, player, faces, 'typed', {RULING} FROM listed
    WHERE ruled_by != id""",
    f"""INSERT OR IGNORE INTO entries
    SELECT id, iif(status IN ('stands', 'undone'), 'roll', status), NULL, game,
        (SELECT id FROM boots WHERE name = {LOST_BOOT}), time, time,
        nullif(picture, id), doubt, player, iif(ruled_by = id, faces, first_faces), source, confidence, delay,
        picture = id, opens, iif(action IS NULL, NULL, {RULING}), NULL
    FROM listed""",
    """INSERT OR IGNORE INTO entries (id, kind, game, boot, uptime, wall, detail, faces, source, confidence, pictured)
    SELECT target, iif(doubt IS NULL, 'ignored', 'unsure'), listed.game, boot, uptime, wall, doubt, first_faces,
        'camera', listed.confidence, picture = target
    FROM listed JOIN entries USING (id) WHERE target IS NOT NULL""",
)
LOST_UNDOS = """
INSERT INTO entries (kind, game, boot, uptime, wall, target)
SELECT 'undo', last.game, last.boot, last.uptime, last.wall, listed.id
FROM listed, (SELECT * FROM entries ORDER BY id DESC LIMIT 1) AS last
WHERE status = 'undone' AND NOT EXISTS (SELECT 1 FROM entries WHERE target = listed.id AND kind = 'undo')
"""


def prepare(database: Database) -> None:
    """Give an empty database every table that `rebuild` takes rows for."""
    database.executescript("PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON")
    lay_out(database)
    database.executescript(STAGING)


def rebuild(database: Database, rows: Iterable[Row], ids_used: int) -> None:
    """Fill a prepared database. New entries will get ids above `ids_used`."""
    database.execute("BEGIN")
    for table, values in rows:
        with suppress(sqlite3.IntegrityError):  # The table's own checks find it garbled.
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    database.execute("UPDATE events SET first_entry = 1 WHERE id = 1")
    skip_ids(database, "boots", scalar(database, "SELECT max(boot) FROM entries") or 0)
    for statement in (*FROM_LISTED_ROLLS, *FROM_FORMAT_1, UNDATED_EDITS):
        database.execute(statement)
    _reserve_entry_ids(database, ids_used)
    database.execute(LOST_UNDOS)
    derived_tables.refresh(database, 1)
    _name_players_by_event(database)
    database.commit()


def upgrade(old: Database, database: Database) -> None:
    """Fill an empty database from a log of an older format."""
    prepare(database)
    rebuild(database, _rows_of(old), next_id(old) - 1)
    database.execute(STRAY_WORDS)


def _rows_of(old: Database) -> Iterator[Row]:
    tables = [table for table in SOURCE_TABLES if scalar(old, "SELECT 1 FROM sqlite_master WHERE name = ?", table)]
    return ((table, tuple(row)) for table in tables for row in old.execute(f"SELECT * FROM {table}"))


def _reserve_entry_ids(database: Database, used: int) -> None:
    """What survives may still point at a lost row, so a lost id is never given out again."""
    pointers = scalar(database, "SELECT max(entry) FROM words"), scalar(database, "SELECT max(roll) FROM reviews")
    skip_ids(database, "entries", max(used, *(highest or 0 for highest in pointers)))


def _name_players_by_event(database: Database) -> None:
    """Format 1 kept one name a player. Each event that the player took part in gets a copy."""
    ids = "SELECT id FROM players UNION SELECT player FROM names UNION SELECT player FROM entries"
    skip_ids(database, "names", scalar(database, f"SELECT max(id) FROM ({ids})") or 0)
    if scalar(database, "SELECT 1 FROM players") is None:
        return
    copy = "INSERT OR IGNORE INTO names (event, player, name) SELECT ?, id, name FROM players WHERE id = ?"
    events = [event for (event,) in database.execute("SELECT id FROM events ORDER BY id").fetchall()]
    for event in events:
        database.executemany(copy, [(event, player) for player in set(games.players_in(database, event))])
    database.executemany(copy, [(events[-1], player) for player in games.players_waiting(database, events[-1])])
    database.execute("""
        INSERT INTO names (event, player, name)
        SELECT (SELECT max(id) FROM events WHERE first_entry <= players.first_entry), id, name FROM players
        WHERE id NOT IN (SELECT player FROM names)
    """)
