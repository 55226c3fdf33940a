"""The one queue and its one writer. Any thread may submit a command and read the state; only `step` changes it."""

import logging
import queue
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from glueckhaus_cam.camera import messages
from glueckhaus_cam.devices.buttons import Gesture, Press
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.errors import BadInputError, DeviceError, GlueckhausError
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.rules.options import checked_values, options_of
from glueckhaus_cam.settings import Settings, VoiceSettings, change_settings
from glueckhaus_cam.speech.phrases import INTRODUCTION, Line
from glueckhaus_cam.speech.voice import Voice
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.board_controller import BoardController
from glueckhaus_cam.table.buttons import AGAIN, PAUSE
from glueckhaus_cam.table.camera_gate import CameraControl, CameraGate
from glueckhaus_cam.table.commands import Command, StaleCommandError
from glueckhaus_cam.table.controller import Controller
from glueckhaus_cam.table.cues import Cue, CueKind
from glueckhaus_cam.table.events import HealthEvent, Json, RefusedEvent, RollEvent, TableEvent
from glueckhaus_cam.table.health import PartsHealth
from glueckhaus_cam.table.menu import Menu
from glueckhaus_cam.table.state import TableState
from glueckhaus_cam.table.stored_game import StoredGame
from glueckhaus_cam.table.waiting_throws import WaitingThrows

