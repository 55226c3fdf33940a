"""The game and its log, kept in step: nothing changes until it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Announcement, GivenDice, Logbook
from glueckhaus_cam.rules.game import Game, Ruling, stake_for
from glueckhaus_cam.rules.house import OPTIONS, WALK_UP, HouseRules
from glueckhaus_cam.rules.options import checked_values
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.table.commands import StaleCommandError, StartGame
from glueckhaus_cam.table.names import checked_names, name_key
from glueckhaus_cam.table.saved_game import Choice, SavedGame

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
        self.read_names()

    @property
    def game(self) -> Game:
        return self.saved_game.game

    @property
    def next_rules(self) -> HouseRules:
        return self.saved_game.choice.rules(self._settings.changes)

    @property
    def undoable(self) -> int | None:
        return self.latest.id if self.latest and self.saved_game.undos_left else None

    @contextmanager
    def for_command(self, command_id: str | None) -> Iterator[None]:
        """The row that is written meanwhile carries this id."""
        self._command_id = command_id
        try:
            yield
        finally:
            self._command_id = None

    def read_names(self) -> None:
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
        self._start(checked_names(request.players), choice_for(request, self._settings), undos_left=0)

    def start_again(self, by_itself: bool) -> None:
        """When a game starts by itself, the roll that ended the last one can still be undone."""
        names = [self.names[player] for player in self.game.roster]
        choice = self.saved_game.choice
        try:
            stake_for(self.next_rules, len(names))
        except BadInputError:  # Too few are left, or the pot no longer goes round: the table must still play.
            names, choice = [], Choice(WALK_UP, choice.changes)
        self._start(names, choice, self.saved_game.undos_left if by_itself else 0, by_itself)

    def choose(self, name: str, changes: Mapping[str, object]) -> None:
        roster = [self.names[player] for player in self.game.roster]
        choice = choice_for(StartGame(roster, name, changes), self._settings)
        saved_game = self._next(self.game, self.saved_game.undos_left, choice)
        self.logbook.record_change("rules", saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game

    def change(self, what: str, game: Game) -> None:
        """An undo would take back the change along with the roll, so none is offered after one that matters."""
        only_the_turn = replace(game, turn=self.game.turn) == self.game
        saved_game = self._next(game, self.saved_game.undos_left if only_the_turn else 0)
        self.logbook.record_change(what, saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game
        self.read_names()

    def roll(self, dice: GivenDice, game: Game, ruling: Ruling, say: str, answers: int | None) -> Roll:
        saved_game = self._next(game, min(self.saved_game.undos_left + 1, MOST_UNDOS))
        announcement = _announcement(ruling, say)
        row = self.logbook.record_roll(
            dice, announcement, saved_game.as_json(), answers=answers, command=self._command_id
        )
        self.saved_game, self.latest = saved_game, Roll(row, ruling.faces, announcement)
        return self.latest

    def before(self, roll: int) -> Game:
        """The game as it was before this roll, which must be the one that can be undone."""
        if self.latest is None or self.latest.id != roll:
            raise StaleCommandError("That is no longer the latest roll, so nothing was changed. Look again.")
        last = self.logbook.last_roll()
        if not self.saved_game.undos_left or last is None or last.id != roll or last.before is None:
            raise BadInputError("That roll can no longer be changed. Set the squares and purses to match the board.")
        return SavedGame.from_json(last.before).game

    def undo(self, roll: int) -> None:
        saved_game = self._next(self.before(roll), self.saved_game.undos_left - 1)
        self.logbook.record_undo(roll, saved_game.as_json(), command=self._command_id)
        self.saved_game, self.latest = saved_game, self._latest()
        self.read_names()

    def correct(self, roll: int, game: Game, ruling: Ruling, say: str) -> Roll:
        saved_game = self._next(game, self.saved_game.undos_left)
        announcement = _announcement(ruling, say)
        self.logbook.record_correction(roll, ruling.faces, announcement, saved_game.as_json(), command=self._command_id)
        self.saved_game = saved_game
        self.latest = corrected = Roll(roll, ruling.faces, announcement)
        self.read_names()
        return corrected

    def _start(self, names: Sequence[str], choice: Choice, undos_left: int, by_itself: bool = False) -> None:
        rules = choice.rules(self._settings.changes)
        game = Game.start(rules, [self.logbook.player_id(name) for name in names])
        saved_game = self._next(game, undos_left, choice)
        command = None if by_itself else self._command_id
        self.logbook.record_start(saved_game.as_json(), rules.name, command=command)
        self.saved_game = saved_game
        self.read_names()

    def _next(self, game: Game, undos_left: int, choice: Choice | None = None) -> SavedGame:
        return SavedGame(game, choice or self.saved_game.choice, self.saved_game.revision + 1, undos_left)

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
