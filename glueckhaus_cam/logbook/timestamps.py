"""A Pi has no clock. Each entry holds its boot and uptime, and a phone's time later dates it."""

import sqlite3
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import LAST_ID, Database, next_id, scalar

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
AGREEMENT_SECONDS = 60  # A phone this close to the stored time changes nothing.
CONTRADICTION_SECONDS = 3600  # More than a clock drifts, even in a laptop that sleeps for months.
BELIEVABLE_TIMES = (datetime(2024, 1, 1, tzinfo=UTC).timestamp(), datetime(2200, 1, 1, tzinfo=UTC).timestamp())
MAX_UTC_OFFSET_MINUTES = 14 * 60
OPEN_EVENT = "SELECT max(id) FROM events"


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
    return int(scalar(database, insert, clock.boot, next_id(database), _likely_offset(database, clock)))


def set_time(database: Database, clock: Clock, seconds: float, utc_offset: int) -> None:
    """Date what is to come, and the open event's uncertain entries of this boot. Confirmed times stay.

    Only the first phone of an event gives its time zone.
    """
    earliest, latest = BELIEVABLE_TIMES
    if not (earliest <= seconds <= latest and abs(utc_offset) <= MAX_UTC_OFFSET_MINUTES):
        raise BadInputError("This device's date or time zone cannot be right. Set its clock, and sign in again.")
    utc_offset = _settle_zone(database, utc_offset)
    started, boot, last = seconds - clock.uptime(), boot_id(database, clock), _last_dating(database, clock)
    confirmed, first = database.execute("SELECT started, first_entry FROM boots WHERE id = ?", (boot,)).fetchone()
    if last and last["certain"]:
        if abs(last["started"] - started) < AGREEMENT_SECONDS and last["utc_offset"] == utc_offset:
            return
        first = next_id(database)
    elif last:
        first = last["first_entry"]
    # When two phones contradict each other, either may be wrong. A further clock must agree with the newer one.
    others = (confirmed, last["started"], clock.wall() - clock.uptime()) if last else (started,)
    certain = any(other is not None and abs(other - started) < CONTRADICTION_SECONDS for other in others)
    first = max(first, scalar(database, "SELECT max(first_entry) FROM events"))
    _date_from(database, boot, first, (started, utc_offset, certain))
    if certain:
        database.execute("UPDATE boots SET started = ? WHERE id = ?", (started, boot))
    derived_tables.refresh(database, first)


def set_zone(database: Database, event: int, utc_offset: int) -> None:
    if abs(utc_offset) > MAX_UTC_OFFSET_MINUTES:
        raise BadInputError("There is no such time zone. Choose one from the list.")
    database.execute("INSERT OR IGNORE INTO event_details (event) VALUES (?)", (event,))
    database.execute("UPDATE event_details SET utc_offset = ? WHERE event = ?", (utc_offset, event))
    moved = "SELECT 1 FROM {} WHERE event = ? AND utc_offset != ? LIMIT 1"
    if not any(scalar(database, moved.format(table), event, utc_offset) for table in ("rolls", "incidents")):
        return  # Deriving a long event afresh would hold up the next roll.
    first = scalar(database, "SELECT first_entry FROM events WHERE id = ?", event)
    following = scalar(database, "SELECT min(first_entry) FROM events WHERE id > ?", event)
    derived_tables.refresh(database, first, following - 1 if following else LAST_ID)


def is_disputed(database: Database, clock: Clock, first: int, last: int) -> bool:
    """Whether any of this boot's entries in that range is uncertain, or is not dated by the latest phone."""
    newest = _last_dating(database, clock)
    if newest is None:
        return False
    since = max(first, scalar(database, "SELECT first_entry FROM boots WHERE id = ?", newest["boot"]))
    until = min(last, next_id(database) - 1)
    if since > until:
        return False
    query = "SELECT first_entry FROM datings WHERE boot = ? AND first_entry BETWEEN ? AND ?"
    starts = [since, *(start for (start,) in database.execute(query, (newest["boot"], since, until)).fetchall())]
    return any(
        dating is None or not dating["certain"] or abs(dating["started"] - newest["started"]) >= AGREEMENT_SECONDS
        for dating in (_last_dating(database, clock, start) for start in starts)
    )


