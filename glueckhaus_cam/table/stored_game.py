"""The game and its log, kept in step: nothing changes until it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Announcement, GivenDice, Logbook
from glueckhaus_cam.names import checked_names, name_key
from glueckhaus_cam.rules import slips
from glueckhaus_cam.rules.game import Game, Ruling, stake_for
from glueckhaus_cam.rules.house import OPTIONS, WALK_UP, HouseRules
from glueckhaus_cam.rules.options import checked_values
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.table.commands import StaleCommandError, StartGame
from glueckhaus_cam.table.snapshot import Choice, Snapshot, Step

MOST_UNDOS = 10  # In a row. Real coins have moved since, and a child at the button must not unwind the day.
ROLL, START, SLIP, SLIP_UNDONE = "roll", "start", "slip", "slip-undone"  # The steps that the log tells apart.


@dataclass(frozen=True)
class Roll:
    """The roll that the table shows: the latest that stands."""

    id: int
    faces: tuple[int, ...]
    announcement: Announcement


class StoredGame:
    """The current game. Each change is written to the log first, and takes effect only if that succeeds."""

    def __init__(self, logbook: Logbook, settings: RuleSettings) -> None:
        self.logbook, self._settings = logbook, settings
        self.command_id: str | None = None  # The next row carries it.
        self.names: dict[int, str] = {}
        self.damaged = False
        stored = self._stored()
        self.resumed = stored is not None
        self.snapshot = stored or Snapshot(Game.start(Choice().rules(settings.changes)))
        self.latest = self._latest() if stored else None
        self._event = logbook.event_id()
        self.refresh()

    @property
    def game(self) -> Game:
        return self.snapshot.game

    @property
    def next_rules(self) -> HouseRules:
        return self.snapshot.choice.rules(self._settings.changes)

    @property
    def last_step(self) -> str | None:
        """What an undo would take back."""
        if not self._in_this_event.undos_left:
            return None
        return self.snapshot.previous.what if self.snapshot.previous else ROLL if self.latest else None

    @property
    def last_slip(self) -> slips.Slip | None:
        """It can be taken back even after later rolls."""
        return next(reversed(self._in_this_event.slips), None)

    def refresh(self) -> None:
        """Read what staff can change through the log's pages: the names, and which event is open."""
        if (event := self.logbook.event_id()) != self._event:
            self._event, self.latest = event, self._latest()
        thrower = self.latest.announcement.player if self.latest else None
        players = {*self.game.roster, *self.game.winners} | ({thrower} if thrower is not None else set())
        self.names = self.logbook.names(players) if players else {}

    def player(self, name: str) -> int:
        for player in self.game.roster:
            if name_key(self.names[player]) == name_key(name):
                return player
        raise BadInputError("That player is not at the table. Choose one who is seated.")

    def newcomer(self, name: str) -> int:
        *_, name = checked_names([*self._roster, name])
        return self.logbook.player_id(name)

    def start(self, request: StartGame) -> None:
        self._start(checked_names(request.players), choice_for(request, self._settings), by_itself=False)

    def start_again(self, by_itself: bool) -> None:
        names, choice = self._roster, self.snapshot.choice
        try:
            stake_for(self.next_rules, len(names))
        except BadInputError:  # Too few are left, or the pot no longer goes round: the table must still play.
            names, choice = [], Choice(WALK_UP, choice.changes)
        self._start(names, choice, by_itself)

    def choose(self, name: str, changes: Mapping[str, object]) -> None:
        choice = choice_for(StartGame(self._roster, name, changes), self._settings)
        self._store("rules", self._step("rules", choice=choice))

    def switch(self, what: str, **switches: Any) -> None:
        """A pause, or the buttons' lock. It is no step, and the revision stays, since no form is out of date for it."""
        if (snapshot := replace(self.snapshot, **switches)) != self.snapshot:
            self._store(what, snapshot)

    def change(self, what: str, game: Game) -> None:
        if game != self.game:
            self._store(what, self._step(what, game=game))

    def adopt(self, slip: slips.Slip, along_with: Sequence[slips.Slip]) -> None:
        """In walk-up play nobody gains or loses by a slip, or hears of it, so there it is no step."""
        game, offered = slips.adopt(self.game, slip), (*along_with, slip)
        self._store(
            SLIP, self._next(game=game) if game.rules.walk_up else self._step(SLIP, game=game, slips=offered), slip
        )

    def take_back_slip(self) -> None:
        if (slip := self.last_slip) is None:
            raise StaleCommandError("There is no slip to undo, so nothing was changed. Look again.")
        game = slips.take_back(self.game, slip)
        self._store(SLIP_UNDONE, self._step(SLIP_UNDONE, game=game, slips=self.snapshot.slips[:-1]))

    def roll(self, dice: GivenDice, game: Game, ruling: Ruling, say: str, answers: int | None) -> Roll:
        snapshot, told = self._step(ROLL, game=game, rolled_at=game.seconds), _announcement(ruling, say)
        row = self.logbook.record_roll(dice, told, snapshot.as_json(), answers=answers, command=self.command_id)
        self.snapshot, self.latest = snapshot, Roll(row, ruling.faces, told)
        return self.latest

    def last_roll(self) -> tuple[Roll, Snapshot]:
        """The roll, which must be the last step, and all as it was before it."""
        last = self.logbook.last_roll()
        if self.last_step != ROLL or self.latest is None or last is None or last.before is None:
            raise BadInputError("That roll can no longer be changed. Set the squares and purses to match the board.")
        return self.latest, Snapshot.from_json(last.before)

    def correct(self, game: Game, ruling: Ruling, say: str) -> Roll:
        wrong, before = self.last_roll()
        snapshot, told = self._next(game=game, slips=before.slips), _announcement(ruling, say)
        self.logbook.record_correction(wrong.id, ruling.faces, told, snapshot.as_json(), command=self.command_id)
        self.snapshot = snapshot
        self.latest = corrected = Roll(wrong.id, ruling.faces, told)
        self.refresh()
        return corrected

    def undo(self) -> None:
        """A pause that began since goes on, and a game that was paused when it was replaced comes back paused."""
        if self.last_step is None:
            raise BadInputError("There is nothing to undo. Set the squares and purses to match the board.")
        what, before = self.snapshot.previous or (ROLL, self.last_roll()[1])
        kept = {name: getattr(before, name) for name in ("game", "choice", "previous", "rolled_at", "slips")}
        paused = self.snapshot.paused or (what == START and before.paused)
        snapshot = self._next(**kept, paused=paused, undos_left=self.snapshot.undos_left - 1)
        if what == ROLL and self.latest:
            self.logbook.record_undo(self.latest.id, snapshot.as_json(), command=self.command_id)
            self.snapshot, self.latest = snapshot, self._latest()
            self.refresh()
        elif what == SLIP_UNDONE:
            self._store(SLIP, snapshot, before.slips[-1])
        else:
            self._store(SLIP_UNDONE if what == SLIP else f"undo-{what}", snapshot)

    @property
    def _roster(self) -> list[str]:
        return [self.names[player] for player in self.game.roster]

    @property
    def _in_this_event(self) -> Snapshot:
        is_closed = self.snapshot.event not in (None, self._event)
        return replace(self.snapshot, undos_left=0, previous=None, slips=()) if is_closed else self.snapshot

    def _start(self, names: Sequence[str], choice: Choice, by_itself: bool) -> None:
        """A game that starts by itself is no step of its own: an undo goes straight to what ended the last one."""
        game = Game.start(choice.rules(self._settings.changes), [self.logbook.player_id(name) for name in names])
        if by_itself or not self.snapshot.revision:
            step = self.snapshot.previous
            snapshot = self._next(game=game, choice=choice, slips=(), previous=step and Step(START, step.before))
        else:
            snapshot = self._step(START, game=game, choice=choice, slips=(), paused=False)
        self.logbook.record_start(snapshot.as_json(), game.rules.name, command=None if by_itself else self.command_id)
        self.snapshot = snapshot
        self.refresh()

    def _step(self, what: str, **changes: Any) -> Snapshot:
        """The snapshot after one more step that an undo can take back."""
        now = self._in_this_event
        undos_left = min(now.undos_left + 1, MOST_UNDOS)
        previous = None if what == ROLL else Step(what, now.within(undos_left - 1))
        return self._next(**changes, undos_left=undos_left, previous=previous)

    def _next(self, **changes: Any) -> Snapshot:
        snapshot = replace(self._in_this_event, revision=self.snapshot.revision + 1, event=self._event, **changes)
        return replace(snapshot, slips=slips.still_standing(snapshot.game, snapshot.slips))

    def _store(self, what: str, snapshot: Snapshot, slip: slips.Slip | None = None) -> None:
        if slip:
            self.logbook.record_slip(snapshot.as_json(), slip.squares, slip.player, slip.coins)
        else:
            self.logbook.record_change(what, snapshot.as_json(), command=self.command_id)
        self.snapshot = snapshot
        self.refresh()

    def _stored(self) -> Snapshot | None:
        try:
            record = self.logbook.state()
            return None if record is None else Snapshot.from_json(record)
        except ValueError:
            self.damaged = True
            return None

    def _latest(self) -> Roll | None:
        last = self.logbook.last_roll()
        return Roll(last.id, tuple(last.faces), last.announcement) if last else None


def choice_for(request: StartGame, settings: RuleSettings) -> Choice:
    """The rules that a request asks for. Refuses a game that cannot be played, before anything is stored."""
    players = len(checked_names(request.players))
    name = request.rules if request.rules is not None else settings.set if players else WALK_UP
    choice = Choice(name, checked_values(OPTIONS, request.changes), request.children)
    rules = choice.rules(settings.changes)
    stake_for(rules, players)
    return replace(choice, name=rules.name)


def _announcement(ruling: Ruling, say: str) -> Announcement:
    return Announcement(ruling.player, ruling.action.value, ruling.coins, ruling.lit, say)
