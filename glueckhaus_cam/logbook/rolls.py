"""Finding rolls. Every query walks an index, so a page costs the same however long the log is."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_NOTE_CHARACTERS
from glueckhaus_cam.logbook import derived_tables
from glueckhaus_cam.logbook.database import LAST_ID, Database, scalar
from glueckhaus_cam.logbook.entries import from_digits, to_digits
from glueckhaus_cam.logbook.events import event_title
from glueckhaus_cam.logbook.players import shown_name

# What a selection can show: its condition, and the index that holds just those rolls.
SHOWS = {
    "standing": ("status = 'stands'", None),
    "played": ("status != 'unsure'", None),
    "everything": ("1", None),
    "unsure": ("doubt IS NOT NULL", "unsure_rolls"),
    "corrected": ("corrected", "corrected_rolls"),
    "undone": ("status = 'undone'", "undone_rolls"),
    "ignored": ("status = 'ignored'", "ignored_rolls"),
    "misread": ("rolls.verdict = 'misread'", "misread_rolls"),
}
VERDICTS = ("right", "misread")

SELECT = """
SELECT rolls.*, players.name AS player_name, events.name AS event_name, words.say, reviews.note,
    (SELECT detail FROM entries WHERE kind = 'start' AND game = rolls.game) AS rules,
    iif(corrected, (
        SELECT group_concat(faces) FROM entries WHERE id = rolls.id OR target = rolls.id AND kind = 'correction'
    ), NULL) AS announced
FROM rolls {index}
LEFT JOIN players ON players.id = rolls.player
LEFT JOIN events ON events.id = rolls.event
LEFT JOIN words ON words.entry = rolls.ruled_by
LEFT JOIN reviews ON reviews.roll = rolls.id
"""

Faces = tuple[int, ...]


@dataclass(frozen=True)
class Selection:
    event: int | None = None
    day: str | None = None
    game: int | None = None
    player: int | None = None
    show: str = "standing"


@dataclass(frozen=True)
class LoggedRoll:
    """A roll as it stands now. An ignored throw or an unsure reading has the same shape, without a ruling."""

    id: int
    status: str  # "stands", "undone", "ignored" or "unsure".
    time: datetime
    time_certain: bool
    event_id: int
    event: str
    game: int
    rules: str | None
    player_id: int | None
    player: str | None
    faces: Faces
    earlier_faces: tuple[Faces, ...]  # As read, and as corrected before, oldest first.
    action: str | None
    coins: int | None
    say: str | None
    source: str
    confidence: float | None
    delay: float | None
    doubt: str | None  # Why the reader asked.
    picture: int | None
    verdict: str | None
    true_faces: Faces
    note: str

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def first_faces(self) -> Faces:
        return self.earlier_faces[0] if self.earlier_faces else self.faces


def find(
    database: Database, selection: Selection, limit: int, after: int = 0, before: int = LAST_ID, *, newest: bool = False
) -> list[LoggedRoll]:
    """The oldest, or the newest, of the selected rolls that lie between two ids."""
    wanted = {"event": selection.event, "day": selection.day, "game": selection.game, "player": selection.player}
    given = {column: value for column, value in wanted.items() if value is not None}
    conditions = [SHOWS[selection.show][0], *(f"rolls.{column} = ?" for column in given)]
    query = (
        f"{SELECT.format(index=_index(selection))} WHERE {' AND '.join(conditions)} AND rolls.id > ? AND rolls.id < ? "
        f"ORDER BY rolls.id {'DESC' if newest else 'ASC'} LIMIT ?"
    )
    return [_roll(row) for row in database.execute(query, (*given.values(), after, before, limit)).fetchall()]


def least_sure(database: Database, event: int, oldest_picture: int, after: int | None) -> LoggedRoll | None:
    """The first of an event's readings that nobody has reviewed, or the one that follows `after` in that queue."""
    confidence = scalar(database, "SELECT confidence FROM rolls WHERE id = ?", after)
    query = f"""
        {SELECT.format(index="INDEXED BY rolls_to_review")}
        WHERE rolls.verdict IS NULL AND picture IS NOT NULL AND confidence IS NOT NULL AND length(first_faces) = 2
        AND event = ? AND picture >= ? AND (confidence, rolls.id) > (?, ?) ORDER BY confidence, rolls.id LIMIT 1
    """
    place = (-1, 0) if confidence is None else (confidence, after)
    row = database.execute(query, (event, oldest_picture, *place)).fetchone()
    return _roll(row) if row else None


def review(database: Database, roll: int, verdict: str | None, true_faces: Faces, note: str) -> None:
    """Mark a reading as right or misread; no verdict takes the mark away. The game is not changed."""
    if verdict is not None and verdict not in VERDICTS:
        raise BadInputError("A reading is either right or misread. Choose one.")
    if true_faces and not (len(true_faces) == 2 and all(1 <= face <= 6 for face in true_faces)):
        raise BadInputError("The true faces are two numbers from 1 to 6. Choose both, or neither.")
    if len(note) > MAX_NOTE_CHARACTERS:
        raise BadInputError(f"A note has at most {MAX_NOTE_CHARACTERS} characters. Shorten it.")
    if scalar(database, "SELECT 1 FROM rolls WHERE id = ?", roll) is None:
        raise BadInputError(f"The log has no roll {roll}. Reload the page.")
    database.execute("DELETE FROM reviews WHERE roll = ?", (roll,))
    if verdict is not None:
        faces = to_digits(true_faces) if verdict == "misread" and true_faces else None
        database.execute("INSERT INTO reviews VALUES (?, ?, ?, ?)", (roll, verdict, faces, note.strip()))
    derived_tables.refresh(database, roll, roll)


def _index(selection: Selection) -> str:
    """The index that narrows this selection most. SQLite has no statistics to choose it by."""
    candidates = (
        selection.day is not None and selection.game is None and "rolls_by_day",
        SHOWS[selection.show][1],
        selection.game is not None and "rolls_by_game",
        selection.player is not None and "rolls_by_player",
        selection.event is not None and "rolls_by_event",
    )
    return next((f"INDEXED BY {name}" for name in candidates if name), "NOT INDEXED")


def _roll(row: sqlite3.Row) -> LoggedRoll:
    return LoggedRoll(
        id=row["id"],
        status=row["status"],
        time=datetime.fromtimestamp(int(row["time"]), timezone(timedelta(minutes=row["utc_offset"]))),
        time_certain=bool(row["dated"]),
        event_id=row["event"],
        event=event_title(row["event"], row["event_name"]),
        game=row["game"],
        rules=row["rules"],
        player_id=row["player"],
        player=None if row["player"] is None else shown_name(row["player"], row["player_name"]),
        faces=from_digits(row["faces"]),
        earlier_faces=_earlier_faces(row),
        action=row["action"],
        coins=row["coins"],
        say=row["say"],
        source=row["source"],
        confidence=row["confidence"],
        delay=row["delay"],
        doubt=row["doubt"],
        picture=row["picture"],
        verdict=row["verdict"],
        true_faces=from_digits(row["true_faces"]),
        note=row["note"] or "",
    )


def _earlier_faces(row: sqlite3.Row) -> tuple[Faces, ...]:
    if not row["announced"]:
        return ()
    history = row["announced"].split(",")
    if sorted(history[0]) != sorted(row["first_faces"]):  # The reader's guess was fixed before it was announced.
        history.insert(0, row["first_faces"])
    return tuple(from_digits(faces) for faces in history[:-1])
