"""The game and its log, kept in step: nothing changes until it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Announcement, GivenDice, Logbook
from glueckhaus_cam.rules.game import Game, Ruling, stake_for
from glueckhaus_cam.rules.house import OPTIONS, WALK_UP, HouseRules
from glueckhaus_cam.rules.options import checked_values
from glueckhaus_cam.rules.slips import Slip
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.table.commands import StaleCommandError, StartGame
from glueckhaus_cam.table.names import checked_names, name_key
from glueckhaus_cam.table.saved_game import Choice, Previous, SavedGame

MOST_UNDOS = 10  # In a row. Real coins have moved since, and a child at the button must not unwind the day.


@dataclass(frozen=True)
class Roll:
    """The roll that the table shows: the latest that stands."""

    id: int
    faces: tuple[int, ...]
    announcement: Announcement


class StoredGame:
    """The current game. Each change is written to the log first, and takes effect only if that succeeds."""

    def __init__(self, logbook: Logbook, settings: RuleSettings) -> None:
        self.logbook = logbook
        self._command_id: str | None = None
        self.names: dict[int, str] = {}
        self.damaged = False
        self._settings = settings
        stored = self._stored()
        self.resumed = stored is not None
        self.saved_game = stored or SavedGame(Game.start(Choice().rules(settings.changes)))
        self.latest = self._latest() if stored else None
        self._event = logbook.event_id()
        self.refresh()

    @property
    def game(self) -> Game:
        return self.saved_game.game

    @property
    def next_rules(self) -> HouseRules:
        return self.saved_game.choice.rules(self._settings.changes)

    @property
    def undoable(self) -> int | None:
        """The roll that an undo would take back."""
        return self.latest.id if self.latest and self._undos_left and not self.saved_game.previous else None

    @property
    def undoable_change(self) -> str | None:
        """Either "start" or "end", if an undo would take that back."""
        return self.saved_game.previous.what if self.saved_game.previous and self._undos_left else None

    @contextmanager
    def for_command(self, command_id: str | None) -> Iterator[None]:
        """The row that is written meanwhile carries this id."""
        self._command_id = command_id
        try:
            yield
        finally:
            self._command_id = None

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
        *_, name = checked_names([*(self.names[player] for player in self.game.roster), name])
        return self.logbook.player_id(name)

    def start(self, request: StartGame) -> None:
        running = self.game.seats and not self.game.over
        if running and request.form_revision not in (None, self.saved_game.revision):
            raise StaleCommandError(
                "A game has been played since this form was opened, so nothing was changed. To replace it, start again."
            )
        self._start(checked_names(request.players), choice_for(request, self._settings), by_itself=False)

    def start_again(self, by_itself: bool) -> None:
        names = [self.names[player] for player in self.game.roster]
        choice = self.saved_game.choice
        try:
            stake_for(self.next_rules, len(names))
        except BadInputError:  # Too few are left, or the pot no longer goes round: the table must still play.
            names, choice = [], Choice(WALK_UP, choice.changes)
        self._start(names, choice, by_itself)

    def choose(self, name: str, changes: Mapping[str, object]) -> None:
        roster = [self.names[player] for player in self.game.roster]
        saved_game = self._next(choice=choice_for(StartGame(roster, name, changes), self._settings))
        self.logbook.record_change("rules", saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game

    def store_pause(self, paused: bool) -> None:
        """The revision stays, since no form is out of date for it."""
        if paused != self.saved_game.paused:
            saved_game = replace(self.saved_game, paused=paused)
            self.logbook.record_change("pause" if paused else "resume", saved_game.as_json(), command=self._command_id)
            self.saved_game = saved_game

    def change(self, what: str, game: Game) -> None:
        """An undo of a roll would take back a later change along with it, so none is offered after one that matters."""
        if game.over and not self.game.over:
            saved_game = self._undoable(game, "end")
        elif replace(game, turn=self.game.turn) == self.game:
            saved_game = self._next(game=game)
        else:
            saved_game = self._next(game=game, undos_left=1 if self.undoable_change else 0)
        self.logbook.record_change(what, saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game
        self.refresh()

    def slip(self, game: Game, slip: Slip) -> int:
        saved_game = self._next(game=game)
        row = self.logbook.record_slip(saved_game.as_json(), slip.squares, slip.player, slip.coins)
        self.saved_game = saved_game
        return row

    def roll(self, dice: GivenDice, game: Game, ruling: Ruling, say: str, answers: int | None) -> Roll:
        saved_game = replace(self._undoable(game), rolled_at=game.seconds)
        announcement = _announcement(ruling, say)
        row = self.logbook.record_roll(
            dice, announcement, saved_game.as_json(), answers=answers, command=self._command_id
        )
        self.saved_game, self.latest = saved_game, Roll(row, ruling.faces, announcement)
        return self.latest

    def before(self, roll: int) -> SavedGame:
        """As it was before this roll, which must be the one that can be undone."""
        self.refresh()
        if self.latest is None or self.latest.id != roll:
            raise StaleCommandError("That is no longer the latest roll, so nothing was changed. Look again.")
        last = self.logbook.last_roll()
        if self.undoable is None or last is None or last.id != roll or last.before is None:
            raise BadInputError("That roll can no longer be changed. Set the squares and purses to match the board.")
        return SavedGame.from_json(last.before)

    def undo(self, roll: int) -> None:
        saved_game = self._back_to(replace(self.before(roll), choice=self.saved_game.choice))
        self.logbook.record_undo(roll, saved_game.as_json(), command=self._command_id)
        self.saved_game, self.latest = saved_game, self._latest()
        self.refresh()

    def undo_game_change(self) -> str:
        """Returns the name under which it is logged."""
        self.refresh()
        if not (previous := self.saved_game.previous) or not self._undos_left:
            raise StaleCommandError("No game was just ended or replaced, so nothing was changed. Look again.")
        what, saved_game = f"undo-{previous.what}", self._back_to(previous.saved)
        self.logbook.record_change(what, saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game
        self.refresh()
        return what

    def correct(self, roll: int, game: Game, ruling: Ruling, say: str) -> Roll:
        saved_game = self._next(game=game)
        announcement = _announcement(ruling, say)
        self.logbook.record_correction(roll, ruling.faces, announcement, saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game
        self.latest = corrected = Roll(roll, ruling.faces, announcement)
        self.refresh()
        return corrected

    @property
    def _undos_left(self) -> int:
        return self.saved_game.undos_left if self.saved_game.event in (None, self._event) else 0

    def _start(self, names: Sequence[str], choice: Choice, by_itself: bool) -> None:
        """A game that starts by itself is no step of its own: an undo goes straight to what ended the last one."""
        rules = choice.rules(self._settings.changes)
        game = Game.start(rules, [self.logbook.player_id(name) for name in names])
        if by_itself:
            previous = self.saved_game.previous
            saved_game = self._next(game=game, previous=previous and Previous("start", previous.saved))
        elif self.game.seats or self.game.rolls or self.game.board or self.undoable_change:
            saved_game = self._undoable(game, "start")
        else:  # Nothing was replaced that is worth bringing back.
            saved_game = self._next(game=game, undos_left=0, previous=None)
        saved_game = replace(saved_game, choice=choice, paused=by_itself and saved_game.paused)
        self.logbook.record_start(saved_game.as_json(), rules.name, command=None if by_itself else self._command_id)
        self.saved_game = saved_game
        self.refresh()

    def _undoable(self, game: Game, change: str | None = None) -> SavedGame:
        """The state after one more step that an undo can take back: a roll, or else this change of game."""
        self.refresh()
        undos_left = min(self._undos_left + 1, MOST_UNDOS)
        previous = Previous(change, self.saved_game.within(undos_left - 1)) if change else None
        return self._next(game=game, undos_left=undos_left, previous=previous)

    def _back_to(self, earlier: SavedGame) -> SavedGame:
        kept = {name: getattr(earlier, name) for name in ("game", "choice", "previous", "rolled_at")}
        return self._next(**kept, undos_left=self._undos_left - 1)

    def _next(self, **changes: Any) -> SavedGame:
        next_one = replace(self.saved_game, revision=self.saved_game.revision + 1, undos_left=self._undos_left)
        return replace(next_one, event=self._event, **changes)

    def _stored(self) -> SavedGame | None:
        try:
            record = self.logbook.state()
            return None if record is None else SavedGame.from_json(record)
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
    choice = Choice(name, checked_values(OPTIONS, request.changes))
    rules = choice.rules(settings.changes)
    stake_for(rules, players)
    return replace(choice, name=rules.name)


def _announcement(ruling: Ruling, say: str) -> Announcement:
    return Announcement(ruling.player, ruling.action.value, ruling.coins, ruling.lit, say)