CHECK_SECONDS = 0.5  # How often devices, disk and names are looked at.
REMEMBERED_IDS = 500  # A retry comes within seconds. Ids of stored changes are in the log as well.
MODE_LINES = {"voice": Line.VOICE_ON, "chime": Line.CHIME_ONLY, "lights": Line.LIGHTS_ONLY}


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
        self._data, self._devices, self._clock, self._report, self._simulated = data, devices, clock, report, simulated
        self._queue: queue.SimpleQueue[_Request] = queue.SimpleQueue()
        self._done: deque[str] = deque(maxlen=REMEMBERED_IDS)
        self._logbook = logbook
        self._stored_game = StoredGame(logbook, settings.rules)
        self.speech = Voice(data, settings.voice.language)
        self._announcer = Announcer(devices.speaker, self.speech, settings.voice, clock)
        self._gate = CameraGate()
        self._events: list[TableEvent] = []  # They are reported together with the state that they led to.
        waiting, has_buttons = WaitingThrows(settings.table.fiddle_seconds, clock), devices.buttons.count > 0
        self._board = BoardController(self._stored_game, self._announcer, self._events.append)
        self._controller = Controller(
            self._stored_game, self._announcer, self._gate, waiting, self._board, clock, self._note_event, has_buttons
        )
        self._menu = Menu(self._announcer, settings.rules, clock)
        self._health = PartsHealth()
        self._runner: SetupControl | None = None
        self._in_setup = False
        self._shutting_down = False
        self._checked_at = -CHECK_SECONDS + clock()
        self._glows_shown = 0
        self.state = self._snapshot()

    def attach(self, camera: CameraControl, live: bool, runner: SetupControl | None = None) -> None:
        """Only a live camera can be fiddled with; a film's throws may follow each other as fast as they like."""
        self._gate.attach(camera, live)
        self._runner = runner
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
        """A repeated `id` is refused, and so is a command sent when the revision was `seen`, if it no longer is."""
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
            self._refuse_stale(request)
            with self._stored_game.for_command(request.id):
                self._dispatch(request.message)
        except Exception as error:  # The game changes only once a row is stored, so the table can go on after a bug.
            if not isinstance(error, GlueckhausError):
                logging.getLogger(__name__).exception("The table could not do %s", type(request.message).__name__)
            self._publish()
            request.future.set_exception(error)
            return
        if request.id is not None:
            self._done.append(request.id)
        roll = next((event.as_json() for event in self._events if isinstance(event, RollEvent)), None)
        self._publish()
        request.future.set_result(CommandResult(self.state, roll))

    def _refuse_stale(self, request: _Request) -> None:
        """The only check for a repeated id. The log remembers ids across a restart, but only of what it stored."""
        if request.id is not None and (request.id in self._done or self._logbook.has_command(request.id)):
            raise commands.AlreadyDoneError("That was done already, so it was not done again.")
        if request.seen is not None and request.seen != self._stored_game.saved_game.revision:
            raise StaleCommandError("The game has moved on, so nothing was changed. Look again.")

    def _dispatch(self, message: Message) -> None:
        controller = self._controller
        match message:
            case messages.Sighting():
                if not self._in_setup:
                    self._unattended(lambda: controller.see(message))
                    self._take_throws()
            case messages.BoardSighting():
                if self._watches_board:
                    self._board.see(message, may_speak=self._is_quiet)
                    self._note("board", self._board.problem)
            case Press():
                self._unattended(lambda: self._obey(message))
            case commands.EnterRoll(faces):
                controller.enter(faces)
            case commands.Confirm(question, faces):
                controller.confirm(question, faces)
            case commands.Dismiss(question):
                controller.dismiss(question)
            case commands.Undo(roll):
                controller.undo(roll)
            case commands.UndoGame():
                controller.undo(None)
            case commands.UndoSlip(slip):
                self._board.undo(slip)
            case commands.Correct(roll, faces):
                controller.correct(roll, faces)
            case commands.StartGame():
                controller.start(message)
            case commands.NewGame():
                controller.start_again()
            case commands.EndGame():
                controller.end()
            case commands.ChangeRules(name, changes):
                self._stored_game.choose(name, changes)
            case commands.Join(name):
                controller.join(name)
            case commands.Leave(name):
                controller.leave(name)
            case commands.Reseat(names):
                controller.reseat(names)
            case commands.GiveTurn(name):
                controller.give_turn(name)
            case commands.Lend(lender, borrower, coins, gift):
                controller.lend(lender, borrower, coins, gift)
            case commands.SetCoins(board, purses, house):
                controller.set_coins(board, purses, house)
            case commands.Pause(paused):
                controller.pause(paused)
            case commands.SayAgain():
                controller.say_again()
            case commands.Introduce():
                self._announcer.announce(Cue.of(CueKind.INFO, *INTRODUCTION), aloud=True)
            case commands.SetVoice():
                self._set_voice(message)
            case commands.Recalibrate():
                if self._runner is None:
                    raise BadInputError("There is no camera to set up. Start the table with one.")
                self._runner.start(guided=False)
            case commands.ShowSetup(text):
                if self._announcer.cue is None or self._announcer.cue.note != text:
                    self._announcer.show(Cue(CueKind.SETUP, (), note=text))
            case commands.ReportHealth(part, problem):
                self._note(part, problem)
            case commands.ShutDown():
                self._menu.close()
                controller.pause_silently(True)  # Putting the dice away is not a throw.
                self._announcer.announce(Cue.of(CueKind.INFO, Line.GOODBYE), aloud=True)
                self._shutting_down = True
            case commands.Stop():
                self.stopped = True
            case _:
                raise TypeError(f"not a command: {message!r}")

    @property
    def _watches_board(self) -> bool:
        return not (self._in_setup or self._controller.paused or self._health.problems.get("camera"))

    @property
    def _is_quiet(self) -> bool:
        """Whether a remark would cut off no words, question or menu. A video file runs ahead of the voice."""
        asked = self._controller.question and self._controller.question.cue
        return not (asked or self._menu.is_open) and (self._announcer.silent or not self._gate.live)

    def _note_event(self, event: TableEvent) -> None:
        self._events.append(event)
        self._board.follow(event)

    def _obey(self, press: Press) -> None:
        if self._shutting_down:
            return
        if self._runner and self._in_setup:
            self._runner.cancel()
        elif command := self._meaning_of(press):
            self._dispatch(command)

    def _meaning_of(self, press: Press) -> Command | None:
        """None if the press has been dealt with here."""
        controller, stored_game = self._controller, self._stored_game
        if press.gesture is Gesture.LONG_HOLD:
            return commands.ShutDown() if press.button == PAUSE else None
        if press.gesture is Gesture.HOLD and press.button == PAUSE:
            self._announcer.announce(Cue.of(CueKind.INFO, Line.KEEP_HOLDING), aloud=True)
        elif press.gesture is Gesture.HOLD:
            self._menu.open()
        elif self._menu.is_open:
            return self._menu.press(press.button)
        elif press.button == PAUSE:
            return commands.Pause(not controller.paused)
        elif press.button == AGAIN:
            return commands.Confirm(asked.id) if (asked := controller.just_asked) else commands.SayAgain()
        elif controller.question and controller.question.cue:
            return commands.Dismiss(controller.question.id)
        elif stored_game.undoable_change:
            return commands.UndoGame()
        elif stored_game.undoable is not None:
            return commands.Undo(stored_game.undoable)
        else:
            self._announcer.announce(Cue.of(CueKind.WARN, Line.NOTHING_TO_UNDO))
        return None

    def _take_throws(self) -> None:
        if not self._menu.is_open:
            self._unattended(self._controller.take_throws)

    def _follow_setup(self) -> None:
        """Setup runs on its own thread. The dice that were thrown for it are no roll."""
        was, self._in_setup = self._in_setup, self._runner is not None and self._runner.running
        if was != self._in_setup:
            self._menu.close()
            self._announcer.withdraw_instruction()
            self._controller.ignore_dice()

    def _unattended(self, work: Callable[[], None]) -> None:
        """Nobody waits for the answer to a throw, a button or a timer, so a refusal is announced."""
        try:
            work()
        except GlueckhausError as error:
            line = Line.NOT_POSSIBLE if isinstance(error, BadInputError | DeviceError) else Line.NOT_SAVED
            self._announcer.announce(Cue.of(CueKind.WARN, line))
            self._events.append(RefusedEvent(self.speech.wording.text(line), str(error)))

    def _set_voice(self, command: commands.SetVoice) -> None:
        given = {key: value for key, value in vars(command).items() if value is not None}
        changes = checked_values(options_of(VoiceSettings), given)
        was = self._announcer.voice
        self._announcer.set_voice(replace(was, **changes))
        voice = self._announcer.voice
        if voice.mode != was.mode or given.keys() == {"mode"}:
            self._announcer.announce(Cue.of(CueKind.INFO, MODE_LINES[voice.mode]), aloud=True)
        elif self._menu.is_open:
            self._menu.repeat()
        elif voice.volume != was.volume:
            self._announcer.sound_softly()
        try:
            change_settings(self._data, {"voice": changes})
        except BadInputError as error:
            self._note("settings", f"The voice is changed, but only until the table restarts. {error}")

    def _tick(self) -> None:
        self._follow_setup()
        if self._clock() - self._checked_at >= CHECK_SECONDS:
            self._check_parts()
        if not self._watches_board:
            self._board.look_away(for_good=self._in_setup)
            if self._health.problems.get("board") and self._in_setup:
                self._note("board", None)
        self._announcer.speak_next()
        if self._shutting_down and self._announcer.silent:
            self._shutting_down = False
            self._devices.shut_down()
            self.stopped = True
        elif self._menu.is_open:
            self._menu.tick()
        elif not self._in_setup:
            self._take_throws()
            self._controller.tick()
            for news in self._health.news(self._clock()):
                self._announcer.mention(news)
            self._announcer.catch_up()

    def _check_parts(self) -> None:
        self._checked_at = self._clock()
        for part, problem in self._health.of_devices(self._devices).items():
            self._note(part, problem)
        self._note("voice", self.speech.problem)
        try:
            self._controller.notice_erased_names()
            self._note("log", " ".join(self._logbook.warnings()) or None)
        except GlueckhausError as error:
            self._note("log", str(error))

    def _note(self, part: str, problem: str | None) -> None:
        if self._health.note(part, problem):
            self._events.append(HealthEvent(part, problem))
            self._logbook.record_fault(part, problem)

    def _publish(self) -> None:
        """Draw everything from the state as it is now, and report what has happened."""
        state = self._snapshot()
        if state != self.state:
            self.state = replace(state, version=self.state.version + 1)
        if not (self._runner and self._runner.running):
            afresh, self._glows_shown = self._announcer.glows != self._glows_shown, self._announcer.glows
            self._devices.lights.show(self.state.scene(self._announcer.lit, self._health.troubled), afresh=afresh)
        while self._events:
            self._report(self._events.pop(0), self.state)

    def _snapshot(self) -> TableState:
        stored_game, announcer = self._stored_game, self._announcer
        return TableState(
            game=stored_game.game,
            names=stored_game.names,
            next_rules=stored_game.next_rules,
            revision=stored_game.saved_game.revision,
            roll=stored_game.latest,
            undo=stored_game.undoable,
            undo_game=stored_game.undoable_change,
            question=self._controller.question,
            cue=announcer.cue,
            wording=announcer.wording,
            cue_id=announcer.cues,
            glow=announcer.glow,
            paused=self._controller.paused,
            ready=self._controller.ready
            and not (self._menu.is_open or self._in_setup or self._health.problems.get("camera")),
            in_menu=self._menu.is_open,
            time_left=self._controller.time_left,
            voice=announcer.voice,
            health=dict(self._health.problems),
            simulated=self._simulated,
            wood=self._board.state,
        )
