"""What the watcher reports."""

from dataclasses import dataclass

from glueckhaus_cam.vision.dice.reading import Die, Reason


@dataclass(frozen=True)
class Throw:
    """Dice that came to rest, counted once."""

    dice: tuple[Die, ...]
    delay: float  # Seconds from rest to this decision, by the frames' own clock.

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(sorted(die.face for die in self.dice))

    @property
    def confidence(self) -> float:
        return min(die.confidence for die in self.dice)


@dataclass(frozen=True)
class Unsure:
    """Fresh dice that cannot be counted as they lie. Reported once."""

    reason: Reason
    dice: tuple[Die, ...]
    complete: bool = True  # These are as many dice as a throw has.

    @property
    def faces(self) -> tuple[int, ...] | None:
        """As they were read, if there are as many dice as a throw has."""
        return tuple(sorted(die.face for die in self.dice)) if self.complete and self.dice else None

    @property
    def guess(self) -> tuple[int, ...] | None:
        """The faces to ask about, when a yes would settle it."""
        settles = self.reason in (Reason.UNCERTAIN, Reason.MAYBE_PUSHED, Reason.RESTLESS, Reason.UNSEEN)
        return self.faces if settles else None

    @property
    def confidence(self) -> float:
        return min((die.confidence for die in self.dice), default=0.0)
