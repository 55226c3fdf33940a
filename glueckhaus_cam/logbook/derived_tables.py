"""Keeps the derived tables true: `rolls` as they stand now, `incidents`, and `tallies`, their running counts."""

from collections import Counter

from glueckhaus_cam.logbook.database import LAST_ID, Database

EVERY_EVENT = 0
EVERY_DAY = ""
SLOT_SECONDS = 300  # The time played is that of the slots in which a roll stands.

# An unsure or ignored throw that a roll has answered lives on in that roll, as `seen`.
DERIVE_ROLLS = """
INSERT OR IGNORE INTO rolls
SELECT
    entry.id,
    CASE
        WHEN entry.kind != 'roll' THEN entry.kind
        WHEN EXISTS (SELECT 1 FROM entries WHERE target = entry.id AND kind = 'undo') THEN 'undone'
        ELSE 'stands'
    END,
    entry.event,
    entry.game,
    ruled.player,
    entry.time,
    entry.utc_offset,
    entry.dated,
    entry.day,
    ruled.faces,
    iif(length(seen.faces) = 2, seen.faces, entry.faces),
    ruled.id,
    json_extract(ruled.ruling, '$.action'),
    json_extract(ruled.ruling, '$.coins'),
    entry.source,
    coalesce(seen.confidence, entry.confidence),
    entry.delay,
    coalesce(seen.detail, entry.detail),
    ruled.id != entry.id OR coalesce(length(seen.faces) = 2 AND seen.faces NOT IN (
        entry.faces, substr(entry.faces, 2) || substr(entry.faces, 1, 1)
    ), 0),
    entry.opens,
    CASE WHEN entry.pictured THEN entry.id WHEN seen.pictured THEN seen.id END,
    reviews.verdict,
    reviews.faces
FROM dated_entries AS entry
JOIN entries AS ruled ON ruled.id = coalesce(
    (SELECT max(id) FROM entries WHERE target = entry.id AND kind = 'correction'), entry.id
)
LEFT JOIN entries AS seen ON seen.id = entry.target
LEFT JOIN reviews ON reviews.roll = entry.id
WHERE entry.id BETWEEN :first AND :last AND (
    entry.kind = 'roll'
    OR entry.kind IN ('unsure', 'ignored')
    AND NOT EXISTS (SELECT 1 FROM entries WHERE target = entry.id AND kind = 'roll')
)
"""

DERIVE_INCIDENTS = """
INSERT OR IGNORE INTO incidents
SELECT
    entry.id,
    CASE
        WHEN entry.kind = 'change' THEN 'pause'
        WHEN entry.kind = 'startup' THEN coalesce(entry.detail, 'startup')
        WHEN entry.kind = 'slip' AND ending.id IS NOT NULL THEN 'undone slip'
        ELSE entry.kind
    END,
    event, entry.game, time, utc_offset, dated, day,
    iif(entry.kind = 'fault', entry.detail, NULL),
    json_extract(entry.ruling, '$.text'),
    iif(entry.kind != 'slip' AND ending.boot = entry.boot, CAST(round(ending.uptime - entry.uptime) AS INTEGER), NULL),
    entry.player,
    json_extract(entry.ruling, '$.coins')
FROM dated_entries AS entry
LEFT JOIN entries AS ending ON ending.target = entry.id
WHERE entry.id BETWEEN :first AND :last
AND (entry.kind IN ('slip', 'startup', 'shutdown', 'fault') OR entry.kind = 'change' AND entry.detail = 'pause')
"""

STANDS = "status = 'stands'"
# A roll marked as misread counts with its true faces, or, if nobody gave them, with none.
COUNTED_FACES = "iif(verdict = 'misread', true_faces, faces)"

# Each measure: the value that is counted, and the rolls that count.
MEASURES = {
    "status": ("status", "1"),
    "doubt": ("doubt", STANDS),
    "verdict": ("verdict", STANDS),
    "source": ("source", STANDS),
    "faces": (COUNTED_FACES, STANDS),
    "corrected": ("source", f"{STANDS} AND corrected"),
    "game": ("game", f"{STANDS} AND player IS NOT NULL"),
    "sittings": ("1", f"{STANDS} AND player IS NULL AND opens"),
    "hour": ("CAST(strftime('%H', time + utc_offset * 60, 'unixepoch') AS INTEGER)", STANDS),
    "slot": (f"CAST(time / {SLOT_SECONDS} AS INTEGER)", STANDS),
    "dated": ("dated", STANDS),
    "delay": ("round(delay, 2)", f"{STANDS} AND source = 'camera'"),
}
COUNT = " UNION ALL ".join(
    f"SELECT event, day, '{measure}', {value} AS value, count(*) FROM rolls NOT INDEXED "
    f"WHERE id BETWEEN :first AND :last AND {condition} AND value IS NOT NULL GROUP BY event, day, value"
    for measure, (value, condition) in MEASURES.items()
) + (
    " UNION ALL SELECT event, day, 'incident', kind, count(*) FROM incidents NOT INDEXED "
    "WHERE id BETWEEN :first AND :last GROUP BY event, day, kind"
)
ADD = """
INSERT INTO tallies VALUES (?, ?, ?, ?, ?)
ON CONFLICT (event, day, measure, value) DO UPDATE SET count = count + excluded.count
"""

Tally = Counter[tuple[int, str, str, object]]


def refresh(database: Database, first: int, last: int = LAST_ID) -> None:
    """Derive the rows with these ids afresh, after anything about them has changed."""
    span = {"first": first, "last": last}
    before = _count(database, span)
    for table, derive in (("rolls", DERIVE_ROLLS), ("incidents", DERIVE_INCIDENTS)):
        database.execute(f"DELETE FROM {table} WHERE id BETWEEN :first AND :last", span)
        database.execute(derive, span)
    change = _count(database, span)
    change.subtract(before)
    database.executemany(ADD, [(*key, count) for key, count in change.items() if count])


def _count(database: Database, span: dict[str, int]) -> Tally:
    tally: Tally = Counter()
    for event, day, measure, value, count in database.execute(COUNT, span).fetchall():
        for scope in ((event, day), (event, EVERY_DAY), (EVERY_EVENT, day), (EVERY_EVENT, EVERY_DAY)):
            tally[(*scope, measure, value)] += count
    return tally
