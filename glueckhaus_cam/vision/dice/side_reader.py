"""Reads the tops of dice that are seen from the side, with a network that is shown which way is up."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.vision.dice.classifier import UPRIGHT_ANGLES, Classifier
from glueckhaus_cam.vision.dice.finder import apart
from glueckhaus_cam.vision.dice.lean import ASLANT, Up, find_up
from glueckhaus_cam.vision.dice.networks import Spot
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason

PLAIN_FROM_THE_SIDE = 0.9  # Confidence. A die that is seen aslant, and has less, is read again.
WORTH_A_SIDE_LOOK = 0.4  # Presence.


class SideReader:
    """The first classifier reads whichever face is turned most to the camera. This one reads the top."""

    def __init__(self, models: Path) -> None:
        self._classifier = Classifier(models / "side_classifier.onnx", UPRIGHT_ANGLES)

    def by_their_tops(self, frame: Frame, dice: Sequence[Die], earlier: Sequence[Die]) -> list[Die]:
        """The dice, with those read again that need it. Two dice must agree on up: a lone one may just be cocked."""
        up = find_up([*earlier, *dice])
        aslant = [die for die in dice if up and _needs_side_look(die, dice, up)]
        if not (up and aslant):
            return list(dice)
        centred = self._classifier.centre(frame, [_top_of(die, up.at(die.place)) for die in aslant])
        # The spots of a top and its side now fall together.
        tops = apart(replace(top, score=die.presence) for top, die in zip(centred, aslant, strict=True))
        read = zip(self._classifier.classify_quickly(frame, tops), tops, strict=True)
        # This network knows little of clutter, so it never makes a thing more of a die.
        again = [replace(die, presence=min(die.presence, top.score)) for die, top in read]
        again += [die for die in dice if die not in aslant]
        up = find_up([*earlier, *again])
        borne_out = up and max(up.witnesses, sum(not (die.doubt or up.leans(die)) for die in again)) > 1
        return again if borne_out else list(dice)

    def again(self, frame: Frame, die: Die, looks: slice) -> Die:
        return self._classifier.classify(frame, [_top_of(die, die.normal)], looks)[0]


def _needs_side_look(die: Die, dice: Sequence[Die], up: Up) -> bool:
    alone = all(abs(die.place - other.place) > die.size for other in dice if other is not die)  # Or that is its side.
    plain = alone and die.confidence > PLAIN_FROM_THE_SIDE and not (die.doubt or up.leans(die))
    settled = plain or die.doubt is Reason.NOT_PIPS
    return abs(up.at(die.place)) > ASLANT and die.presence > WORTH_A_SIDE_LOOK and not settled


def _top_of(die: Die, up: complex) -> Spot:
    """The face that was seen lies half a die from its middle, along its normal. So does the top, along `up`."""
    top = die.place + (up - die.normal) * die.size / 2
    return Spot(top.real, top.imag, die.size, 1, up / abs(up))
