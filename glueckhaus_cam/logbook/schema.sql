-- Version 3 of the log. Faces are digits: '34' is a three and a four. Times are seconds.

-- What happened, in order. Rows are only ever added, and hold no names.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN (
        'start', 'change', 'roll', 'unsure', 'ignored', 'undo', 'correction',
        'slip', 'startup', 'shutdown', 'fault', 'mended'
    )),
    command TEXT,
    game INTEGER NOT NULL,
    boot INTEGER NOT NULL,
    uptime REAL NOT NULL,
    wall REAL NOT NULL,  -- What the machine took for the time.
    target INTEGER,      -- The row that this one undoes, corrects, answers, ends or continues.
    detail TEXT,         -- The rule set of a start, what a change was, why the reader asked, or the failing part.
    player INTEGER,
    faces TEXT CHECK (faces NOT GLOB '*[^1-6]*'),
    source TEXT,
    confidence REAL,
    delay REAL,
    pictured INTEGER,
    opens INTEGER,       -- This roll is the first of a game, or of a sitting of walk-up play.
    ruling TEXT CHECK (ruling IS NULL OR json_valid(ruling)),  -- Or the text and coins of a fault or a slip.
    state TEXT CHECK (state IS NULL OR json_valid(state))
);
CREATE UNIQUE INDEX entries_by_command ON entries (command) WHERE command IS NOT NULL;
CREATE INDEX entries_by_target ON entries (target) WHERE target IS NOT NULL;
CREATE INDEX starts_by_game ON entries (game) WHERE kind = 'start';
CREATE INDEX states_by_game ON entries (game) WHERE state IS NOT NULL;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'The log only grows'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'The log only grows'); END;

CREATE TABLE boots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    first_entry INTEGER NOT NULL,
    started REAL,                -- The true time at uptime 0, as last confirmed by a phone.
    utc_offset INTEGER NOT NULL  -- Minutes east of Greenwich, for entries that no phone has dated.
);

-- A phone's time. It dates a boot's entries from `first_entry` until the next dating.
CREATE TABLE datings (
    id INTEGER PRIMARY KEY,
    boot INTEGER NOT NULL,
    first_entry INTEGER NOT NULL,
    started REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    certain INTEGER NOT NULL,
    UNIQUE (boot, first_entry)
);

-- An event holds every entry from its first until the next event's first.
CREATE TABLE events (id INTEGER PRIMARY KEY, first_entry INTEGER NOT NULL, name TEXT NOT NULL);

-- These four may hold names, and so lie apart, where they can be erased.
CREATE TABLE names (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER NOT NULL,
    player INTEGER NOT NULL,  -- The id of the player's first row here. Each event has its own row for the player.
    name TEXT NOT NULL,       -- Empty once erased.
    UNIQUE (player, event)
);
CREATE INDEX names_by_event ON names (event);
CREATE TABLE words (entry INTEGER PRIMARY KEY, say TEXT NOT NULL);
CREATE TABLE reviews (
    roll INTEGER PRIMARY KEY,
    verdict TEXT CHECK (verdict IN ('right', 'misread')),  -- None for a note alone.
    faces TEXT CHECK (faces GLOB '[1-6][1-6]'),
    note TEXT NOT NULL
);
CREATE TABLE event_details (
    event INTEGER PRIMARY KEY,
    utc_offset INTEGER,  -- The event's time zone. Until it has one, each entry takes that of its dating.
    place TEXT NOT NULL DEFAULT '',
    hours TEXT NOT NULL DEFAULT '',
    visitors TEXT NOT NULL DEFAULT '',
    helpers TEXT NOT NULL DEFAULT '',
    notes TEXT NOT NULL DEFAULT ''
);

-- When staff last edited a roll's mark, or an event (see edits.py). Marks from before version 3 have time 0.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    what TEXT NOT NULL,
    target INTEGER NOT NULL,
    time REAL NOT NULL,
    UNIQUE (what, target)
);

-- The rest is derived from the above (see derived_tables.py), so that no page has to read the whole log.
CREATE VIEW dated_entries AS
SELECT *, date(time + utc_offset * 60, 'unixepoch') AS day FROM (
    SELECT entries.*,
        events.id AS event,
        coalesce(datings.started + uptime, wall) AS time,
        coalesce(event_details.utc_offset, datings.utc_offset, boots.utc_offset, 0) AS utc_offset,
        coalesce(datings.certain, 0) AS dated
    FROM entries
    LEFT JOIN events ON events.id = (SELECT max(id) FROM events WHERE first_entry <= entries.id)
    LEFT JOIN event_details ON event_details.event = events.id
    LEFT JOIN boots ON boots.id = entries.boot
    LEFT JOIN datings ON datings.id = (
        SELECT id FROM datings WHERE boot = entries.boot AND first_entry <= entries.id ORDER BY first_entry DESC LIMIT 1
    )
);

CREATE TABLE rolls (
    id INTEGER PRIMARY KEY,
    status TEXT NOT NULL,
    event INTEGER NOT NULL,
    game INTEGER NOT NULL,
    player INTEGER,
    time REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    day TEXT NOT NULL,
    faces TEXT NOT NULL,
    first_faces TEXT NOT NULL,  -- As first read or typed.
    ruled_by INTEGER NOT NULL,  -- The entry that holds the ruling in force.
    action TEXT,
    coins INTEGER,
    source TEXT,
    confidence REAL,
    delay REAL,
    doubt TEXT,
    corrected INTEGER NOT NULL,
    opens INTEGER,
    picture INTEGER,
    verdict TEXT,
    true_faces TEXT
);
CREATE INDEX rolls_by_event ON rolls (event);
CREATE INDEX rolls_by_day ON rolls (day);
CREATE INDEX rolls_by_game ON rolls (game);
CREATE INDEX rolls_by_player ON rolls (player) WHERE player IS NOT NULL;
CREATE INDEX unsure_rolls ON rolls (id) WHERE doubt IS NOT NULL;
CREATE INDEX corrected_rolls ON rolls (id) WHERE corrected;
CREATE INDEX undone_rolls ON rolls (id) WHERE status = 'undone';
CREATE INDEX ignored_rolls ON rolls (id) WHERE status = 'ignored';
CREATE INDEX misread_rolls ON rolls (id) WHERE verdict = 'misread';
CREATE INDEX rolls_to_review ON rolls (event, (doubt IS NULL) + coalesce(confidence, 0))
    WHERE verdict IS NULL AND picture IS NOT NULL AND coalesce(doubt, confidence) IS NOT NULL AND status = 'stands';

CREATE TABLE incidents (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    event INTEGER NOT NULL,
    game INTEGER NOT NULL,
    time REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    day TEXT NOT NULL,
    part TEXT,
    text TEXT,
    seconds INTEGER,
    player INTEGER,
    coins INTEGER
);
CREATE INDEX incidents_by_event ON incidents (event);
CREATE INDEX incidents_by_day ON incidents (day);
CREATE INDEX incidents_by_kind ON incidents (kind);

-- Event 0 is every event, and day '' is every day.
CREATE TABLE tallies (
    event INTEGER NOT NULL,
    day TEXT NOT NULL,
    measure TEXT NOT NULL,
    value NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (event, day, measure, value)
) WITHOUT ROWID;
