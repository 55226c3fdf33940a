"""The state as lights."""

from glueckhaus_cam.devices.lights import Pattern, Scene, Status
from glueckhaus_cam.rules.board import Action
from glueckhaus_cam.table.doubts import IGNORED
from glueckhaus_cam.table.state import TableState

PATTERNS: dict[Action | None, Pattern] = {
    Action.PAY: Pattern.PAY,
    Action.TAKE: Pattern.TAKE,
    Action.PIG: Pattern.TAKE,
    Action.KING: Pattern.TAKE,
}


def scene_for(state: TableState, troubled: bool) -> Scene:
    return Scene(state.glow.squares, PATTERNS.get(state.glow.action, Pattern.STEADY), _status(state, troubled))


def _status(state: TableState, troubled: bool) -> Status:
    if state.paused:
        return Status.PAUSED
    if state.question and state.question.reason != IGNORED:
        return Status.ASKING
    return Status.TROUBLE if troubled else Status.READY
