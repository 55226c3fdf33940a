"""How long work tells a page or a terminal how far it has come."""

from collections.abc import Callable

Progress = Callable[[float | None, str], None]  # The share that is done, if it is known, and what is being done.
