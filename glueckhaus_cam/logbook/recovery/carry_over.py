"""Carrying what staff did at home, in one backup of a table, into another backup of the same table."""

from dataclasses import replace

from glueckhaus_cam.logbook import derived_tables, edits, event_details, events, reviews, timestamps
from glueckhaus_cam.logbook.database import Database
from glueckhaus_cam.logbook.edits import Edit
from glueckhaus_cam.logbook.recovery import copies


def carry_over(source: Database, target: Database) -> int:
    """Of two edits of one thing, the later holds. Returns how many marks the target has gained or changed."""
    _carry_events(source, target)
    return sum(_carry_mark(source, target, roll, time) for roll, time in _later(source, target, Edit.MARK).items())


def _later(source: Database, target: Database, what: Edit) -> dict[int, float]:
    known = edits.times(target, what)
    return {edited: time for edited, time in edits.times(source, what).items() if time > known.get(edited, -1)}


def _carry_mark(source: Database, target: Database, reading: int, time: float) -> bool:
    """The reading may have been answered or corrected since, and the mark then follows as it does on the table."""
    roll = reviews.current_id(target, reading)
    query = "SELECT event, faces, ruled_by FROM rolls WHERE id = ?"
    here, there = target.execute(query, (roll,)).fetchone(), source.execute(query, (reading,)).fetchone()
    if not (here and there and copies.share_entry(source, target, reading)):
        return False
    if here["ruled_by"] < there["ruled_by"] or time < edits.time_of(target, Edit.MARK, roll):
        return False
    before, mark = reviews.read(target, roll), reviews.read(source, reading)
    reviews.write(target, roll, replace(mark, note="") if _erased_since(target, here["event"], time) else mark, time)
    if sorted(here["faces"]) != sorted(there["faces"]):
        reviews.follow_correction(target, roll, here["faces"])
        derived_tables.refresh(target, roll, roll)
    return reviews.read(target, roll) != before


def _carry_events(source: Database, target: Database) -> None:
    ours = {(event.id, event.first_entry) for event in events.newest_first(target)}
    names, zones, details = (_later(source, target, what) for what in (Edit.NAME, Edit.ZONE, Edit.DETAILS))
    for event in events.newest_first(source):
        if (event.id, event.first_entry) not in ours or not copies.share_entries(source, event, target, event):
            continue
        if event.id in names and events.name_is_free(target, event.id, event.name):
            events.rename(target, event.id, event.name)
            edits.record(target, Edit.NAME, event.id, names[event.id])
        if event.id in zones and event.utc_offset is not None:
            timestamps.set_zone(target, event.id, event.utc_offset)
            edits.record(target, Edit.ZONE, event.id, zones[event.id])
        if event.id in details:
            typed = event_details.read(source, event.id)
            if _erased_since(target, event.id, details[event.id]):
                typed = replace(typed, helpers="", notes="")
            event_details.write(target, event.id, typed)
            edits.record(target, Edit.DETAILS, event.id, details[event.id])


def _erased_since(database: Database, event: int, time: float) -> bool:
    return edits.time_of(database, Edit.ERASURE, event) > time
