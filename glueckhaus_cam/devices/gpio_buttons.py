"""Push buttons wired from a pin to ground."""

import functools
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, NamedTuple

from gpiozero import DigitalInputDevice

from glueckhaus_cam.devices.buttons import Gestures, Listener, Press
from glueckhaus_cam.devices.gpio import Gpio
from glueckhaus_cam.devices.worker import REAL_TIME, Timing, Worker

BOUNCE_SECONDS = 0.02  # lgpio wants the level to hold this long, so much more would swallow quick taps.
LOST_EDGE_SECONDS = 0.5  # lgpio reports an edge well within this, even on a busy Pi.
HELD_POLL_SECONDS = 0.05
IDLE_POLL_SECONDS = 1.0


def claim_button(gpio: Gpio, pin: int) -> AbstractContextManager[Any]:
    # Not gpiozero's Button: a press while that opens or closes raises an error on lgpio's thread, and ends it.
    return gpio.claim(DigitalInputDevice, pin, pull_up=True, bounce_time=BOUNCE_SECONDS)


class _Edge(NamedTuple):
    button: int
    down: bool
    seconds: float


class _OpenButtons(NamedTuple):
    devices: dict[int, Any]
    gestures: Gestures
    risen_since: dict[int, float]  # Buttons whose pin is up, though no edge has said so yet.


class PinButtons:
    """Notes each edge as it comes, and turns the edges into presses on a thread of its own."""

    def __init__(self, gpio: Gpio, pins: Sequence[int], timing: Timing = REAL_TIME) -> None:
        self.count = len(pins)
        self._gpio = gpio
        self._pins = pins
        self._clock = timing.clock
        self._listener: Listener | None = None
        self._edges: deque[_Edge] = deque()
        self._stuck: list[int] = []
        self._worker = Worker("buttons", self._open, self._step, timing)
        self._worker.start()

    @property
    def problem(self) -> str | None:
        stuck = (f"Button {button} is stuck down. Free it, or check its wires." for button in self._stuck)
        return self._worker.problem or next(stuck, None)

    def listen(self, listener: Listener | None) -> Listener | None:
        previous, self._listener = self._listener, listener
        return previous

    def close(self) -> None:
        self._worker.close()

    @contextmanager
    def _open(self) -> Iterator[_OpenButtons]:
        self._edges.clear()
        buttons = _OpenButtons({}, Gestures(self._tell), {})
        with ExitStack() as stack:
            for button, pin in enumerate(self._pins, start=1):
                device = stack.enter_context(claim_button(self._gpio, pin))
                if device.is_active:
                    buttons.gestures.found_down(button, self._clock())
                device.when_deactivated = functools.partial(self._note_edge, button, False)
                device.when_activated = functools.partial(self._note_edge, button, True)
                buttons.devices[button] = device
            yield buttons

    def _note_edge(self, button: int, down: bool) -> None:
        # Only enqueue: an exception here would end the one lgpio thread that serves every button.
        self._edges.append(_Edge(button, down, self._clock()))
        self._worker.wake()

    def _tell(self, press: Press) -> None:
        if (listener := self._listener) is not None:
            listener(press)

    def _step(self, buttons: _OpenButtons) -> float:
        gestures, now = buttons.gestures, self._clock()
        while self._edges:
            button, down, seconds = self._edges.popleft()
            (gestures.down if down else gestures.up)(button, seconds)
        gestures.release(now)
        if self._pins_agree(buttons, now):
            gestures.advance(now)
        self._stuck = gestures.stuck(now)
        return HELD_POLL_SECONDS if gestures.busy else IDLE_POLL_SECONDS

    @staticmethod
    def _pins_agree(buttons: _OpenButtons, now: float) -> bool:
        """Whether each button that went down still is. A lost edge must not turn a tap into a shutdown."""
        risen = [button for button in buttons.gestures.buttons_down if not buttons.devices[button].is_active]
        for button in buttons.devices:
            if button not in risen:
                buttons.risen_since.pop(button, None)
            elif now - buttons.risen_since.setdefault(button, now) > LOST_EDGE_SECONDS:
                buttons.gestures.forget(button)
        return not risen
