"""The figures of an event or a day, from the running tallies. Only rolls that stand are counted."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from glueckhaus_cam.logbook.database import Database, scalar
from glueckhaus_cam.logbook.derived_tables import EVERY_DAY, EVERY_EVENT, MEASURES, SLOT_SECONDS
from glueckhaus_cam.logbook.entries import from_digits

LONG_MEASURES = ("game", "slot")  # Their rows grow with the log, and are only counted.
SHORT_MEASURES = ", ".join(f"'{measure}'" for measure in (*MEASURES, "incident") if measure not in LONG_MEASURES)


@dataclass(frozen=True)
class Statistics:
    rolls: int
    games: int  # With a roster.
    sittings: int  # Of walk-up play.
    kings: int
    pigs: int
    undone: int
    ignored: int
    unanswered: int  # Questions of the reader that led to no roll.
    undated: int  # Rolls whose time is uncertain.
    sources: Counter[str]
    corrected: Counter[str]  # By source.
    doubts: Counter[str]  # Why the reader asked.
    verdicts: Counter[str]
    hours: Counter[int]
    incidents: Counter[str]
    delays: Counter[float]
    faces: dict[int, int]
    totals: dict[int, int]

    @property
    def asked(self) -> int:
        """Rolls that stand after a question."""
        return self.doubts.total()

    @property
    def stops(self) -> int:
        return sum(count for kind, count in self.incidents.items() if not kind.endswith("slip"))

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
    scope, key = "FROM tallies WHERE event = ? AND day = ? AND count > 0", (event or EVERY_EVENT, day or EVERY_DAY)
    query = f"SELECT measure, value, count {scope} AND measure IN ({SHORT_MEASURES})"
    for measure, value, count in database.execute(query, key).fetchall():
        tallies[measure][value] = count
    faces, totals = _count_dice(tallies["faces"])
    return Statistics(
        rolls=tallies["status"]["stands"],
        games=scalar(database, f"SELECT count(*) {scope} AND measure = 'game'", *key),
        sittings=tallies["sittings"].total(),
        kings=totals[12],
        pigs=totals[2],
        undone=tallies["status"]["undone"],
        ignored=tallies["status"]["ignored"],
        unanswered=tallies["status"]["unsure"],
        undated=tallies["dated"][0],
        sources=tallies["source"],
        corrected=tallies["corrected"],
        doubts=tallies["doubt"],
        verdicts=tallies["verdict"],
        hours=tallies["hour"],
        incidents=tallies["incident"],
        delays=tallies["delay"],
        faces=faces,
        totals=totals,
    )


def seconds_played(database: Database, event: int | None, day: str | None) -> int:
    query = "SELECT count(*) FROM tallies WHERE event = ? AND day = ? AND measure = 'slot' AND count > 0"
    return SLOT_SECONDS * int(scalar(database, query, event or EVERY_EVENT, day or EVERY_DAY))


def _count_dice(throws: Counter[str]) -> tuple[dict[int, int], dict[int, int]]:
    faces, totals = dict.fromkeys(range(1, 7), 0), dict.fromkeys(range(2, 13), 0)
    for digits, count in throws.items():
        if len(throw := from_digits(digits)) == 2:
            totals[sum(throw)] += count
            for face in throw:
                faces[face] += count
    return faces, totals
