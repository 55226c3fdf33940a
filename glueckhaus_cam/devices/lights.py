"""The lights of the squares and the status light, always drawn from one scene."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Protocol

from glueckhaus_cam.devices.worker import REAL_TIME, Timing, Worker

Colour = tuple[int, int, int]  # Red, green, blue.
Paint = Callable[[Sequence[Colour]], None]  # Sets every LED of a panel. A plain LED is on for any colour but DARK.

DARK = (0, 0, 0)
WHITE = (255, 255, 255)
GREEN = (0, 255, 0)
AMBER = (255, 110, 0)

BEAT_SECONDS = 0.2  # So nothing flashes more than three times a second, which could bring on a seizure.
LIGHT_SHOW_BEATS = 12

SQUARE_ORDER = (2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 4)  # As wired, until setup finds otherwise. Few boards have a 4.
DEFAULT_MAP = {square: led for led, square in enumerate(SQUARE_ORDER)}


class Pattern(StrEnum):
    STEADY = "steady"
    TAKE = "take"
    PAY = "pay"
    DONE = "done"  # The camera has seen the coins move.


class Status(StrEnum):
    OFF = "off"
    READY = "ready"
    ASKING = "asking"
    PAUSED = "paused"
    TROUBLE = "trouble"


class Look(NamedTuple):
    rhythm: str  # One character a beat, repeated: "#" is lit.
    colour: Colour = WHITE

    def colour_at(self, beat: int) -> Colour:
        return self.colour if self.rhythm[beat % len(self.rhythm)] == "#" else DARK


PATTERN_LOOKS = {
    Pattern.STEADY: Look("#"),
    Pattern.TAKE: Look("#.#.######", GREEN),
    Pattern.PAY: Look("#######...", AMBER),
    Pattern.DONE: Look("#" * 19 + ".", GREEN),
}
STATUS_LOOKS = {
    Status.OFF: Look("."),
    Status.READY: Look("#"),
    Status.ASKING: Look("#."),
    Status.PAUSED: Look("#####....."),
    Status.TROUBLE: Look("#.#......."),
}


@dataclass(frozen=True)
class Scene:
    squares: tuple[int, ...] = ()
    pattern: Pattern = Pattern.STEADY
    status: Status = Status.OFF
    light_show: bool = False  # At first a light runs along the other squares, while these stay lit.


class Lights(Protocol):
    @property
    def problem(self) -> str | None: ...

    @property
    def scene(self) -> Scene: ...

    @property
    def led_count(self) -> int: ...

    def show(self, scene: Scene, afresh: bool = False) -> None:
        """Replace the whole scene. `afresh` marks a new roll, which must be seen even if it lights the same square."""

    def light_led(self, led: int | None) -> None:
        """Light one LED alone, whatever its square. None goes back to the scene."""

    def set_map(self, leds: Mapping[int, int]) -> None:
        """Say which LED lies at each square. An empty map means DEFAULT_MAP."""


class Panel(NamedTuple):
    """Some LEDs that work or fail together."""

    led_count: int
    open: Callable[[], AbstractContextManager[Paint]]


@dataclass(frozen=True)
class Display:
    """All that decides which LED is lit at a given moment."""

    scene: Scene
    leds: Mapping[int, int]
    since: float = 0.0  # When the squares' pattern starts; they are dark before it.
    single_led: int | None = None

    def squares_at(self, now: float, led_count: int) -> list[Colour]:
        if self.single_led is not None:
            return [WHITE if led == self.single_led else DARK for led in range(led_count)]
        lit = {self.leds.get(square) for square in self.scene.squares} if now >= self.since else set()
        look, beat = PATTERN_LOOKS[self.scene.pattern], self._beat(now)
        if self.scene.light_show and 0 <= beat < LIGHT_SHOW_BEATS:
            running = {led for led in self.leds.values() if (led - beat) % 3 == 0}
            return [look.colour if led in lit else WHITE if led in running else DARK for led in range(led_count)]
        colour = look.colour_at(beat)
        return [colour if led in lit else DARK for led in range(led_count)]

    def status_at(self, now: float) -> list[Colour]:
        return [STATUS_LOOKS[self.scene.status].colour_at(self._beat(now))]

    def until_next_beat(self, now: float) -> float:
        return BEAT_SECONDS - (now - self.since) % BEAT_SECONDS

    def _beat(self, now: float) -> int:
        return int((now - self.since) // BEAT_SECONDS)


class BoardLights:
    """Each panel has its own thread, so the status light can still report that the squares have failed.

    Every LED is set again on every beat: a strip cannot say that it was unplugged, and must be right when it returns.
    """

    def __init__(self, squares: Panel | None, status: Panel | None, timing: Timing = REAL_TIME) -> None:
        self.led_count = squares.led_count if squares else 0
        self._clock = timing.clock
        self._lock = threading.Lock()
        self._display = Display(Scene(), DEFAULT_MAP)
        panels = (("lights", squares, self._paint_squares), ("status light", status, self._paint_status))
        self._workers = [Worker(name, panel.open, step, timing) for name, panel, step in panels if panel]
        for worker in self._workers:
            worker.start()

    @property
    def problem(self) -> str | None:
        """A table that is said to have no lights may well have no status light either."""
        return next(filter(None, (worker.problem for worker in self._workers)), None) if self.led_count else None

    @property
    def scene(self) -> Scene:
        return self._display.scene

    def show(self, scene: Scene, afresh: bool = False) -> None:
        with self._lock:
            old, since = self._display.scene, self._display.since
            if (scene.squares, scene.pattern) != (old.squares, old.pattern):
                since = self._clock()
            elif afresh:
                since = self._clock() + BEAT_SECONDS
            self._draw(replace(self._display, scene=scene, since=since))

    def light_led(self, led: int | None) -> None:
        with self._lock:
            self._draw(replace(self._display, single_led=led))

    def set_map(self, leds: Mapping[int, int]) -> None:
        with self._lock:
            self._draw(replace(self._display, leds=dict(leds) or DEFAULT_MAP))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _draw(self, display: Display) -> None:
        if display != self._display:
            self._display = display
            for worker in self._workers:
                worker.wake()

    def _paint_squares(self, paint: Paint) -> float:
        display, now = self._display, self._clock()
        paint(display.squares_at(now, self.led_count))
        return display.until_next_beat(now)

    def _paint_status(self, paint: Paint) -> float:
        display, now = self._display, self._clock()
        paint(display.status_at(now))
        return display.until_next_beat(now)
