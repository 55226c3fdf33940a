"""Staff's marks on readings. A mark changes the statistics, never the game."""

import zlib
from dataclasses import dataclass

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NOTE_CHARACTERS
from glueckhaus_cam.logbook import derived_tables, edits
from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.edits import Edit
from glueckhaus_cam.logbook.entries import from_digits, to_digits

VERDICTS = ("right", "misread")


class MarkedMeanwhileError(BadInputError):
    """Someone else has changed a roll's mark since the sender looked at it."""


@dataclass(frozen=True)
class Mark:
    """A verdict, a note, or both. With neither, the roll is not marked."""

    verdict: str | None = None
    true_faces: tuple[int, ...] = ()
    note: str = ""

    @property
    def digest(self) -> str:
        """A form sends this back, to say which mark it showed."""
        return str(zlib.crc32(ascii(self).encode()))


def mark(database: Database, roll: int, wanted: Mark, time: float, seen: str | None) -> None:
    if wanted.verdict is not None and wanted.verdict not in VERDICTS:
        raise BadInputError("A reading is either right or misread. Choose one.")
    if wanted.true_faces and not (len(wanted.true_faces) == 2 and all(1 <= face <= 6 for face in wanted.true_faces)):
        raise BadInputError("The true faces are two numbers from 1 to 6. Choose both.")
    if len(wanted.note) > MAX_NOTE_CHARACTERS:
        raise BadInputError(f"A note has at most {MAX_NOTE_CHARACTERS} characters. Shorten it.")
    roll = current_id(database, roll)
    if scalar(database, "SELECT 1 FROM rolls WHERE id = ?", roll) is None:
        raise BadInputError(f"The log has no roll {roll}. Reload the page.")
    wanted = Mark(wanted.verdict, wanted.true_faces if wanted.verdict == "misread" else (), wanted.note.strip())
    stored = read(database, roll)
    if stored != wanted and seen not in (None, stored.digest):
        raise MarkedMeanwhileError("Someone else has just marked this roll, so yours was not saved. Theirs is shown.")
    write(database, roll, wanted, time)


def read(database: Database, roll: int) -> Mark:
    row = database.execute("SELECT verdict, faces, note FROM reviews WHERE roll = ?", (roll,)).fetchone()
    return Mark(row["verdict"], from_digits(row["faces"]), row["note"]) if row else Mark()


def write(database: Database, roll: int, mark: Mark, time: float) -> None:
    faces = to_digits(mark.true_faces) or None
    database.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", (roll, mark.verdict, faces, mark.note))
    edits.record(database, Edit.MARK, roll, time)
    derived_tables.refresh(database, roll, roll)


def current_id(database: Database, reading: int) -> int:
    """An unsure or ignored reading lives on in the roll that answers it."""
    return int(scalar(database, "SELECT id FROM entries WHERE target = ? AND kind = 'roll'", reading) or reading)


def follow_answer(database: Database, reading: int, roll: int, faces: str) -> None:
    """The mark and the note move to the roll. Faces that a person typed overrule the mark, as a correction does."""
    read = scalar(database, "SELECT faces FROM entries WHERE id = ?", reading)
    database.execute("UPDATE OR REPLACE reviews SET roll = ? WHERE roll = ?", (roll, reading))
    database.execute("UPDATE OR REPLACE edits SET target = ? WHERE what = 'mark' AND target = ?", (roll, reading))
    if sorted(read or "") != sorted(faces):
        _overrule(database, roll, faces)


def follow_correction(database: Database, roll: int, faces: str) -> None:
    """The newer word on the faces holds: the mark takes those of the correction, and keeps its note."""
    read = scalar(database, "SELECT first_faces FROM rolls WHERE id = ?", roll)
    _overrule(database, roll, None if sorted(read or "") == sorted(faces) else faces)


def _overrule(database: Database, roll: int, true_faces: str | None) -> None:
    update = "UPDATE reviews SET verdict = ?, faces = ? WHERE roll = ? AND verdict IS NOT NULL"
    database.execute(update, ("misread" if true_faces else "right", true_faces, roll))
