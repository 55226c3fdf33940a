"""Plays rendered film to the table's camera, and notes what the table makes of it."""

import contextlib
import queue
import time
from collections import deque
from collections.abc import Callable

from benchmarks.fair_day.table import PATIENCE_SECONDS, FairTable
from glueckhaus_cam.app.wiring import TURN_SECONDS
from glueckhaus_cam.simulation.stage import Film, Stage
from glueckhaus_cam.table.announcer import Topic
from glueckhaus_cam.table.events import Json
from glueckhaus_cam.vision.throws.events import Throw

ANSWERS = ("roll", "unsure", "ignored", "refused")  # Each report from the camera ends in one of these.
SILENCE_SECONDS = 6.0  # After this long, a visitor looks at the volunteer.
EARLIEST_ANSWER_SECONDS = 0.2
CROSSING_SECONDS = 0.01  # Real ones, for a report or an order to cross between the two processes.
REMEMBERED_FRAMES = 200


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(CROSSING_SECONDS)


class FilmPlayer:
    def __init__(self, fair_table: FairTable, stage: Stage) -> None:
        self.delays: list[float] = []  # From rest to sound, for each throw that was announced.
        self.decided_at = 0.0  # The film's time at the latest answer.
        self.thrown_at = 0.0  # The same, at the latest throw that needed no question.
        self._fair_table, self._stage = fair_table, stage
        self._sent: deque[tuple[float, float]] = deque(maxlen=REMEMBERED_FRAMES)  # The film's time and the real one.

    def show(self, film: Film) -> None:
        for frame in film:
            self.await_camera()
            self._fair_table.seconds += 1 / self._stage.fps
            self._sent.append((self._fair_table.seconds, time.perf_counter()))
            self._fair_table.picamera.send(frame, self._fair_table.seconds)

    def await_camera(self) -> None:
        wait_until(lambda: self._fair_table.picamera.wanted(1.0), "the camera to take a frame")

    def answer(self, patience: float = SILENCE_SECONDS) -> Json | None:
        """The dice rest from the next frame on. Returns the table's first answer to them, if one comes."""
        fair_table = self._fair_table
        rest = fair_table.seconds + 0.5 / self._stage.fps  # They stop between two frames.
        for frame in self._stage.hold(patience):
            self.show(iter([frame]))
            self.await_camera()
            may_answer = fair_table.seconds - rest >= EARLIEST_ANSWER_SECONDS
            if line := self.heard(CROSSING_SECONDS if may_answer else 0.0):
                if line["event"] == "roll" and self.decided_at > rest and not fair_table.table.state.health["speaker"]:
                    self._time_the_cue(rest)
                return line
        return None

    def heard(self, wait: float = 0.0) -> Json | None:
        """The table's answer to the camera's next report, if there is one."""
        with contextlib.suppress(queue.Empty):
            sighting = self._fair_table.table.sightings.get(timeout=wait)
            self.decided_at = sighting.seconds
            if isinstance(sighting.event, Throw):
                self.thrown_at = sighting.seconds
            return self.line(*ANSWERS)
        return None

    def line(self, *events: str) -> Json:
        """A throw waits until the last instruction has been said, so the table's clock must run on meanwhile."""
        fair_table, deadline = self._fair_table, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                if (line := fair_table.lines.get(timeout=TURN_SECONDS))["event"] in events:
                    return line
            except queue.Empty:
                fair_table.seconds += TURN_SECONDS * (fair_table.table.state.topic is Topic.INSTRUCTION)
        raise TimeoutError(f"Waited in vain for one of {events}.")

    def _time_the_cue(self, rest: float) -> None:
        """The film's time up to the deciding frame, and the real time from that frame to the sound card."""
        sounds, sent = self._fair_table.plugs.sounds, dict(self._sent)[self.decided_at]
        wait_until(lambda: sounds[-1] > sent, "the cue to be spoken")
        self.delays.append(self.decided_at - rest + sounds[-1] - sent)
