"""The figures of an event or a day, from the running tallies. Undone and ignored rolls are left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from glueckhaus_cam.logbook.database import Database
from glueckhaus_cam.logbook.derived_tables import EVERY_DAY, EVERY_EVENT
from glueckhaus_cam.logbook.entries import from_digits


@dataclass(frozen=True)
class Statistics:
    rolls: int
    games: int  # With a roster, counted on the day of their first roll.
    sittings: int  # Of walk-up play.
    kings: int
    pigs: int
    undone: int
    ignored: int
    undated: int  # Rolls whose time is uncertain.
    sources: Counter[str]
    corrected: Counter[str]  # By source.
    doubts: Counter[str]  # Why the reader asked.
    verdicts: Counter[str]
    hours: Counter[int]
    delays: Counter[float]
    faces: dict[int, int]
    totals: dict[int, int]

    @property
    def asked(self) -> int:
        return self.doubts.total()

    @property
    def readings(self) -> int:
        """The times that the reader either called a roll that stands, or asked."""
        return self.sources["camera"] + self.asked

    def delay(self, share: float) -> float | None:
        """The seconds within which that share of the camera's rolls was decided."""
        counted, wanted = 0, share * self.delays.total()
        for seconds, count in sorted(self.delays.items()):
            counted += count
            if counted >= wanted:
                return seconds
        return None


def gather(database: Database, event: int | None, day: str | None) -> Statistics:
    tallies: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    query = "SELECT measure, value, count FROM tallies WHERE event = ? AND day = ? AND count > 0"
    for measure, value, count in database.execute(query, (event or EVERY_EVENT, day or EVERY_DAY)).fetchall():
        tallies[measure][value] = count
    faces, totals = _count_dice(tallies["faces"])
    return Statistics(
        rolls=tallies["status"]["stands"],
        games=tallies["opens"]["game"],
        sittings=tallies["opens"]["sitting"],
        kings=totals[12],
        pigs=totals[2],
        undone=tallies["status"]["undone"],
        ignored=tallies["status"]["ignored"],
        undated=tallies["dated"][0],
        sources=tallies["source"],
        corrected=tallies["corrected"],
        doubts=tallies["doubt"],
        verdicts=tallies["verdict"],
        hours=tallies["hour"],
        delays=tallies["delay"],
        faces=faces,
        totals=totals,
    )


def _count_dice(throws: Counter[str]) -> tuple[dict[int, int], dict[int, int]]:
    faces, totals = dict.fromkeys(range(1, 7), 0), dict.fromkeys(range(2, 13), 0)
    for digits, count in throws.items():
        if len(throw := from_digits(digits)) == 2:
            totals[sum(throw)] += count
            for face in throw:
                faces[face] += count
    return faces, totals
