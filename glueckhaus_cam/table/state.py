"""What the table looks like now. Lights, pages and the terminal are all drawn from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from glueckhaus_cam.devices.lights import Pattern, Scene, Status
from glueckhaus_cam.rules.board import Action
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.settings import VoiceSettings
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.announcer import Topic
from glueckhaus_cam.table.board_controller import BoardState
from glueckhaus_cam.table.cues import CELEBRATED, Cue, Glow, Names
from glueckhaus_cam.table.doubts import OpenQuestion
from glueckhaus_cam.table.events import CoinCounts, Json, RollFacts, flat_json
from glueckhaus_cam.table.game_clock import TimeLeft
from glueckhaus_cam.table.stored_game import Roll

__all__ = ["Json", "TableState"]

PATTERNS: dict[Action | None, Pattern] = {
    Action.PAY: Pattern.PAY,
    Action.TAKE: Pattern.TAKE,
    Action.PIG: Pattern.TAKE,
    Action.KING: Pattern.TAKE,
}


@dataclass(frozen=True)
class TableState:
    """A snapshot that any thread may read."""

    game: Game
    names: Names
    next_rules: HouseRules
    revision: int  # Changes only when the game does, and survives a restart.
    roll: Roll | None
    last_command: str | None  # Its id, by which a page knows a change of its own.
    undo: str | None  # What an undo would take back.
    question: OpenQuestion | None
    cue: Cue | None
    wording: Wording
    cue_id: int
    glow: Glow
    paused: bool
    ready: bool  # Visitors are invited to throw.
    topic: Topic
    buttons_fitted: bool
    buttons_locked: bool
    chart_shown: bool
    time_left: TimeLeft | None
    voice: VoiceSettings
    health: Mapping[str, str | None]
    simulated: bool
    wood: BoardState | None  # None unless the camera watches the board.
    version: int = field(default=0, compare=False)  # Grows when anything above changes.

    @property
    def say(self) -> str:
        return self.cue.text(self.wording) if self.cue else ""

    @property
    def words(self) -> str:
        """What the pages print: the cue, but an open question for as long as the table waits for its answer."""
        if self.question and self.question.cue and self.topic <= Topic.JUST_ASKED and not self.paused:
            return self.question.cue.text(self.wording)
        return self.cue.without_result().text(self.wording) if self.cue and self.game.over else self.say

    def as_json(self) -> Json:
        game, names = self.game, self.names
        sentences = list(map(self.wording.text, self.cue.phrases)) if self.cue else []
        return {
            "version": self.version,
            "revision": self.revision,
            "rules": game.rules.as_json(),
            "next_rules": self.next_rules.as_json(),
            "walk_up": game.rules.walk_up,
            **flat_json(CoinCounts.of(game, names)),
            "house": game.house,
            "players": self._players(),
            "turn": None if game.turn is None else names[game.turn],
            "loans": [
                {"lender": names[loan.lender], "borrower": names[loan.borrower], "coins": loan.coins}
                for loan in game.loans
            ],
            "rolls": game.rolls,
            "over": game.over,
            "winners": [names[player] for player in game.winners],
            "waiting": game.waiting,
            "paused": self.paused,
            "ready": self.ready,
            "clock": self.time_left and {"seconds_left": self.time_left.seconds, "running": self.time_left.running},
            "last_round": game.last_round,
            "child": game.next_child,
            "throw_off": [names[player] for player in game.throw_off],
            "totals": {str(total): rolls for total, rolls in game.totals.items()},
            "chart": self.chart_shown,
            "buttons": {"fitted": self.buttons_fitted, "locked": self.buttons_locked},
            "lit": list(self.glow.squares),
            "action": self.glow.action and self.glow.action.value,
            "roll": self.roll and flat_json(RollFacts.of(self.roll, names)),
            "undo": self.undo,
            "question": self.question and self.question.as_json(self.wording),
            "cue": self.cue
            and {"id": self.cue_id, "kind": self.cue.kind.value, "text": self.say, "phrases": sentences},
            "voice": {"mode": self.voice.mode, "volume": self.voice.volume, "teaching": self.voice.teaching},
            "health": dict(self.health),
            "simulated": self.simulated,
            "wood": self.wood and self.wood.as_json(names),
        }

    def scene(self, lit: Glow, troubled: bool) -> Scene:
        """The state as lights."""
        pattern = Pattern.DONE if self.wood and self.wood.done else PATTERNS.get(lit.action, Pattern.STEADY)
        return Scene(lit.squares, pattern, self._status_light(troubled), light_show=lit.action in CELEBRATED)

    def _status_light(self, troubled: bool) -> Status:
        if self.paused:
            return Status.PAUSED
        if self.topic in (Topic.OPEN_QUESTION, Topic.JUST_ASKED, Topic.MENU) or (self.game.over and not self.ready):
            return Status.ASKING
        return Status.TROUBLE if troubled else Status.READY if self.ready else Status.OFF

    def _players(self) -> list[Json]:
        broke = "sitting-out" if self.game.rules.when_broke == "sits-out" else "out"
        seated = [(seat.player, seat.purse, "playing" if seat.playing else broke) for seat in self.game.seats]
        queued = [(player, 0, "next-game") for player in self.game.next_players]
        return [{"name": self.names[id], "purse": purse, "status": status} for id, purse, status in seated + queued]
