"""Events: a fair or a lesson, as one stretch of the log. All but the newest are closed."""

import itertools
import unicodedata
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NAME_CHARACTERS
from glueckhaus_cam.logbook import derived_tables, games, incidents, players, timestamps
from glueckhaus_cam.logbook.database import LAST_ID, Database, next_id, scalar
from glueckhaus_cam.logbook.timestamps import Clock

LIST = """
SELECT id, name, first_entry,
    coalesce(lead(first_entry) OVER (ORDER BY id) - 1, :last_id),
    coalesce((
        SELECT count FROM tallies WHERE event = events.id AND day = '' AND measure = 'status' AND value = 'stands'
    ), 0),
    (SELECT day FROM rolls WHERE event = events.id ORDER BY id LIMIT 1),
    (SELECT day FROM rolls WHERE event = events.id ORDER BY id DESC LIMIT 1),
    coalesce(
        (SELECT utc_offset FROM event_details WHERE event = events.id),
        (SELECT utc_offset FROM rolls WHERE event = events.id ORDER BY id LIMIT 1)
    )
FROM events ORDER BY id DESC
"""


@dataclass(frozen=True)
class Event:
    """A fair or a lesson: every entry from its first until the next event begins."""

    id: int
    name: str  # Empty until staff give one.
    first_entry: int
    last_entry: int
    rolls: int
    first_day: str | None
    last_day: str | None
    utc_offset: int | None  # Minutes east of Greenwich.

    @property
    def title(self) -> str:
        return event_title(self.id, self.name)

    def began_on_another_day(self, today: str) -> bool:
        return self.first_day not in (None, today)


def event_title(event: int, name: str | None) -> str:
    return name or f"Event {event}"


def newest_first(database: Database) -> list[Event]:
    return [Event(*row) for row in database.execute(LIST, {"last_id": LAST_ID}).fetchall()]


def find(database: Database, event: int) -> Event:
    for candidate in newest_first(database):
        if candidate.id == event:
            return candidate
    raise BadInputError(f"The log has no event {event}. Choose one from the list of events.")


def name_is_free(database: Database, event: int, name: str) -> bool:
    return all(other.id == event or other.title.casefold() != name.casefold() for other in newest_first(database))


def rename(database: Database, event: int, name: str) -> None:
    if not name_is_free(database, event, name := _clean(name)):
        raise BadInputError(f"Another event is called {name}. Add the place or the date, so that the two differ.")
    database.execute("UPDATE events SET name = ? WHERE id = ?", (name, find(database, event).id))


def start(database: Database, name: str, clock: Clock) -> int:
    """Staff often name a fair after its first rolls, so today's come along unless the last event began today too."""
    today = timestamps.today(database, clock)
    current, *earlier = newest_first(database)
    if current.first_day is None:  # Nothing to close.
        rename(database, current.id, _free_name(name, earlier))
        return current.id
    first = _first_of_today(database, today) if current.last_day == today != current.first_day else next_id(database)
    insert = "INSERT INTO events (first_entry, name) VALUES (?, ?) RETURNING id"
    event = int(scalar(database, insert, first, _free_name(name, [current, *earlier])))
    closed, boot = range(current.first_entry, first), timestamps.boot_id(database, clock)
    incidents.continue_in_new_event(database, closed, boot, clock.uptime(), clock.wall())
    derived_tables.refresh(database, first)
    for (ended,) in database.execute(
        "SELECT target FROM entries WHERE id >= ? AND target < ?", (first, first)
    ).fetchall():
        derived_tables.refresh(database, ended, ended)
    _move_names(database, current, event, first)
    return event


def remove(database: Database, event: int) -> None:
    """Take back the beginning of the newest event. Its rolls return to the one before, which is open again."""
    current, *earlier = newest_first(database)
    if event != current.id or not earlier:
        raise BadInputError("Only the newest event can be removed, and only if there is one before it.")
    database.execute("UPDATE OR IGNORE names SET event = ? WHERE event = ?", (earlier[0].id, event))
    database.execute("DELETE FROM names WHERE event = ?", (event,))
    database.execute("DELETE FROM event_details WHERE event = ?", (event,))
    database.execute("DELETE FROM edits WHERE what != 'mark' AND target = ?", (event,))
    database.execute("DELETE FROM events WHERE id = ?", (event,))
    derived_tables.refresh(database, current.first_entry)


def days(database: Database, event: int | None, limit: int) -> list[str]:
    """The latest days with rolls, newest first."""
    query = """
        SELECT DISTINCT day FROM tallies WHERE event = ? AND day > '' AND measure = 'status' AND count > 0
        ORDER BY day DESC LIMIT ?
    """
    return [day for (day,) in database.execute(query, (event or derived_tables.EVERY_EVENT, limit)).fetchall()]


def _move_names(database: Database, closed: Event, event: int, first: int) -> None:
    """The new event gets the names of the entries that it took along, and of a game that waits for its first roll."""
    moved = {*games.players_in(database, event), *games.players_seated(database, first, LAST_ID)}
    players.carry_into(database, event, {*moved, *games.players_waiting(database, event)})
    left = {*games.players_in(database, closed.id), *games.players_seated(database, closed.first_entry, first - 1)}
    database.executemany("DELETE FROM names WHERE event = ? AND player = ?", [(closed.id, one) for one in moved - left])


def _first_of_today(database: Database, today: str) -> int:
    """The first of today's entries that can begin an event without parting a roll from its correction or undo."""
    first = int(scalar(database, "SELECT id FROM dated_entries WHERE day != ? ORDER BY id DESC LIMIT 1", today)) + 1
    reaching_back = """
        SELECT max(id) FROM entries NOT INDEXED WHERE id >= ? AND target < ? AND kind IN ('roll', 'undo', 'correction')
    """
    while last := scalar(database, reaching_back, first, first):
        first = last + 1
    return first


def _free_name(name: str, others: list[Event]) -> str:
    """Exports know an event by its name, so a second "Fair" becomes "Fair (2)"."""
    name, taken = _clean(name), {other.title.casefold() for other in others}
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    names = (name[: MAX_NAME_CHARACTERS - len(ending)] + ending for ending in endings)
    return next(free for free in names if free.casefold() not in taken)


def _clean(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInputError(f"An event's name has 1 to {MAX_NAME_CHARACTERS} printable characters. Type another.")
    return name