def redate(database: Database, clock: Clock, first: int, last: int) -> None:
    """Staff vouch for the latest phone: date this boot's entries in that range by it, and no others."""
    newest = _last_dating(database, clock)
    if newest is None:
        raise BadInputError("No phone has told the table the time since it was switched on. Sign in again first.")
    boot, started = newest["boot"], newest["started"]
    if last < LAST_ID and (following := _last_dating(database, clock, last + 1)):
        _date_from(database, boot, last + 1, (following["started"], following["utc_offset"], following["certain"]))
    database.execute("DELETE FROM datings WHERE boot = ? AND first_entry BETWEEN ? AND ?", (boot, first, last))
    _date_from(database, boot, first, (started, newest["utc_offset"], True))
    database.execute("UPDATE boots SET started = ? WHERE id = ?", (started, boot))
    derived_tables.refresh(database, first, last)


def is_set(database: Database, clock: Clock) -> bool:
    """Whether a phone has dated this boot, and given the open event its time zone."""
    return _last_dating(database, clock) is not None and _open_zone(database) is not None


def now(database: Database, clock: Clock) -> datetime:
    """The time that a roll made now would get."""
    if dating := _last_dating(database, clock):
        seconds, offset = dating["started"] + clock.uptime(), dating["utc_offset"]
    else:
        seconds, offset = clock.wall(), scalar(database, "SELECT utc_offset FROM boots WHERE name = ?", clock.boot)
    offset = offset if (zone_offset := _open_zone(database)) is None else zone_offset
    zone = timezone(timedelta(minutes=_likely_offset(database, clock) if offset is None else offset))
    return datetime.fromtimestamp(seconds, zone)


def today(database: Database, clock: Clock) -> str:
    return now(database, clock).date().isoformat()


def _open_zone(database: Database) -> int | None:
    offset: int | None = scalar(database, f"SELECT utc_offset FROM event_details WHERE event = ({OPEN_EVENT})")
    return offset


def _settle_zone(database: Database, phone_offset: int) -> int:
    """The open event's zone. One that has none yet takes that of its first confirmed roll, or else the phone's."""
    offset = _open_zone(database)
    if offset is None:
        confirmed = f"SELECT utc_offset FROM rolls WHERE event = ({OPEN_EVENT}) AND dated ORDER BY id LIMIT 1"
        offset = scalar(database, f"SELECT coalesce(({confirmed}), ?)", phone_offset)
        set_zone(database, scalar(database, OPEN_EVENT), offset)
    return offset


def _last_dating(database: Database, clock: Clock, entry: int = LAST_ID) -> sqlite3.Row | None:
    query = """
        SELECT * FROM datings WHERE boot = (SELECT id FROM boots WHERE name = ?) AND first_entry <= ?
        ORDER BY first_entry DESC LIMIT 1
    """
    dating: sqlite3.Row | None = database.execute(query, (clock.boot, entry)).fetchone()
    return dating


def _date_from(database: Database, boot: int, first: int, dating: tuple[float, int, bool]) -> None:
    database.execute("INSERT OR REPLACE INTO datings VALUES (NULL, ?, ?, ?, ?, ?)", (boot, first, *dating))


def _likely_offset(database: Database, clock: Clock) -> int:
    """The last phone's time zone: a Pi's own is often still London."""
    told = scalar(database, "SELECT utc_offset FROM datings ORDER BY first_entry DESC, id DESC LIMIT 1")
    return int(told) if told is not None else time.localtime(clock.wall()).tm_gmtoff // 60
