"""Counts wrong PINs, so that nobody can try them all."""

import threading
from collections import deque

from glueckhaus_cam import limits


class Guesses:
    """Limits each address, and all of them together, since a phone can change its address."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def admit(self, address: str, seconds: float) -> bool:
        """Whether this address may guess now. The guess counts at once, so that guesses sent together all count."""
        with self._lock:
            while self._recent and seconds - self._recent[0][0] >= limits.PIN_GUESS_SECONDS:
                self._recent.popleft()
            own = sum(guesser == address for _, guesser in self._recent)
            if own >= limits.MAX_PIN_GUESSES or len(self._recent) >= limits.MAX_PIN_GUESSES_IN_ALL:
                return False
            self._recent.append((seconds, address))
            return True

    def forgive(self, address: str) -> None:
        """Forget the guesses of an address that has got it right."""
        with self._lock:
            self._recent = deque(guess for guess in self._recent if guess[1] != address)
