"""Staff's marks on readings. A mark changes the statistics, never the game."""

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NOTE_CHARACTERS
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.entries import to_digits

VERDICTS = ("right", "misread")


def mark(database: Database, roll: int, verdict: str | None, true_faces: tuple[int, ...], note: str) -> None:
    """Mark a reading as right or misread; no verdict takes the mark away."""
    if verdict is not None and verdict not in VERDICTS:
        raise BadInputError("A reading is either right or misread. Choose one.")
    if true_faces and not (len(true_faces) == 2 and all(1 <= face <= 6 for face in true_faces)):
        raise BadInputError("The true faces are two numbers from 1 to 6. Choose both.")
    if len(note) > MAX_NOTE_CHARACTERS:
        raise BadInputError(f"A note has at most {MAX_NOTE_CHARACTERS} characters. Shorten it.")
    roll = current_id(database, roll)
    if scalar(database, "SELECT 1 FROM rolls WHERE id = ?", roll) is None:
        raise BadInputError(f"The log has no roll {roll}. Reload the page.")
    database.execute("DELETE FROM reviews WHERE roll = ?", (roll,))
    if verdict is not None:
        faces = to_digits(true_faces) if verdict == "misread" and true_faces else None
        database.execute("INSERT INTO reviews VALUES (?, ?, ?, ?)", (roll, verdict, faces, note.strip()))
    derived_tables.refresh(database, roll, roll)


def current_id(database: Database, reading: int) -> int:
    """An unsure or ignored reading lives on in the roll that answers it."""
    return int(scalar(database, "SELECT id FROM entries WHERE target = ? AND kind = 'roll'", reading) or reading)


def follow_answer(database: Database, reading: int, roll: int, faces: str) -> None:
    """The mark and the note move to the roll. Faces that a person typed overrule the mark, as a correction does."""
    read = scalar(database, "SELECT faces FROM entries WHERE id = ?", reading)
    database.execute("UPDATE OR REPLACE reviews SET roll = ? WHERE roll = ?", (roll, reading))
    if sorted(read or "") != sorted(faces):
        _overrule(database, roll, faces)


def follow_correction(database: Database, roll: int, faces: str) -> None:
    """The newer word on the faces holds: the mark takes those of the correction, and keeps its note."""
    read = scalar(database, "SELECT first_faces FROM rolls WHERE id = ?", roll)
    _overrule(database, roll, None if sorted(read or "") == sorted(faces) else faces)


def _overrule(database: Database, roll: int, true_faces: str | None) -> None:
    verdict = "misread" if true_faces else "right"
    database.execute("UPDATE reviews SET verdict = ?, faces = ? WHERE roll = ?", (verdict, true_faces, roll))
