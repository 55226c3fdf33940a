"""What happens at the table from opening to closing."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Callable

from benchmarks.fair_day.film_player import CROSSING_SECONDS, FilmPlayer, wait_until
from benchmarks.fair_day.table import FairTable
from benchmarks.fair_day.volunteer import Faces, Volunteer
from benchmarks.scenes.fair_stage import FairStage
from glueckhaus_cam.simulation.stage import Film
from glueckhaus_cam.speech.phrases import TEAMS
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.table.buttons import PAUSE

SECONDS_A_THROW = 8 * 3600 / 3000
SHORTEST_GAP_SECONDS = 3  # Between turns, however long the last one took.
SHAKE_SECONDS, SHAKE_FRAMES = 1.0, 2
WATCH_SECONDS = 0.8  # Long enough for a throw to be counted, where there should be none.
WAKING_SECONDS = 5  # A camera that has just opened warms up, and then distrusts what it sees.
CAMERA_FAULTS = (0.08, 0.16)  # Shares of the day. Early, so that one camera process lasts long enough to show a leak.
SMALLEST_GROUP, LARGEST_GROUP = 2, 6
UNUSUAL_PARTS = [f"{count} coins." for count in range(50, 66)]  # They have no clips.


class Day:
    def __init__(self, fair_table: FairTable, seed: int, fps: float) -> None:
        self.happened: Counter[str] = Counter()
        self._fair_table, self._random, self._stage = fair_table, random.Random(seed), FairStage(seed, fps)
        self.film_player = FilmPlayer(fair_table, self._stage)
        self.volunteer = Volunteer(fair_table, self._stage, self.film_player)
        self._rule_sets = itertools.cycle(("classroom", "walk-up", "open-table"))

    def open(self) -> None:
        """Setup, as from the menu, and the first players."""
        runner = self._fair_table.runner
        self._wake_camera()
        runner.start(guided=False)
        while runner.running:
            self.film_player.show(self._stage.reach(take=list(self._stage.dice)))
            self.film_player.show(self._stage.throw(*self._faces()))
            self.film_player.show(self._stage.hold(1))
            while runner.running and self._fair_table.camera.calibration:  # Saved, so no more throws are wanted.
                time.sleep(CROSSING_SECONDS)
        if self._fair_table.camera.calibration is None:
            raise RuntimeError(f"Setup failed: {runner.state()['problems']}")
        self._wake_camera()
        self._start_game("open-table")
        self._open_pages()  # The first visit to a page compiles it, and that memory is no leak.
        Voice().speak(UNUSUAL_PARTS)  # Nor is what the first words from espeak-ng set up, such as numpy's FFT plans.

    def programme(self, throws: int) -> list[tuple[str, Callable[[], None]]]:
        """One turn for each throw. Every kind of turn comes up, however short the day."""
        shares = {
            "a cocked die": (0.03, self._cocked),
            "a die off the tray": (0.015, self._off_the_tray),
            "one die at a time": (0.03, self._one_at_a_time),
            "a child fiddles": (0.02, self._fiddle),
            "an undo": (0.01, self._undo),
            "dice are nudged": (0.01, lambda: self._disturb(self._stage.nudge())),
            "a shadow passes": (0.01, lambda: self._disturb(self._stage.shadow())),
            "the stand is knocked": (0.003, self._knock),
            "the sun moves": (0.005, self._sun),
            "someone joins or leaves": (0.02, self._join_or_leave),
            "a new group": (0.005, self._new_group),
            "staff look at the log": (0.005, self._review),
            "a pause": (0.001, self._pause),
            "the speaker drops out": (0.002, lambda: self._unplug("speaker")),
            "the lights drop out": (0.002, lambda: self._unplug("lights")),
        }
        turns = [(name, turn) for name, (share, turn) in shares.items() for _ in range(max(1, round(share * throws)))]
        turns += [("a plain throw", self._throw)] * (throws - len(turns) - len(CAMERA_FAULTS))
        self._random.shuffle(turns)
        for share, fault in zip(
            CAMERA_FAULTS, (self._fair_table.picamera.loosen, self._fair_table.picamera.tear), strict=True
        ):
            turns.insert(round(share * throws), ("the camera drops out", lambda fault=fault: self._lose_camera(fault)))
        return turns

    def take_turn(self, number: int, name: str, turn: Callable[[], None]) -> None:
        """The idle time before it is skipped."""
        self._fair_table.seconds = max(self._fair_table.seconds + SHORTEST_GAP_SECONDS, number * SECONDS_A_THROW)
        self.volunteer.doing = f"Throw {number}, {name}"
        self.happened[name] += 1
        turn()

    def _faces(self) -> Faces:
        return tuple(sorted(self._random.randint(1, 6) for _ in range(2)))

    def _quietly(self, film: Film) -> None:
        self.film_player.show(film)
        while answer := self.film_player.heard():
            self.volunteer.expect_no_roll(answer)

    def _pick_up(self, shake: bool = True) -> Faces:
        """The dice are shaken above an empty tray, which needs few frames."""
        self.volunteer.start_next_game()
        self._quietly(self._stage.reach(take=list(self._stage.dice)))
        for _ in range(SHAKE_FRAMES * shake):
            self._quietly(self._stage.hold(0))
            self._fair_table.seconds += SHAKE_SECONDS / SHAKE_FRAMES
        return self._faces()

    def _land(self, faces: Faces, film: Film) -> None:
        self.film_player.show(film)
        self.volunteer.settle(faces, self.film_player.answer())

    def _throw(self) -> None:
        faces = self._pick_up()
        self._land(faces, self._stage.throw(*faces))

    def _cocked(self) -> None:
        faces = self._pick_up()
        self.film_player.show(self._stage.throw(faces[0], self._random.randint(1, 6), cocked=True))
        answer = self.film_player.answer()
        if answer and answer["event"] == "roll":
            self.volunteer.expect_no_roll(answer)
            self._fair_table.seconds += SHORTEST_GAP_SECONDS
            self._throw()
        else:
            self._quietly(self._stage.reach(take=[1]))
            self._land(faces, self._stage.throw(faces[1], first=1))

    def _off_the_tray(self) -> None:
        self._one_at_a_time(patience=3.0)

    def _one_at_a_time(self, patience: float = WATCH_SECONDS) -> None:
        faces = self._pick_up()
        self.film_player.show(self._stage.throw(faces[0]))
        self.volunteer.expect_no_roll(self.film_player.answer(patience))
        self._land(faces, self._stage.throw(faces[1], first=1))

    def _fiddle(self) -> None:
        self._throw()
        counted_at, faces = self.film_player.thrown_at, self._pick_up(shake=False)
        self.film_player.show(self._stage.throw(*faces))
        answer = self.film_player.answer()
        soon = self.film_player.decided_at - counted_at < self._fair_table.settings.table.fiddle_seconds
        if answer and answer["event"] == "roll" and not soon:  # The first throw was slow, or asked about.
            self.volunteer.settle(faces, answer)
        else:
            self.volunteer.expect_no_roll(answer)

    def _undo(self) -> None:
        self._throw()
        self.volunteer.thrown.pop()
        self.volunteer.undo()
        self._watch()

    def _watch(self) -> None:
        self.volunteer.expect_no_roll(self.film_player.answer(WATCH_SECONDS))

    def _disturb(self, film: Film) -> None:
        self._quietly(film)
        self._watch()
        self._fair_table.seconds += SHORTEST_GAP_SECONDS
        self._throw()

    def _knock(self) -> None:
        place = complex(self._random.uniform(-15, 15), self._random.uniform(-15, 15))
        self._disturb(self._stage.bump(place - self._stage.shift))

    def _sun(self) -> None:
        self._stage.exposure = self._random.uniform(0.6, 1.15)
        self._disturb(self._stage.hold(0))

    def _join_or_leave(self) -> None:
        state = self._fair_table.table.state
        roster = [state.names[player] for player in state.game.roster]
        if not roster:
            self._start_game("open-table")
        elif len(roster) < LARGEST_GROUP and (len(state.game.playing) <= SMALLEST_GROUP or self._random.random() < 0.5):
            self._fair_table.phone.post("/staff/api/join", name=next(team for team in TEAMS if team not in roster))
        else:
            idle = [state.names[player] for player in state.game.roster if player not in state.game.playing]
            self._fair_table.phone.post("/staff/api/leave", name=self._random.choice(idle or roster))
        self._throw()

    def _new_group(self) -> None:
        self._start_game(next(self._rule_sets))
        self._throw()

    def _start_game(self, rules: str) -> None:
        size = 0 if rules == "walk-up" else self._random.randint(SMALLEST_GROUP, LARGEST_GROUP)
        self._fair_table.phone.post("/staff/api/start-game", players=self._random.sample(TEAMS, size), rules=rules)

    def _review(self) -> None:
        self._throw()
        self._open_pages(f"/staff/log/pictures/{self._fair_table.table.state.roll.id}.jpg")

    def _open_pages(self, *more: str) -> None:
        for page in ("/", "/staff", "/staff/log/", *more):
            self._fair_table.phone.open(page)

    def _pause(self) -> None:
        """Somebody shows how to throw meanwhile, and leaves the dice lying."""
        for film in (self._stage.throw(*self._faces()), self._stage.hold(WAKING_SECONDS)):
            self._fair_table.press(PAUSE)
            self.film_player.line("pause")
            time.sleep(5 * CROSSING_SECONDS)
            self._quietly(film)
        self._throw()

    def _unplug(self, part: str) -> None:
        """Only a cue shows that a speaker has gone."""
        self._fair_table.plugs.pulled.add(part)
        self._fair_table.phone.post("/staff/api/say-again")
        self._await_health(part, well=False)
        self._throw()
        self._fair_table.plugs.pulled.remove(part)
        self._await_health(part, well=True)

    def _lose_camera(self, fault: Callable[[], None]) -> None:
        """The volunteer types one throw, whose dice still lie there when the camera is back."""
        self.film_player.await_camera()
        fault()
        self._await_health("camera", well=False)
        faces = self._faces()
        for number, face in enumerate(faces):
            self._stage.lay(number, face)
        self.volunteer.enter(faces)
        self._wake_camera()
        self._await_health("camera", well=True)

    def _wake_camera(self) -> None:
        self._quietly(self._stage.hold(WAKING_SECONDS))

    def _await_health(self, part: str, well: bool) -> None:
        def noticed() -> bool:
            self._fair_table.seconds += CROSSING_SECONDS * 5  # The table looks at its parts by its own clock.
            return (self._fair_table.table.state.health[part] is None) == well

        wait_until(noticed, f"the table to notice that the {part} is {'back' if well else 'gone'}")
