"""The one queue and its one writer. Any thread may submit a command and read the state; only `step` changes it."""

import logging
import queue
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from glueckhaus_cam.camera import messages
from glueckhaus_cam.devices.buttons import Press
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.errors import BadInputError, DeviceError, GlueckhausError
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import Announcer, Topic
from glueckhaus_cam.table.buttons import meaning_of
from glueckhaus_cam.table.camera_gate import CameraControl, CameraGate
from glueckhaus_cam.table.commands import Command
from glueckhaus_cam.table.controller import Controller
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.table.events import HealthEvent, Json, RefusedEvent, RollEvent, TableEvent
from glueckhaus_cam.table.health import PartsHealth
from glueckhaus_cam.table.menu import Menu
from glueckhaus_cam.table.state import TableState
from glueckhaus_cam.table.stored_game import StoredGame
from glueckhaus_cam.table.voice_control import change_voice

CHECK_SECONDS = 0.5  # How often devices, disk and names are looked at.
REMEMBERED_IDS = 500  # A retry comes within seconds. Ids of stored changes are in the log as well.


class SetupControl(Protocol):
    """Where setup runs. It takes over the lights and the speaker meanwhile."""

    @property
    def running(self) -> bool: ...
    def start(self, guided: bool) -> None: ...
    def cancel(self) -> None: ...


@dataclass(frozen=True)
class CommandResult:
    state: TableState
    roll: Json | None  # The roll that the command entered or corrected, as it was reported.


Message = Command | messages.Sighting | messages.BoardSighting | Press


@dataclass(frozen=True)
class _Request:
    message: Message
    id: str | None
    seen: int | None
    future: Future[CommandResult]


