"""Events: a fair or a lesson, as one stretch of the log."""

import unicodedata
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NAME_CHARACTERS
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import LAST_ID, Database, next_entry, scalar

LIST = """
SELECT id, name, first_entry,
    coalesce(lead(first_entry) OVER (ORDER BY id) - 1, :last_id),
    coalesce((
        SELECT count FROM tallies WHERE event = events.id AND day = '' AND measure = 'status' AND value = 'stands'
    ), 0),
    (SELECT day FROM rolls WHERE event = events.id ORDER BY id LIMIT 1),
    (SELECT day FROM rolls WHERE event = events.id ORDER BY id DESC LIMIT 1)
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

    @property
    def title(self) -> str:
        return event_title(self.id, self.name)


def event_title(event: int, name: str | None) -> str:
    return name or f"Event {event}"


def newest_first(database: Database) -> list[Event]:
    return [Event(*row) for row in database.execute(LIST, {"last_id": LAST_ID}).fetchall()]


def find(database: Database, event: int) -> Event:
    for candidate in newest_first(database):
        if candidate.id == event:
            return candidate
    raise BadInputError(f"The log has no event {event}. Choose one from the list of events.")


def rename(database: Database, event: int, name: str) -> None:
    database.execute("UPDATE events SET name = ? WHERE id = ?", (_clean(name), find(database, event).id))


def start(database: Database, name: str, today: str) -> int:
    """Staff often name a fair after its first rolls, so today's come along unless the last event began today too."""
    current = newest_first(database)[0]
    first = next_entry(database)
    if current.first_day is None or current.name == _clean(name):  # Nothing to close, or a second tap.
        rename(database, current.id, name)
        return current.id
    if current.last_day == today != current.first_day:
        earlier = "SELECT id FROM rolls WHERE day != ? ORDER BY id DESC LIMIT 1"
        first = scalar(database, earlier, today) + 1
    event = scalar(database, "INSERT INTO events (first_entry, name) VALUES (?, ?) RETURNING id", first, _clean(name))
    derived_tables.refresh(database, first)
    return int(event)


def days(database: Database, event: int | None, limit: int) -> list[str]:
    """The latest days with rolls, newest first."""
    query = """
        SELECT DISTINCT day FROM tallies WHERE event = ? AND day > '' AND measure = 'status' AND count > 0
        ORDER BY day DESC LIMIT ?
    """
    return [day for (day,) in database.execute(query, (event or derived_tables.EVERY_EVENT, limit)).fetchall()]


def _clean(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInputError(f"An event's name has 1 to {MAX_NAME_CHARACTERS} printable characters. Type another.")
    return name
