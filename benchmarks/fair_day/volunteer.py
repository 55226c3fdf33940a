"""Stands by the table, knows what was thrown, and puts right whatever the table gets wrong."""

import json
import time
from collections import Counter

from benchmarks.fair_day.film_player import CROSSING_SECONDS, FilmPlayer
from benchmarks.fair_day.table import FairTable
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.table.buttons import AGAIN, UNDO
from glueckhaus_cam.table.events import Json

Faces = tuple[int, ...]

CONFIRMED = "confirmed a reading"
TYPED = "typed a throw that the table asked about"
MISSED = "typed a throw that met silence"
MISREAD = "corrected a wrong roll"
PHANTOM = "undid a roll that was no throw"
WRONG = (MISREAD, PHANTOM)


class Volunteer:
    def __init__(self, fair_table: FairTable, stage: Stage, film_player: FilmPlayer) -> None:
        self.thrown: list[Faces] = []  # What the log must hold at closing time.
        self.steps: Counter[str] = Counter()
        self.notes: list[str] = []
        self.doing = ""
        self._fair_table, self._stage, self._film_player = fair_table, stage, film_player

    def settle(self, faces: Faces, answer: Json | None) -> None:
        """See that this throw becomes a roll."""
        read = tuple(sorted(answer.get("faces") or ())) if answer else ()
        if answer and answer["event"] == "roll":
            if read != faces:
                self._step_in(MISREAD, answer)
                self._fair_table.phone.post("/staff/api/correct", faces=faces)
                self._let_it_sink_in("correction")
        elif read == faces:
            self._step_in(CONFIRMED, answer)
            self._fair_table.press(AGAIN)
            self._let_it_sink_in("roll")
        else:
            self._step_in(TYPED if answer else MISSED, answer)
            self._type(faces)
        self._note_down(faces)

    def enter(self, faces: Faces) -> None:
        self._type(faces)
        self._note_down(faces)

    def start_next_game(self) -> None:
        """A finished game waits for the volunteer."""
        if self._fair_table.table.state.game.over:
            self._fair_table.phone.post("/staff/api/play-again")

    def expect_no_roll(self, answer: Json | None) -> None:
        if answer and answer["event"] == "roll":
            self._step_in(PHANTOM, answer)
            self.undo()

    def undo(self) -> None:
        self._fair_table.press(UNDO)
        self._let_it_sink_in("undo")

    def _type(self, faces: Faces) -> None:
        self._fair_table.phone.post("/api/rolls", faces=faces)
        self._let_it_sink_in("roll")

    def _let_it_sink_in(self, event: str) -> None:
        """A person is slower than the order that spends the dice on the tray."""
        self._film_player.line(event)
        if self._fair_table.picamera.connected:
            time.sleep(5 * CROSSING_SECONDS)
            self._film_player.show(self._stage.hold(0.3))

    def _note_down(self, faces: Faces) -> None:
        self.thrown.append(faces)
        shown = json.loads(self._fair_table.phone.open("/api/state"))["roll"]["faces"]
        if tuple(sorted(shown)) != faces:
            self.notes.append(f"{self.doing}: the display shows {shown}, not {faces}")
            self.steps[PHANTOM] += 1

    def _step_in(self, how: str, answer: Json | None) -> None:
        self.steps[how] += 1
        lying = [die.face for die in self._stage.dice.values()]
        said = answer and (answer["event"], answer.get("reason"), answer.get("faces"))
        self.notes.append(f"{self.doing}: {how}. On the tray: {lying}. The table: {said}")
