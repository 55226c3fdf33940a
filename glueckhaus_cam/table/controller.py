"""Runs the game: each throw and each request becomes a stored change, then a cue."""

from collections.abc import Callable, Sequence
from typing import Protocol

from glueckhaus_cam.camera import messages
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import GivenDice
from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.board import checked_faces
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.speech import phrases
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands, cues
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.commands import Command, StaleCommandError
from glueckhaus_cam.table.cues import Cue, Glow, Kind
from glueckhaus_cam.table.doubts import IGNORED, Doubts, Question
from glueckhaus_cam.table.state import Json, coins_json, roll_json
from glueckhaus_cam.table.stored_game import Roll, StoredGame
from glueckhaus_cam.vision.throws.events import Throw, Unsure

WINNER_SECONDS = 15  # The winner stays on show this long, unless somebody throws.
IDLE_SECONDS = 300  # After this long the visitors have gone, and may have left the board in any state.


class CameraControl(Protocol):
    def spend(self) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...


class Controller:
    def __init__(
        self,
        stored_game: StoredGame,
        announcer: Announcer,
        doubts: Doubts,
        clock: Callable[[], float],
        has_buttons: bool,
    ) -> None:
        self.camera: CameraControl | None = None
        self.paused = False
        self.spends = 0  # Grows whenever the dice now on the tray must not count.
        self.lines: list[Json] = []  # What has happened, for the table to report.
        self._stored_game, self._announcer, self._doubts, self._clock = stored_game, announcer, doubts, clock
        self._has_buttons = has_buttons  # A laptop has none, so its cues must not name them.
        self._told: set[int] = set()
        self._changed_at: float | None = None  # None once the quiet since then has been dealt with.
        self._played = 0.0  # Seconds since the last roll, pauses left out.
        self._played_until = clock()

    @property
    def game(self) -> Game:
        return self._stored_game.game

    def open(self, start: commands.StartGame | None) -> None:
        """Start the game that was asked for, or go on where the log stops."""
        if start is not None:
            self.handle(start)
        elif self.game.over:
            self._start_again(by_itself=True)
        else:
            if not self._stored_game.resumed:
                self._stored_game.start(commands.StartGame())
            self._tell(
                "resume" if self._stored_game.resumed else "start", self.where_we_are(), rules=self.game.rules.name
            )
        self._changed_at = None

    def where_we_are(self) -> Cue:
        return cues.for_return(self.game, self._stored_game.names, self._has_buttons)

    def notice_erased_names(self) -> None:
        """Staff erase names behind the table's back. The cue on show must lose them too."""
        names = self._stored_game.names
        self._stored_game.read_names()
        if self._stored_game.names != names:
            self._announcer.show(self.where_we_are())

    def handle(self, command: Command) -> None:
        match command:
            case commands.EnterRoll(faces):
                self._enter(GivenDice(checked_faces(faces)))
            case commands.Confirm(question, faces):
                self._confirm(self._question(question), faces)
            case commands.Dismiss(question):
                self._question(question)
                self._spend()
                self._announcer.announce(Cue.of(Kind.ASK, Line.THROW))
            case commands.Undo(roll):
                self._undo(roll)
            case commands.Correct(roll, faces):
                self._correct(roll, faces)
            case commands.StartGame():
                self._stored_game.start(command)
                self._started()
            case commands.NewGame():
                self._start_again(by_itself=False)
            case commands.ChangeRules(name, house_rules):
                self._stored_game.choose(name, house_rules)
            case commands.Pause(paused):
                self.pause(paused)
                going_on = cues.for_change(self.game, self._stored_game.names, Line.RESUMED)
                self._tell("pause", Cue.of(Kind.INFO, Line.PAUSED) if paused else going_on, paused=paused)
            case _:
                self._change(command)

    def see(self, seen: messages.Sighting, live: bool) -> None:
        if self.paused:
            return
        if self.game.waiting:
            self._announcer.remind(Cue.of(Kind.ASK, Line.WAITING))
        elif isinstance(seen.event, Unsure):
            self._ask(seen.event, seen.picture)
        elif self._doubts.is_fiddling(seen.seconds) and live:
            self._ignore(_given_dice(seen.event, seen.picture))
        else:
            self._roll(_given_dice(seen.event, seen.picture))

    def pause(self, paused: bool) -> None:
        self._count_time()
        self.paused = paused
        if self.camera is not None:
            (self.camera.pause if paused else self.camera.resume)()

    def tick(self) -> None:
        now = self._clock()
        self._doubts.expire(now)
        if self._changed_at is None or self.paused or not self._announcer.silent:
            return
        if self.game.over and now - self._changed_at >= WINNER_SECONDS:
            self._changed_at = None  # If it cannot be stored, the next throw tries again.
            self._start_again(by_itself=True)
        elif now - self._changed_at >= IDLE_SECONDS:
            self._doubts.question = None
            self._tell("idle", self.where_we_are())
            self._changed_at = None
            if self.game.rules.walk_up:  # It never ends, but the next visitors have not heard the stories.
                self._told.clear()

    def _roll(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.game.over:
            self._start_again(by_itself=True)
        self._count_time()
        game, ruling = self.game.roll(dice.faces, self._played)
        cue = cues.for_roll(ruling, game, self._stored_game.names, self._told, self._announcer.voice.teaching)
        roll = self._stored_game.roll(dice, game, ruling, cue.text, answers)  # Stored first: it survives a power cut.
        self._played, self._doubts.question = 0.0, None
        self._told.add(ruling.total)
        self._tell_roll("roll", roll, cue)

    def _enter(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.paused:
            raise BadInputError("The game is paused. Go on with it first, then enter the roll.")
        self._roll(dice, answers)
        self._spend()

    def _confirm(self, question: Question, faces: Sequence[int] | None) -> None:
        if faces is None and question.faces is None:
            raise BadInputError("There is no reading to confirm. Enter the faces, or throw again.")
        checked = checked_faces(question.faces if faces is None else faces)
        as_read = sorted(checked) == sorted(question.faces or ())
        self._enter(GivenDice(checked, "confirmed" if as_read else "typed"), answers=question.id)

    def _question(self, meant: int) -> Question:
        if self._doubts.question is None or self._doubts.question.id != meant:
            raise StaleCommandError("That throw has been settled, so nothing was changed. Look again.")
        return self._doubts.question

    def _ask(self, unsure: Unsure, picture: bytes | None) -> None:
        faces = tuple(sorted(die.face for die in unsure.dice))
        guess = unsure.guess if len(faces) == 2 else None
        cue = self._doubts.cue_for(unsure.reason, guess, self._has_buttons)
        self._doubts.question = None
        row = self._stored_game.logbook.record_unsure(
            GivenDice(faces, "camera", unsure.confidence, None, picture), unsure.reason
        )
        self._doubts.question = Question(row, unsure.reason.value, guess, self._clock())
        (self._announcer.announce if guess else self._announcer.remind)(cue)
        self._changed_at = self._clock()
        self.lines.append(
            {"event": "unsure", "id": row, "reason": unsure.reason.value, "faces": guess, "say": cue.text}
        )

    def _ignore(self, dice: GivenDice) -> None:
        row = self._stored_game.logbook.record_ignored(dice)
        self._doubts.question = Question(row, IGNORED, dice.faces, self._clock())
        self._announcer.sound_softly()
        self.lines.append({"event": "ignored", "id": row, "faces": list(dice.faces)})

    def _undo(self, roll: int) -> None:
        was = self.game
        self._stored_game.undo(roll)
        self._played += max(0.0, was.seconds - self.game.seconds)
        self._spend()
        self._tell("undo", cues.for_undo(was, self.game, self._stored_game.names), id=roll)

    def _correct(self, roll: int, faces: Sequence[int]) -> None:
        was, before = self.game, self._stored_game.before(roll)
        game, ruling = before.roll(faces, max(0.0, was.seconds - before.seconds))
        if self._stored_game.latest and sorted(ruling.faces) == sorted(self._stored_game.latest.faces):
            raise StaleCommandError("The roll has those faces already, so nothing was changed.")
        cue = cues.for_correction(before, was, game, ruling, self._stored_game.logbook.names(game.roster))
        corrected = self._stored_game.correct(roll, game, ruling, cue.text)
        self._spend()
        self._tell_roll("correction", corrected, cue)

    def _change(self, command: Command) -> None:
        game, player = self.game, self._stored_game.player
        match command:
            case commands.EndGame():
                self._changed("end", game.end())
            case commands.Join(name):
                game = changes.join(game, newcomer := self._stored_game.newcomer(name))
                self._changed("join", game, *cues.welcome(game, newcomer, self._stored_game.logbook.names([newcomer])))
            case commands.Leave(name):
                leaver = player(name)
                self._changed("leave", changes.leave(game, leaver), Line.FAREWELL, self._spoken(leaver))
            case commands.Reseat(names):
                self._changed("reseat", changes.reseat(game, [player(name) for name in names]))
            case commands.GiveTurn(name):
                self._changed("turn", changes.give_turn(game, player(name)))
            case commands.Lend(lender, borrower, coins, gift):
                game = changes.lend(game, player(lender), player(borrower), coins, gift)
                self._changed("gift" if gift else "loan", game, Line.COINS_GO_TO, self._spoken(player(borrower)))
            case commands.SetCoins(board, purses, house):
                by_player = {player(name): purse for name, purse in purses.items()}
                self._changed(
                    "set-board", changes.set_coins(game, board, by_player, house), Line.COINS_SET, glow=Glow()
                )
            case _:
                raise TypeError(f"not a command: {command!r}")

    def _changed(self, what: str, game: Game, *words: str, glow: Glow | None = None) -> None:
        ends = game.over and not self.game.over
        self._stored_game.change(what, game)
        self._announcer.forget()
        cue = cues.for_change(game, self._stored_game.names, *words, glow=glow)
        self._tell("change", cue, what=what)
        if ends:
            self._tell_end()

    def _start_again(self, by_itself: bool) -> None:
        self._stored_game.start_again(by_itself)
        self._started(by_itself=by_itself)

    def _started(self, by_itself: bool = False) -> None:
        self._told.clear()
        if not by_itself:
            self._doubts.question = None
            self.pause(False)
        self._tell("start", cues.for_start(self.game, self._stored_game.names), rules=self.game.rules.name)

    def _spend(self) -> None:
        self._doubts.question = None
        self.spends += 1
        if self.camera is not None:
            self.camera.spend()

    def _count_time(self) -> None:
        now = self._clock()
        self._played += 0.0 if self.paused else now - self._played_until
        self._played_until = now

    def _spoken(self, player: int) -> str:
        return phrases.name(self._stored_game.names[player])

    def _tell(self, event: str, cue: Cue, **fields: object) -> None:
        self._announcer.announce(cue)
        self._changed_at = self._clock()
        self.lines.append({"event": event, **fields, "say": cue.text, **coins_json(self.game, self._stored_game.names)})

    def _tell_roll(self, event: str, roll: Roll, cue: Cue) -> None:
        self._tell(event, cue, **roll_json(roll, self._stored_game.names))
        if self.game.over:
            self._tell_end()

    def _tell_end(self) -> None:
        self.lines.append(
            {"event": "end", "winners": [self._stored_game.names[player] for player in self.game.winners]}
        )


def _given_dice(throw: Throw, picture: bytes | None) -> GivenDice:
    return GivenDice(throw.faces, "camera", throw.confidence, throw.delay, picture)
