"""Events: a fair or a lesson, as one stretch of the log. All but the newest are closed."""

import itertools
import unicodedata
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NAME_CHARACTERS
from glueckhaus_cam.logbook import derived_tables, games, players
from glueckhaus_cam.logbook.database import LAST_ID, Database, next_id, scalar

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


def rename(database: Database, event: int, name: str) -> None:
    database.execute("UPDATE events SET name = ? WHERE id = ?", (_clean(name), find(database, event).id))


def start(database: Database, name: str, today: str) -> int:
    """Staff often name a fair after its first rolls, so today's come along unless the last event began today too."""
    current, *earlier = newest_first(database)
    if current.first_day is None:  # Nothing to close.
        rename(database, current.id, _free_name(name, earlier))
        return current.id
    first = _first_of_today(database, today) if current.last_day == today != current.first_day else next_id(database)
    insert = "INSERT INTO events (first_entry, name) VALUES (?, ?) RETURNING id"
    event = int(scalar(database, insert, first, _free_name(name, [current, *earlier])))
    derived_tables.refresh(database, first)
    moved = {*games.players_in(database, event), *games.players_waiting(database, event)}
    players.carry_into(database, event, moved)
    only_here = moved - set(games.players_in(database, current.id))
    database.executemany("DELETE FROM names WHERE event = ? AND player = ?", [(current.id, one) for one in only_here])
    return event


def remove(database: Database, event: int) -> None:
    """Take back the beginning of the newest event. Its rolls return to the one before, which is open again."""
    current, *earlier = newest_first(database)
    if event != current.id or not earlier:
        raise BadInputError("Only the newest event can be removed, and only if there is one before it.")
    database.execute("UPDATE OR IGNORE names SET event = ? WHERE event = ?", (earlier[0].id, event))
    database.execute("DELETE FROM names WHERE event = ?", (event,))
    database.execute("DELETE FROM events WHERE id = ?", (event,))
    derived_tables.refresh(database, current.first_entry)


def erase_names(database: Database, event: Event) -> None:
    """Spoken words and notes go too, since they may hold names. The rolls stay."""
    span = (event.first_entry, event.last_entry)
    database.execute("UPDATE names SET name = '' WHERE event = ?", (event.id,))
    said = "SELECT id FROM entries WHERE iif(kind = 'correction', target, id) BETWEEN ? AND ? AND id >= ?"
    database.execute(f"DELETE FROM words WHERE entry IN ({said})", (*span, event.first_entry))
    database.execute("UPDATE reviews SET note = '' WHERE roll BETWEEN ? AND ?", span)


def days(database: Database, event: int | None, limit: int) -> list[str]:
    """The latest days with rolls, newest first."""
    query = """
        SELECT DISTINCT day FROM tallies WHERE event = ? AND day > '' AND measure = 'status' AND count > 0
        ORDER BY day DESC LIMIT ?
    """
    return [day for (day,) in database.execute(query, (event or derived_tables.EVERY_EVENT, limit)).fetchall()]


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
    name, taken = _clean(name), {other.name for other in others}
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    names = (name[: MAX_NAME_CHARACTERS - len(ending)] + ending for ending in endings)
    return next(free for free in names if free not in taken)


def _clean(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInputError(f"An event's name has 1 to {MAX_NAME_CHARACTERS} printable characters. Type another.")
    return name
