"""What a volunteer can do with a button, and how it is told from going down and up."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

SHORTEST_PRESS_SECONDS = 0.05  # Noise in a long wire is shorter than this, and a finger's quickest tap is longer.
RELEASE_SECONDS = 0.04  # A button that is down again this soon was never let go.
HOLD_SECONDS = 1.5  # Well past a slow, deliberate press.
LONG_HOLD_SECONDS = 5.0  # Time enough to hear what a hold will lead to, and let go.
STUCK_SECONDS = 30.0  # Nobody holds a button this long.


class Gesture(StrEnum):
    PRESS = "press"
    HOLD = "hold"
    LONG_HOLD = "long-hold"


@dataclass(frozen=True)
class Press:
    button: int  # From 1.
    gesture: Gesture


Listener = Callable[[Press], None]


class Buttons(Protocol):
    @property
    def problem(self) -> str | None: ...

    @property
    def count(self) -> int: ...

    def listen(self, listener: Listener | None) -> Listener | None:
        """Send presses to this listener, which must only enqueue them. Returns the listener that it replaces."""


@dataclass
class _Push:
    since: float
    down_at: float  # Later than `since` if the contact broke for a moment.
    up_at: float | None = None
    firm: bool = False  # It has been down, without a break, for as long as a finger takes.
    held: bool = False
    spent: bool = False  # It will do nothing more.
    crowded: bool = False  # Another button was down too, as under a bag or an elbow: it may not count as held.


class Gestures:
    """A press acts when the button comes up. A hold, and then a long hold, act while it is still down."""

    def __init__(self, on_press: Listener) -> None:
        self._on_press = on_press
        self._pushes: dict[int, _Push] = {}

    @property
    def busy(self) -> bool:
        """Whether `advance` may soon have something to do."""
        return bool(self._pushes)

    @property
    def buttons_down(self) -> list[int]:
        return [button for button, push in self._pushes.items() if push.up_at is None]

    def found_down(self, button: int, now: float) -> None:
        """A button that is down from the start is jammed or miswired, and must not shut the table down at each boot."""
        self._pushes[button] = _Push(now, now, spent=True)

    def down(self, button: int, now: float) -> None:
        self.release(now)
        push = self._pushes.get(button)
        if push is not None and push.up_at is not None:
            push.down_at, push.up_at = now, None
        else:
            self._pushes[button] = _Push(now, now)

    def up(self, button: int, now: float) -> None:
        push = self._pushes.get(button)
        if push is not None and push.up_at is None:
            self._follow(button, push, now)
            push.up_at = now

    def forget(self, button: int) -> None:
        self._pushes.pop(button, None)

    def advance(self, now: float) -> None:
        self.release(now)
        for button in self.buttons_down:
            self._follow(button, self._pushes[button], now)

    def stuck(self, now: float) -> list[int]:
        return [button for button in self.buttons_down if now - self._pushes[button].since > STUCK_SECONDS]

    def _follow(self, button: int, push: _Push, now: float) -> None:
        """Act on how long a button has been down."""
        push.firm |= now - push.down_at >= SHORTEST_PRESS_SECONDS
        if push.spent or not push.firm:
            return
        for other in map(self._pushes.__getitem__, self.buttons_down):
            if other is not push and not other.spent and now - other.down_at >= SHORTEST_PRESS_SECONDS:
                push.crowded = other.crowded = True
        seconds = now - push.since
        if seconds >= HOLD_SECONDS and push.crowded:
            push.spent = True
        elif seconds >= HOLD_SECONDS and not push.held:
            push.held = True
            self._on_press(Press(button, Gesture.HOLD))
        if seconds >= LONG_HOLD_SECONDS and not push.spent:
            push.spent = True
            self._on_press(Press(button, Gesture.LONG_HOLD))

    def release(self, now: float) -> None:
        """Act on the buttons that have stayed up."""
        for button, push in list(self._pushes.items()):
            if push.up_at is not None and now - push.up_at >= RELEASE_SECONDS:
                del self._pushes[button]
                if push.firm and not (push.held or push.spent):
                    self._on_press(Press(button, Gesture.PRESS))
