"""A Pi has no clock. Each entry holds its boot and uptime, and a phone's time later dates the whole boot."""

import time
from datetime import UTC, datetime, timedelta

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.clock import Clock
from glueckhaus_cam.logbook.database import Database, next_entry, scalar

AGREEMENT_SECONDS = 60  # Two phones differ by less, and need not re-date the day in turn.
BELIEVABLE_TIMES = (datetime(2024, 1, 1, tzinfo=UTC).timestamp(), datetime(2200, 1, 1, tzinfo=UTC).timestamp())
MAX_UTC_OFFSET_MINUTES = 14 * 60


def boot_id(database: Database, clock: Clock) -> int:
    """The running boot's row, added on first use."""
    known = scalar(database, "SELECT id FROM boots WHERE name = ?", clock.boot)
    if known is not None:
        return int(known)
    insert = "INSERT INTO boots (name, first_entry, utc_offset) VALUES (?, ?, ?) RETURNING id"
    return int(scalar(database, insert, clock.boot, next_entry(database), _likely_offset(database, clock)))


def set_time(database: Database, clock: Clock, seconds: float, utc_offset: int) -> None:
    earliest, latest = BELIEVABLE_TIMES
    if not (earliest <= seconds <= latest and abs(utc_offset) <= MAX_UTC_OFFSET_MINUTES):
        raise BadInputError("This device's date or time zone cannot be right. Set its clock, and sign in again.")
    started = seconds - clock.uptime()
    boot = database.execute("SELECT * FROM boots WHERE id = ?", (boot_id(database, clock),)).fetchone()
    agrees = boot["started"] is not None and abs(boot["started"] - started) < AGREEMENT_SECONDS
    if agrees and boot["utc_offset"] == utc_offset:
        return
    database.execute("UPDATE boots SET started = ?, utc_offset = ? WHERE id = ?", (started, utc_offset, boot["id"]))
    derived_tables.refresh(database, boot["first_entry"])


def is_set(database: Database, clock: Clock) -> bool:
    return scalar(database, "SELECT started FROM boots WHERE name = ?", clock.boot) is not None


def today(database: Database, clock: Clock) -> str:
    """The day under which a roll made now would be filed."""
    boot = database.execute("SELECT * FROM boots WHERE name = ?", (clock.boot,)).fetchone()
    now = boot["started"] + clock.uptime() if boot and boot["started"] is not None else clock.wall()
    offset = boot["utc_offset"] if boot else _likely_offset(database, clock)
    return (datetime.fromtimestamp(now, UTC) + timedelta(minutes=offset)).date().isoformat()


def _likely_offset(database: Database, clock: Clock) -> int:
    """The last phone's time zone: a Pi's own is often still London."""
    told = scalar(database, "SELECT utc_offset FROM boots WHERE started IS NOT NULL ORDER BY id DESC LIMIT 1")
    return int(told) if told is not None else time.localtime(clock.wall()).tm_gmtoff // 60
