"""Puts a table together from its parts and runs it, for `play` and `demo`."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import click

from glueckhaus_cam.app.camera_link import CameraLink
from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.app.pages import Pages
from glueckhaus_cam.app.roll_input import RollInput
from glueckhaus_cam.app.service import failing_aloud
from glueckhaus_cam.app.terminal import Terminal
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.devices.devices import Devices, open_devices
from glueckhaus_cam.devices.notify import Notifier
from glueckhaus_cam.errors import BadInputError, GlueckhausError
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.logbook.recovery.restore import finish_restore
from glueckhaus_cam.processes import is_service
from glueckhaus_cam.settings import CameraSettings, Settings, prepare_settings, prepare_unattended
from glueckhaus_cam.settings.file import replace_settings
from glueckhaus_cam.settings.restarter import Restarter
from glueckhaus_cam.setup.runner import NOT_SET_UP, SetupRunner
from glueckhaus_cam.table.commands import ReportHealth, ShowSetup, StartGame, Stop
from glueckhaus_cam.table.stored_game import choice_for
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.vision.tray.calibration import Calibration, load_calibration

TURN_SECONDS = 0.2  # The longest that the working loop sleeps. A command wakes it at once.
LAST_WORDS_SECONDS = 8  # For the last cue to be heard, when typed rolls or a film run out.

port_option = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port of the pages.")
no_web_option = click.option("--no-web", is_flag=True, help="Serve no pages.")


@dataclass(frozen=True)
class Plan:
    """What the command line asked for. None leaves it to the settings, or to the open game."""

    data: Path
    start: StartGame | None
    source: str | None
    rolls: str | None = None
    squares: Calibration | None = None  # In place of the stored calibration.
    throws: int | None = None
    port: int | None = None
    no_web: bool = False
    simulate: bool = False
    as_json: bool = False
    last_port: int | None = None  # After a restart, the pages stay where the browsers look for them.
    by_starter: bool = False

    @property
    def is_unattended(self) -> bool:
        """Whether a mistake in the settings can be mended only on the pages, so that the table must start anyway."""
        return self.by_starter or is_service()


@dataclass(frozen=True)
class Parts:
    table: Table
    devices: Devices
    link: CameraLink | None
    pages: Pages | None
    runs_out: bool  # Typed rolls and a film end by themselves.


def run_table(plan: Plan) -> None:
    """All that can be refused is checked before the game is touched."""
    if plan.no_web and plan.port is not None:
        raise BadInputError("--port is for the pages, and --no-web turns them off. Leave out one of the two.")
    terminal = Terminal(plan.as_json, redraw=plan.rolls is None, nameless=is_service())
    roll_input = None if plan.rolls is None else RollInput(plan.rolls, terminal)
    restarter = Restarter(plan.data)
    with failing_aloud(plan.data, plan.simulate), data_lock(plan.data), ExitStack() as stack:
        parts = _assemble(plan, terminal, restarter, stack)
        while _work(parts, plan.start, terminal, roll_input):
            plan = replace(plan, port=None, last_port=parts.pages.port if parts.pages else None)
            stack.close()
            terminal = Terminal(plan.as_json, redraw=True, nameless=is_service())
            plan, parts = _restart(plan, terminal, restarter, stack)
        if parts.runs_out and not plan.simulate:
            parts.devices.speaker.wait(LAST_WORDS_SECONDS)
        for rolls_from in (parts.link, roll_input):
            if rolls_from:
                rolls_from.check()


def _restart(plan: Plan, terminal: Terminal, restarter: Restarter, stack: ExitStack) -> tuple[Plan, Parts]:
    """Settings with which the table cannot start are taken back, so that its pages always return."""
    restart = restarter.take()
    if plan.source != SourceKind.DEMO:  # The demo's film begins again, and so must its game.
        plan = replace(plan, start=None)
    try:
        for step in restart.steps:
            _run_with_watchdog_fed(step)
        changed = replace(plan, source=None) if restart.chooses_camera and plan.squares is None else plan
        parts = _assemble(changed, terminal, restarter, stack)
        if parts.runs_out and plan.source != SourceKind.DEMO:
            raise BadInputError("A video or the demo is no camera. Choose one by its picture.")
        return changed, parts
    except GlueckhausError as error:
        stack.close()
        restarter.problem = str(error)
        if restart.old_settings is not None:
            replace_settings(plan.data, restart.old_settings)
            restarter.problem += " The settings are as they were."
        return plan, _assemble(plan, terminal, restarter, stack)


def _assemble(plan: Plan, terminal: Terminal, restarter: Restarter, stack: ExitStack) -> Parts:
    finish_restore(plan.data)
    settings, settings_note = (prepare_unattended if plan.is_unattended else prepare_settings)(plan.data)
    calibration, calibration_note = load_calibration(plan.data)
    source, source_note = _source(plan, settings)
    if plan.squares and source is None:
        raise BadInputError("--squares needs a camera. Give --source, or leave --squares out.")
    if plan.start is not None:
        choice_for(plan.start, settings.rules)

    logbook = stack.enter_context(Logbook(plan.data))  # After the checks, since it upgrades an old log.
    devices = stack.enter_context(open_devices(settings, plan.simulate, plan.data))
    devices.lights.set_map(calibration.lights if calibration else {})
    table = Table(plan.data, settings, logbook, devices, report=terminal.report, simulated=plan.simulate)
    for part, note in (("settings", settings_note or source_note), ("calibration", calibration_note)):
        if note:
            table.submit(ReportHealth(part, note))

    calibration = plan.squares or calibration
    link = CameraLink(table, source, calibration, plan.data, settings.table.dice_cup) if source else None
    camera = stack.enter_context(closing(link.camera)) if link else None
    runner = SetupRunner(camera, plan.data, devices, on_say=lambda phrases: table.submit(ShowSetup(phrases)))
    stack.callback(runner.close)
    web = replace(settings.web, port=plan.last_port or settings.web.port)
    pages = None if plan.no_web else Pages(table, plan.data, runner, camera, restarter, web, plan.port)
    if pages:
        stack.callback(pages.close)
    if link:
        table.attach(link.camera, link.camera.source.live, runner)
        link.start()
        runner.play_lessons.start(lambda problem: _report_lessons(table, problem), terminal.note)

    for note in (*devices.notes, *_calibration_hint(source, calibration)):
        terminal.note(note)
    runs_out = plan.rolls is not None or (source is not None and not source.live)
    restarter.possible = plan.source == SourceKind.DEMO or not (runs_out or plan.squares)
    return Parts(table, devices, link, pages, runs_out)


def _work(parts: Parts, start: StartGame | None, terminal: Terminal, roll_input: RollInput | None) -> bool:
    """The working loop. It alone feeds the watchdog, so systemd restarts a table that no longer answers.

    Returns whether it ended for a restart in place.
    """
    table, pages, notifier = parts.table, parts.pages, Notifier()
    with _stopping_on_signals(table):
        if pages:
            pages.tend(terminal)
        table.open(start, keep_pause=not parts.runs_out)  # Typed rolls and a video have nobody to end a stored pause.
        if roll_input:
            roll_input.start(table)
        notifier.ready()
        while not (table.stopped or terminal.gone or (pages and pages.want_restart)):
            table.step(TURN_SECONDS)
            notifier.alive(time.monotonic())
            if pages:
                pages.tend(terminal)
        restarts = not (table.stopped or terminal.gone)
        if restarts:
            table.do(Stop())
        else:
            notifier.stopping()
        table.close()
    return restarts


def _run_with_watchdog_fed(step: Callable[[], object]) -> None:
    notifier = Notifier()
    with ThreadPoolExecutor(1, "restart") as thread:
        done = thread.submit(step)
        while not wait([done], TURN_SECONDS).done:
            notifier.alive(time.monotonic())
        done.result()


@contextmanager
def _stopping_on_signals(table: Table) -> Iterator[None]:
    """A signal joins the queue, so that it never falls between storing a roll and announcing it."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As nohup leaves it.
        signals.append(signal.SIGHUP)  # The starter's window is closed.
    handlers = [signal.signal(number, lambda *_: table.submit(Stop())) for number in signals]
    try:
        yield
    finally:
        for number, handler in zip(signals, handlers, strict=True):
            signal.signal(number, handler)


def _source(plan: Plan, settings: Settings) -> tuple[Source | None, str | None]:
    """The source, and a note if it is not the one that the settings name."""
    camera = settings.camera
    text = camera.source if plan.source is None else plan.source
    if plan.rolls is not None or text.strip().lower() == "none":
        return None, None
    try:
        source = Source.parse(text, camera.profile, camera.mains_hertz, plan.throws)
        return replace(source, demo_board=plan.squares is not None), None
    except BadInputError as error:
        if plan.source is not None:
            raise
        mistake = f"camera.source in the settings: {error}"
        if not plan.is_unattended:
            raise BadInputError(mistake) from error
        any_camera = Source.parse(CameraSettings().source, camera.profile, camera.mains_hertz)
        return any_camera, f"{mistake} Until it is mended and the table restarts, any camera is used."


def _calibration_hint(source: Source | None, calibration: Calibration | None) -> list[str]:
    if source is None or not source.live or calibration is not None:
        return []
    return [f"{NOT_SET_UP} Set it up on the staff page."]


def _report_lessons(table: Table, problem: str | None) -> None:
    table.submit(ReportHealth("lessons", problem))
