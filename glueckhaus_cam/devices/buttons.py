"""What a volunteer can do with a button, and how it is told from going down and up."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

HOLD_SECONDS = 1.5  # Well past a slow, deliberate press.
LONG_HOLD_SECONDS = 5.0  # Time enough to hear the tick of a hold and let go.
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
    spent: bool = False  # It has acted, or never will.
    ticked: bool = False
    crowded: bool = False  # Another button was down too, as under a bag or an elbow: it may not count as held.


class Gestures:
    """A press and a hold act when the button comes up; a long hold acts while it is still down."""

    def __init__(self, on_press: Listener, on_held: Callable[[], None]) -> None:
        self._on_press = on_press
        self._on_held = on_held
        self._pushes: dict[int, _Push] = {}

    @property
    def buttons_down(self) -> list[int]:
        return list(self._pushes)

    def found_down(self, button: int, now: float) -> None:
        """A button that is down from the start is jammed or miswired, and must not shut the table down at each boot."""
        self._pushes[button] = _Push(now, spent=True)

    def down(self, button: int, now: float) -> None:
        self.forget(button)
        others = [push for push in self._pushes.values() if not push.spent]
        for push in others:
            push.crowded = True
        self._pushes[button] = _Push(now, crowded=bool(others))

    def up(self, button: int, now: float) -> None:
        push = self._pushes.pop(button, None)
        if push is None or push.spent:
            return
        seconds = now - push.since
        if seconds < HOLD_SECONDS:
            self._on_press(Press(button, Gesture.PRESS))
        elif not push.crowded:
            self._on_press(Press(button, Gesture.HOLD if seconds < LONG_HOLD_SECONDS else Gesture.LONG_HOLD))

    def forget(self, button: int) -> None:
        self._pushes.pop(button, None)

    def advance(self, now: float) -> None:
        for button, push in self._pushes.items():
            seconds = now - push.since
            if push.spent or seconds < HOLD_SECONDS:
                continue
            if push.crowded:
                push.spent = True
            elif seconds >= LONG_HOLD_SECONDS:
                push.spent = True
                self._on_press(Press(button, Gesture.LONG_HOLD))
            elif not push.ticked:
                push.ticked = True
                self._on_held()

    def stuck(self, now: float) -> list[int]:
        return [button for button, push in self._pushes.items() if now - push.since > STUCK_SECONDS]
