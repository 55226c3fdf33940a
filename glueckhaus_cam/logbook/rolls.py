"""Finding rolls. Every query walks an index, so a page costs the same however long the log is."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from glueckhaus_cam.logbook.database import LAST_ID, Database, scalar
from glueckhaus_cam.logbook.entries import from_digits, local_time
from glueckhaus_cam.logbook.events import event_title
from glueckhaus_cam.logbook.players import selected_name, shown_name
from glueckhaus_cam.logbook.reviews import Mark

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

SELECT = """
SELECT rolls.*, names.name AS player_name, events.name AS event_name, words.say, reviews.note,
    (SELECT detail FROM entries WHERE kind = 'start' AND game = rolls.game) AS rules,
    iif(corrected, (
        SELECT group_concat(faces) FROM entries WHERE id = rolls.id OR target = rolls.id AND kind = 'correction'
    ), NULL) AS announced
FROM rolls {index}
LEFT JOIN names ON names.player = rolls.player AND names.event = rolls.event
LEFT JOIN events ON events.id = rolls.event
LEFT JOIN words ON words.entry = rolls.ruled_by
LEFT JOIN reviews ON reviews.roll = rolls.id
"""

SURENESS = "(doubt IS NULL) + coalesce(confidence, 0)"  # As the index `rolls_to_review` spells it.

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
    opens_sitting: bool

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def counted_faces(self) -> Faces:
        """What the statistics count: the true faces of a misread, and none if they are unknown."""
        if self.status != "stands":
            return ()
        return self.true_faces if self.verdict == "misread" else self.faces

    @property
    def mark(self) -> Mark:
        return Mark(self.verdict, self.true_faces, self.note)

    @property
    def first_faces(self) -> Faces:
        return self.earlier_faces[0] if self.earlier_faces else self.faces


def find(
    database: Database, selection: Selection, limit: int, after: int = 0, before: int = LAST_ID, *, newest: bool = False
) -> list[LoggedRoll]:
    """The oldest, or the newest, of the selected rolls that lie between two ids."""
    wanted = {"event": selection.event, "day": selection.day, "game": selection.game}
    given = {column: value for column, value in wanted.items() if value is not None}
    conditions = [SHOWS[selection.show][0], *(f"rolls.{column} = ?" for column in given)]
    values = list(given.values())
    if selection.player is not None:
        name, namesakes = _namesakes(database, selection.player, selection.event)
        conditions.append(f"rolls.player IN ({', '.join(map(str, namesakes))}) AND coalesce(names.name, '') = ?")
        values.append(name)
    query = (
        f"{SELECT.format(index=_index(selection))} WHERE {' AND '.join(conditions)} AND rolls.id > ? AND rolls.id < ? "
        f"ORDER BY rolls.id {'DESC' if newest else 'ASC'} LIMIT ?"
    )
    return [_roll(row) for row in database.execute(query, (*values, after, before, limit)).fetchall()]


def least_sure(database: Database, event: int, oldest_picture: int, after: int | None) -> LoggedRoll | None:
    """The next of an event's unmarked rolls that stand: those that the table asked about, then the least sure."""
    sureness = scalar(database, f"SELECT {SURENESS} FROM rolls WHERE id = ?", after)
    query = f"""
        {SELECT.format(index="INDEXED BY rolls_to_review")}
        WHERE rolls.verdict IS NULL AND picture IS NOT NULL AND coalesce(doubt, confidence) IS NOT NULL
        AND status = 'stands' AND rolls.event = ? AND picture >= ?
        AND ({SURENESS}, rolls.id) > (?, ?) ORDER BY {SURENESS}, rolls.id LIMIT 1
    """
    place = (-1, 0) if sureness is None else (sureness, after)
    row = database.execute(query, (event, oldest_picture, *place)).fetchone()
    return _roll(row) if row else None


def _namesakes(database: Database, player: int, event: int | None) -> tuple[str, list[int]]:
    """A team that comes to two events has an id in each, so a player is selected by name."""
    name = selected_name(database, player, event)
    rows = database.execute("SELECT DISTINCT player FROM names WHERE name = ?", (name,)).fetchall() if name else []
    return name, [namesake for (namesake,) in rows] or [player]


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
        time=local_time(row),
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
        opens_sitting=row["status"] == "stands" and row["player"] is None and bool(row["opens"]),
    )


def _earlier_faces(row: sqlite3.Row) -> tuple[Faces, ...]:
    if not row["announced"]:
        return ()
    history = row["announced"].split(",")
    if sorted(history[0]) != sorted(row["first_faces"]):  # The reader's guess was fixed before it was announced.
        history.insert(0, row["first_faces"])
    return tuple(from_digits(faces) for faces in history[:-1])
