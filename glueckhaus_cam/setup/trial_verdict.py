"""Whether an owner's dice will do, from a few checked pictures. It claims no more than so few can show."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from glueckhaus_cam.camera.trial_pictures import TrialPicture
from glueckhaus_cam.setup import problems
from glueckhaus_cam.vision.dice.reading import most_blur_px

LEAST_PICTURES = 5
PICTURES_A_DOUBT = 10  # More questions than one in so many throws would hold up a game.
MOST_GLARE_AT_DICE = 0.03
CHANCE_OF_WORSE = 0.05

TOO_SMALL = "The dice are too small in the picture. Go closer, or use larger dice."
TOO_SLANTED = "The view is too slanted. Hold the camera more above the dice."
TOO_DARK = "The pictures are too dark. Add light."
TOO_BLURRED = "The pictures are blurred. Hold still, and go no closer than the camera can focus."
IN_GLARE = "There is glare on or around the dice. Use no flash, shade them, or lay them on matt cloth."
UNSEEN = "The dice cannot be made out. Lay them apart, on plain cloth of another colour, or use dice with clearer pips."
UNTEACHABLE = "Lessons have not helped enough. Use dice with clearer pips, or a plainer cloth."


class VerdictKind(StrEnum):
    GOOD = "good"
    LESSONS = "lessons"
    BAD = "bad"
    TOO_FEW = "too-few"


@dataclass(frozen=True)
class CheckedPicture:
    """A picture, and what its owner says that it shows."""

    picture: TrialPicture
    faces: tuple[int | None, ...]  # For each die that was read. None: it is no die.
    missed: tuple[int, ...] = ()  # The faces of dice that were not found.

    @property
    def true_faces(self) -> tuple[int, ...]:
        return (*(face for face in self.faces if face), *self.missed)

    @property
    def unseen(self) -> bool:
        return bool(self.missed) or not self.picture.reading.dice

    @property
    def asked(self) -> bool:
        """A table would ask, or say that a die is missing."""
        return not self.picture.reading.sure or not self.picture.reading.dice

    @property
    def wrong(self) -> bool:
        read = tuple(die.face for die in self.picture.reading.dice)
        return not self.asked and (self.faces != read or bool(self.missed))


@dataclass(frozen=True)
class TrialVerdict:
    """One plain answer, with its grounds."""

    kind: VerdictKind
    title: str
    lines: tuple[str, ...]


def verdict_on(pictures: Sequence[CheckedPicture], taught: bool) -> TrialVerdict:
    """`taught` says that every face has had its lessons, so that more would not help."""
    wrong, asked = sum(each.wrong for each in pictures), sum(each.asked for each in pictures)
    failed = [each for each in pictures if each.wrong or each.asked]
    tally = (
        f"Pictures read right: {len(pictures) - len(failed)} of {len(pictures)}. In doubt: {asked}. Misread: {wrong}."
    )
    causes = _causes(failed)
    needed = PICTURES_A_DOUBT if (wrong, asked) == (0, 1) else LEAST_PICTURES  # One doubt may be chance.
    if len(pictures) < needed:
        more = f"Add at least {needed - len(pictures)} more, each of a new throw."
        return TrialVerdict(VerdictKind.TOO_FEW, "Too few pictures to tell", (tally, *causes, more))
    if not wrong and asked * PICTURES_A_DOUBT <= len(pictures):
        return TrialVerdict(VerdictKind.GOOD, "These dice will do", (tally, *_reservations(pictures, asked)))
    if causes or taught:
        return TrialVerdict(VerdictKind.BAD, "These dice will not do like this", (tally, *(causes or [UNTEACHABLE])))
    promise = "The dice are found, and lessons usually settle such faces. Only new pictures can show that they have."
    return TrialVerdict(VerdictKind.LESSONS, "These dice should do after lessons", (tally, promise))


def worst_share(failures: int, tries: int) -> float:
    """The highest rate of failure that would still give so few, one time in twenty (Clopper and Pearson's bound)."""

    def chance(share: float) -> float:
        return sum(math.comb(tries, n) * share**n * (1 - share) ** (tries - n) for n in range(failures + 1))

    return next((percent / 100 for percent in range(100) if chance(percent / 100) <= CHANCE_OF_WORSE), 1.0)


def _causes(failed: Sequence[CheckedPicture]) -> list[str]:
    """What most of the failed pictures have in common. One alone may be a slip of the hand."""
    most = max(1, len(failed) / 2)
    counts = Counter(flaw for each in failed for flaw in _flaws(each.picture))
    causes = [flaw for flaw, count in counts.items() if count > most]
    return causes or [UNSEEN] * (sum(each.unseen for each in failed) > most)


def _flaws(picture: TrialPicture) -> list[str]:
    """What is wrong with a picture, and no lesson can mend."""
    dice = picture.reading.dice
    die_px = statistics.median(die.size for die in dice) if dice else None
    most_blur = problems.BLURRED_DIE_WIDTHS * die_px if die_px else most_blur_px(max(picture.size))
    found = {
        TOO_SMALL: die_px is not None and die_px < problems.GOOD_DIE_PX,
        TOO_SLANTED: problems.seen_too_aslant(dice),
        TOO_DARK: picture.brightness < problems.DIM,
        TOO_BLURRED: (picture.blur_px or 0) > most_blur,
        IN_GLARE: picture.glare > MOST_GLARE_AT_DICE,
    }
    return [flaw for flaw, is_there in found.items() if is_there]


def _reservations(pictures: Sequence[CheckedPicture], asked: int) -> list[str]:
    lines = [
        f"{len(pictures)} pictures cannot prove much: in light like this, the table might still have trouble with up "
        f"to {worst_share(asked, len(pictures)):.0%} of throws. More pictures narrow that down."
    ]
    if unseen := sorted(set(range(1, 7)) - {face for each in pictures for face in each.true_faces}):
        lines.append(f"No picture shows these faces: {', '.join(map(str, unseen))}.")
    return lines
