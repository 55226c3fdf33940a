"""Work that takes longer than a request may. A page starts it, and follows it with `followJob` in static/js/job.js."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

from flask import Blueprint, abort

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.progress import Progress

STOP_SECONDS = 5  # How long a table that shuts down waits for a job to clear up.


class JobStoppedError(GlueckhausError):
    """Raised inside the work, by its next report of progress."""


@dataclass(frozen=True)
class JobState:
    running: bool = False
    share: float | None = None
    text: str = ""
    result: Any = None  # What the work returned, as JSON.
    problem: str | None = None


class Job:
    """Runs one piece of work at a time, on a thread. Heavy work starts a low-priority process from there.

    `GET path` gives its state, and `POST path/stop` stops it. A restart of the table waits until it has ended.
    """

    def __init__(self, title: str, pages: Blueprint, path: str) -> None:
        self.title = title
        self.state = JobState()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        pages.add_url_rule(path, path, self.as_json)
        pages.add_url_rule(f"{path}/stop", f"{path}/stop", self.stop, methods=["POST"])
        pages.record_once(lambda setup: self._join(setup.app))

    def start(self, work: Callable[[Progress], Any]) -> dict[str, Any]:
        with self._lock:
            if self.state.running:
                abort(409, f"{self.title} is still under way. Wait for it, or stop it.")
            self.state = JobState(running=True, text=f"{self.title}…")
            self._stopping.clear()
            self._thread = threading.Thread(target=self._run, args=[work], name=self.title, daemon=True)
            self._thread.start()
        return self.as_json()

    def stop(self) -> dict[str, Any]:
        self._stopping.set()
        return self.as_json()

    def as_json(self) -> dict[str, Any]:
        return asdict(self.state)

    def close(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(STOP_SECONDS)

    def _join(self, app: Any) -> None:
        app.extensions["jobs"].append(self)
        app.extensions["closers"].append(self.close)

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.state = JobState(share=1, result=work(self._report))
        except GlueckhausError as error:
            self.state = JobState(problem=str(error))
        except Exception as error:  # The page must hear of a bug too, or it would wait for ever.
            logging.getLogger(__name__).exception("%s failed.", self.title)
            self.state = JobState(problem=f"{self.title} failed ({error}). Try again, or report the problem.")

    def _report(self, share: float | None, text: str) -> None:
        if self._stopping.is_set():
            raise JobStoppedError(f"{self.title} was stopped.")
        self.state = replace(self.state, share=share, text=text)
