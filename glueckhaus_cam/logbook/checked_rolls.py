"""The rolls whose faces a person has checked against the dice or their picture. Only these may teach the reader."""

from dataclasses import dataclass

from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.entries import from_digits
from glueckhaus_cam.logbook.rolls import Faces

RECENT_ENTRIES = 10_000  # Several days of play. The log may be far longer, and this is asked every few seconds.

# A mark holds even for an undone roll. An answer says nothing of a die that was cocked or still moving, and accepting
# an ignored throw, which has no doubt, checks no faces.
CHECKED = """
SELECT id, iif(verdict = 'misread', true_faces, faces) AS checked, picture FROM rolls NOT INDEXED
WHERE id > ? AND picture IS NOT NULL AND checked IS NOT NULL AND (
    verdict = 'misread'
    OR status = 'stands' AND iif(doubt IS NULL, corrected, doubt NOT IN ('cocked', 'restless'))
)
"""


@dataclass(frozen=True)
class CheckedRolls:
    """Every checked roll with an id in `among`, oldest first."""

    among: range
    faces: dict[int, Faces]
    pictures: dict[int, int]


def recent(database: Database) -> CheckedRolls:
    newest = scalar(database, "SELECT max(id) FROM entries") or 0
    before = max(0, newest - RECENT_ENTRIES)
    rows = database.execute(CHECKED, (before,)).fetchall()
    faces = {roll: tuple(sorted(from_digits(checked))) for roll, checked, _ in rows}
    return CheckedRolls(range(before + 1, newest + 1), faces, {roll: picture for roll, _, picture in rows})
