"""How changed settings reach a running table: it stops, is put together again, and resumes its game."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings.file import change_settings, mended_text

CANNOT_RESTART = "A table cannot restart by itself with typed rolls, a video or --squares."
Changes = Mapping[str, Mapping[str, object]]


@dataclass
class Restart:
    """What is to be done while the table stands still, and how to take it back if the table then cannot start."""

    steps: list[Callable[[], object]] = field(default_factory=list)
    old_settings: str | None = None  # The text of the file.
    chooses_camera: bool = False  # Then --source no longer holds.


class Restarter:
    """Any thread may ask it for a restart. It outlives the tables that it restarts; `app/wiring.py` does the work.

    Its methods return what `restarted` in the pages' job.js waits on.
    """

    def __init__(self, data: Path) -> None:
        self.run = secrets.token_hex(4)  # Names the table that is running now.
        self.problem: str | None = None  # Why the last restart did not do what was asked.
        self.wanted: Restart | None = None
        self.possible = True
        self.kept: dict[str, object] = {}  # What the pages remember across a restart, and store nowhere.
        self._data = data
        self._lock = threading.Lock()

    def apply_settings(self, changes: Changes) -> dict[str, str]:
        """Check and save some values, as in {"camera": {"source": "none"}}, and restart with them."""
        with self._lock:
            before = mended_text(self._data)
            change_settings(self._data, changes)
            if not self.possible:
                raise BadInputError(f"That is saved, and applies from the next start. {CANNOT_RESTART}")
            restart = self.wanted or Restart()
            restart.old_settings = restart.old_settings or before
            restart.chooses_camera |= "source" in changes.get("camera", {})
            self.wanted = restart
            return {"run": self.run}

    def restart(self, meanwhile: Callable[[], object] | None = None) -> dict[str, str]:
        """`meanwhile` runs when the log, the camera and the pages are closed, and the data folder is still held."""
        with self._lock:
            if not self.possible:
                raise BadInputError(f"{CANNOT_RESTART} Stop it, and start it without them.")
            restart = self.wanted or Restart()
            restart.steps += [meanwhile] if meanwhile else []
            self.wanted = restart
            return {"run": self.run}

    def take(self) -> Restart:
        """Begin the restart that is wanted."""
        with self._lock:
            restart, self.wanted = self.wanted or Restart(), None
            self.run, self.problem = secrets.token_hex(4), None
            return restart