class Table:
    """Takes commands, sightings and button presses from any thread, and handles them one at a time on its own.

    What concerns the game goes to the controller. After each, the table publishes the state, the lights and the events.
    """

    def __init__(
        self,
        data: Path,
        settings: Settings,
        logbook: Logbook,
        devices: Devices,
        clock: Callable[[], float] = time.monotonic,
        report: Callable[[TableEvent, TableState], None] = lambda event, state: None,
        simulated: bool = False,
    ) -> None:
        self.stopped = False
        self.settings = settings  # As they were at the start.
        self.data, self._devices, self._clock, self._report, self._simulated = data, devices, clock, report, simulated
        self._queue: queue.SimpleQueue[_Request] = queue.SimpleQueue()
        self._done: deque[str] = deque(maxlen=REMEMBERED_IDS)
        self._logbook = logbook
        self._stored_game = StoredGame(logbook, settings.rules)
        self.speech = Voice(data, settings.voice.language)
        self._announcer = Announcer(devices.speaker, self.speech, settings.voice, clock)
        self._gate = CameraGate(settings.table.fiddle_seconds, clock)
        self._events: list[TableEvent] = []  # They are reported together with the state that they led to.
        self._controller = Controller(
            self._stored_game, self._announcer, self._gate, clock, self._events.append, devices.buttons.count > 0
        )
        self._menu = Menu(self._announcer, settings.rules, data, clock)
        self._health = PartsHealth()
        self._runner: SetupControl | None = None
        self._shutting_down = False
        self._checked_at = -CHECK_SECONDS + clock()
        self._glows_shown = 0
        self.state = self._current_state()

    def attach(self, camera: CameraControl, live: bool, runner: SetupControl | None = None) -> None:
        """Only a live camera can be fiddled with; a film's throws may follow each other as fast as they like."""
        self._gate.camera, self._gate.live, self._runner = camera, live, runner
        self._health.note("camera", None)

    def open(self, start: commands.StartGame | None = None, keep_pause: bool = True) -> None:
        """Start a game, or resume the open one, and say that the table is ready."""
        self._logbook.record_startup()
        self._devices.buttons.listen(self._hear_press)
        if self._stored_game.damaged:
            self._note("game", "The stored game could not be read, so a new one began. Its rolls are still in the log.")
        self._controller.open(start, keep_pause)
        self._check_parts()
        self._publish()

    def close(self) -> None:
        """After the last step of an orderly stop."""
        self._unattended(self._controller.set_waiting_throws_aside)
        self._announcer.speak_last()
        self._logbook.record_shutdown()
        self._publish()

    def submit(self, message: Message, id: str | None = None, seen: int | None = None) -> Future[CommandResult]:
        """`seen` is the revision of the game that the sender saw. A repeated `id` is refused."""
        future: Future[CommandResult] = Future()
        if self.stopped:
            future.set_exception(DeviceError("The table has stopped. Start it again."))
        else:
            self._queue.put(_Request(message, id, seen, future))
        return future

    def do(self, command: Command, id: str | None = None, seen: int | None = None) -> CommandResult:
        """Submit and step in one, for the thread that runs the table."""
        future = self.submit(command, id, seen)
        while not future.done():
            self.step()
        return future.result()

    def see(self, event: messages.Sighting | messages.BoardSighting | messages.CameraHealth) -> None:
        """News from the camera."""
        if not isinstance(event, messages.CameraHealth):
            self.submit(event)
            return
        for part, condition in (("camera", messages.Condition.LOST), ("tray", messages.Condition.MOVED)):
            self.submit(commands.ReportHealth(part, event.message if event.condition is condition else None))

    def step(self, wait: float = 0.0) -> None:
        """Do what is queued, waiting up to `wait` seconds for something to come; then whatever the time calls for."""
        for _ in range(max(1, self._queue.qsize())):
            try:
                request = self._queue.get(timeout=wait)
            except queue.Empty:
                break
            if request.future.set_running_or_notify_cancel():
                self._answer(request)
        self._unattended(self._tick)
        self._publish()

    def _hear_press(self, press: Press) -> None:
        self.submit(press)

    def _answer(self, request: _Request) -> None:
        try:
            self._follow_setup()
            with suppress(GlueckhausError):  # A failing log must not keep the table from pausing or stopping.
                self._controller.read_names()
            self._refuse_stale(request)
            self._stored_game.command_id = request.id
            self._dispatch(request.message)
        except Exception as error:  # The game changes only once a row is stored, so the table can go on after a bug.
            if not isinstance(error, GlueckhausError):
                logging.getLogger(__name__).exception("The table could not do %s", type(request.message).__name__)
            self._publish()
            request.future.set_exception(error)
            return
        finally:
            self._stored_game.command_id = None
        if request.id is not None:
            self._done.append(request.id)
        roll = next((event.as_json() for event in self._events if isinstance(event, RollEvent)), None)
        self._publish()
        request.future.set_result(CommandResult(self.state, roll))

    def _refuse_stale(self, request: _Request) -> None:
        """The only check for a repeated id, or a game that has moved on. The log knows the ids of what it stored."""
        if request.id is not None and (request.id in self._done or self._logbook.has_command(request.id)):
            raise commands.AlreadyDoneError("That was done already, so it was not done again.")
        moved_on = request.seen not in (None, self._stored_game.snapshot.revision)
        if moved_on and not isinstance(request.message, commands.AnyTimeCommand):
            raise commands.StaleCommandError("The game has moved on, so nothing was changed. Look again.")

    def _dispatch(self, message: Message) -> None:
        match message:
            case messages.Sighting():
                self._unattended(lambda: self._controller.see(message))
            case messages.BoardSighting():
                if self._watches_board:
                    self._controller.board.see(message, self._gate.live)
                    self._note("board", self._controller.board.problem)
            case Press():
                if not self._shutting_down:
                    self._unattended(lambda: self._obey(message))
            case commands.SetVoice():
                if problem := change_voice(message, self._announcer, self.data):
                    self._note("settings", problem)
            case commands.Recalibrate() | commands.StopSetup() if self._runner is None:
                raise BadInputError("There is no camera to set up. Start the table with one.")
            case commands.Recalibrate() if self._runner:
                self._announcer.show(Cue(CueKind.SETUP, ()))
                self._runner.start(guided=False)
            case commands.StopSetup() if self._runner:
                self._runner.cancel()
            case commands.ShowSetup(phrases):
                self._announcer.show(Cue(CueKind.SETUP, phrases))
            case commands.ReportHealth(part, problem):
                self._note(part, problem)
            case commands.ReadNames():
                pass
            case commands.ShutDown():
                self._controller.pause_silently(True)  # Putting the dice away is not a throw.
                self._announcer.announce(Cue.of(CueKind.INFO, Line.GOODBYE), aloud=True)
                self._shutting_down = True
            case commands.Stop():
                self.stopped = True
            case _:
                self._controller.do(message)

    def _obey(self, press: Press) -> None:
        if command := meaning_of(press, self._current_state(), self._announcer, self._menu):
            self._dispatch(command)

    @property
    def _watches_board(self) -> bool:
        return not (self._announcer.in_setup or self._controller.paused or self._health.problems.get("camera"))

    def _follow_setup(self) -> None:
        """Setup runs on its own thread."""
        if (running := self._runner is not None and self._runner.running) != self._announcer.in_setup:
            self._controller.follow_setup(running)
            self._note("board", None)
            self._health.forget("board")

    def _unattended(self, work: Callable[[], None]) -> None:
        """Nobody waits for the answer to a throw, a button or a timer, so a refusal is announced."""
        try:
            work()
        except GlueckhausError as error:
            line = Line.NOT_POSSIBLE if isinstance(error, BadInputError | DeviceError) else Line.NOT_SAVED
            self._announcer.announce(Cue.of(CueKind.WARN, line))
            self._events.append(RefusedEvent(self.speech.wording.text(line), str(error)))

    def _tick(self) -> None:
        self._follow_setup()
        if self._clock() - self._checked_at >= CHECK_SECONDS:
            self._check_parts()
        if not self._watches_board:
            self._controller.board.look_away()
        if self._shutting_down and (self._announcer.in_setup or not self._announcer.speaking):
            self._shutting_down = False
            self._devices.shut_down()
            self.stopped = True
            return
        if self._announcer.topic is Topic.MENU:
            self._menu.tick()
        if self._announcer.topic < Topic.MENU:
            self._controller.tick()
            for news in self._health.news(self._clock()):
                self._announcer.mention(news)
        self._announcer.tick(self._controller.paused)

    def _check_parts(self) -> None:
        self._checked_at = self._clock()
        for part, problem in self._health.of_devices(self._devices).items():
            self._note(part, problem)
        self._note("voice", self.speech.problem)
        try:
            self._controller.read_names()
            self._note("log", " ".join(self._logbook.warnings()) or None)
        except GlueckhausError as error:
            self._note("log", str(error))

    def _note(self, part: str, problem: str | None) -> None:
        if self._health.note(part, problem):
            self._events.append(HealthEvent(part, problem))
            self._logbook.record_fault(part, problem)

    def _publish(self) -> None:
        """Draw everything from the state as it is now, and report what has happened."""
        state = self._current_state()
        if state != self.state:
            self.state = replace(state, version=self.state.version + 1)
        if not (self._runner and self._runner.running):
            afresh, self._glows_shown = self._announcer.glows != self._glows_shown, self._announcer.glows
            self._devices.lights.show(self.state.scene(self._announcer.lit, self._health.troubled), afresh=afresh)
        while self._events:
            self._report(self._events.pop(0), self.state)

    def _current_state(self) -> TableState:
        stored_game, announcer, controller = self._stored_game, self._announcer, self._controller
        return TableState(
            game=stored_game.game,
            names=stored_game.names,
            next_rules=stored_game.next_rules,
            revision=stored_game.snapshot.revision,
            roll=stored_game.latest,
            last_command=self._done[-1] if self._done else None,
            undo=stored_game.last_step,
            question=controller.doubts.question,
            cue=announcer.cue,
            wording=self.speech.wording,
            cue_id=announcer.cues,
            glow=announcer.glow,
            paused=controller.paused,
            ready=controller.ready,
            topic=announcer.topic,
            buttons_fitted=self._devices.buttons.count > 0,
            buttons_locked=stored_game.snapshot.buttons_locked,
            chart_shown=controller.chart_shown,
            time_left=controller.game_clock.time_left(stored_game.game),
            voice=announcer.voice,
            health=dict(self._health.problems),
            simulated=self._simulated,
            wood=controller.board.state,
        )
