"""Draws a reading on its frame."""

import cv2

from glueckhaus_cam.vision.dice.reading import Frame, Reading, Reason

SURE_COLOUR, DOUBT_COLOUR = (90, 220, 60), (0, 150, 255)


def annotate(frame: Frame, reading: Reading) -> Frame:
    """A copy with each die ringed and named. Doubt shows as a question mark as well as a colour."""
    marked = frame.copy()
    for die in reading.dice:
        colour = DOUBT_COLOUR if die.doubt else SURE_COLOUR
        weight, scale = max(1, round(die.size / 24)), max(0.45, die.size / 55)
        cv2.circle(marked, (round(die.x), round(die.y)), round(die.size * 0.85), colour, weight, cv2.LINE_AA)
        label = {None: f"{die.face}", Reason.COCKED: "cocked?", Reason.NOT_PIPS: "no pips?"}.get(
            die.doubt, f"{die.face}?"
        )
        (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
        left = max(0, min(round(die.x + die.size * 0.65), frame.shape[1] - width - 4))
        bottom = max(height + 6, round(die.y - die.size * 0.65))
        cv2.rectangle(marked, (left, bottom - height - 6), (left + width + 4, bottom), colour, -1)
        cv2.putText(
            marked, label, (left + 2, bottom - 3), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), weight, cv2.LINE_AA
        )
    return marked
