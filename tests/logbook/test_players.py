"""Players' names, which each event keeps a copy of."""

import sqlite3
from contextlib import closing

from glueckhaus_cam.logbook import players
from glueckhaus_cam.logbook.database import LOG_NAME


def test_a_name_is_found_in_as_few_steps_after_many_events_as_after_ten(data, log):
    def steps_after(events):
        steps = []
        for event in range(2, events + 1):
            players.carry_into(database, event, [ann])
        database.set_progress_handler(lambda: steps.append(1), 1)
        assert players.latest_name(database, ann) == "Ann"
        database.set_progress_handler(None, 1)
        return len(steps)

    with closing(sqlite3.connect(data / LOG_NAME)) as database:
        ann = players.player_id(database, "Ann")
        few, many = steps_after(10), steps_after(500)
    assert 0 < many < 2 * few
