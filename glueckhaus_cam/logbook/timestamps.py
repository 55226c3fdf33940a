"""A Pi has no clock. Each entry holds its boot and uptime, and a phone's time later dates the whole boot."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import Database, next_entry, scalar

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
AGREEMENT_SECONDS = 60  # A phone this close to the stored time changes nothing.
BELIEVABLE_TIMES = (datetime(2024, 1, 1, tzinfo=UTC).timestamp(), datetime(2200, 1, 1, tzinfo=UTC).timestamp())
MAX_UTC_OFFSET_MINUTES = 14 * 60


@dataclass(frozen=True)
class Clock:
    """The time as a machine without a battery-backed clock knows it. Tests pass in their own."""

    boot: str  # Changes whenever `uptime` starts afresh.
    uptime: Callable[[], float]  # Seconds that never jump.
    wall: Callable[[], float]  # Seconds since 1970, which may be wrong, and may jump either way.


@cache
def system_clock() -> Clock:
    clock_id = getattr(time, "CLOCK_BOOTTIME", None)  # Unlike the monotonic clock, it runs on while a laptop sleeps.
    if clock_id is not None and BOOT_ID.exists():
        return Clock(BOOT_ID.read_text().strip(), lambda: time.clock_gettime(clock_id), time.time)
    # Other systems are laptops, with a real clock. Each run counts as a boot.
    started = time.time()
    return Clock(str(uuid.uuid4()), lambda: time.time() - started, time.time)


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
