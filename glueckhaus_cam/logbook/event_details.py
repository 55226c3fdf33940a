"""What only staff know of an event, typed for its report."""

from dataclasses import asdict, dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_DETAIL_CHARACTERS, MAX_REPORT_NOTES_CHARACTERS
from glueckhaus_cam.logbook.database import Database


@dataclass(frozen=True)
class EventDetails:
    """Each is free text, such as "about 200", and empty until it is typed."""

    place: str = ""
    hours: str = ""
    visitors: str = ""
    helpers: str = ""
    notes: str = ""


def read(database: Database, event: int) -> EventDetails:
    query = "SELECT place, hours, visitors, helpers, notes FROM event_details WHERE event = ?"
    return EventDetails(*database.execute(query, (event,)).fetchone() or ())


def write(database: Database, event: int, details: EventDetails) -> None:
    database.execute("INSERT OR IGNORE INTO event_details (event) VALUES (?)", (event,))
    for field, text in asdict(details).items():
        limit = MAX_REPORT_NOTES_CHARACTERS if field == "notes" else MAX_DETAIL_CHARACTERS
        if len(text) > limit:
            raise BadInputError(f"{field.capitalize()} can have at most {limit:,} characters. Shorten it.")
        database.execute(f"UPDATE event_details SET {field} = ? WHERE event = ?", (text, event))
