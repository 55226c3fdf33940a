"""Runs the game: each throw and each request becomes a stored change, then a cue."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import GivenDice
from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.board import checked_faces
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.speech import phrases
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import cues, events
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.camera_gate import CameraGate
from glueckhaus_cam.table.commands import StaleCommandError, StartGame
from glueckhaus_cam.table.cues import Cue, CueKind, Glow
from glueckhaus_cam.table.doubts import IGNORED, Doubts, OpenQuestion
from glueckhaus_cam.table.stored_game import Roll, StoredGame
from glueckhaus_cam.vision.throws.events import Throw, Unsure

WINNER_SECONDS = 15  # The winner stays on show this long, unless somebody throws.
IDLE_SECONDS = 300  # After this long the visitors have gone, and may have left the board in any state.


class Controller:
    """Applies the rules, stores the result, announces it and reports it, in that order. It knows no queue or thread."""

    def __init__(
        self,
        stored_game: StoredGame,
        announcer: Announcer,
        gate: CameraGate,
        doubts: Doubts,
        clock: Callable[[], float],
        report: Callable[[events.TableEvent], None],
        has_buttons: bool,
    ) -> None:
        self.paused = False
        self._stored, self._announcer, self._gate, self._doubts = stored_game, announcer, gate, doubts
        self._clock, self._report = clock, report
        self._has_buttons = has_buttons  # A laptop has none, so its cues must not name them.
        self._told: set[int] = set()  # The totals whose story this game has heard.
        self._changed_at: float | None = None  # None once the quiet since then has been dealt with.
        self._played = 0.0  # Seconds since the last roll, pauses left out.
        self._played_until = clock()

    @property
    def game(self) -> Game:
        return self._stored.game

    @property
    def question(self) -> OpenQuestion | None:
        return self._doubts.question

    def open(self, start: StartGame | None) -> None:
        """Start the game that was asked for, or go on where the log stops."""
        if start is not None:
            self.start(start)
        elif self.game.over:
            self.start_again(by_itself=True)
        else:
            if not self._stored.resumed:
                self._stored.start(StartGame())
            event = events.ResumeEvent if self._stored.resumed else events.StartEvent
            self._tell(self._where_we_are(), partial(event, self.game.rules.name))
        self._changed_at = None

    def see(self, seen: Sighting) -> None:
        if self.paused or not self._gate.is_current(seen):
            return
        if self.game.waiting:
            self._announcer.remind(Cue.of(CueKind.ASK, Line.WAITING))
        elif isinstance(seen.event, Unsure):
            self._ask(seen.event, seen.picture)
        elif self._doubts.is_fiddling(seen.seconds) and self._gate.live:
            self._ignore(_given_dice(seen.event, seen.picture))
        else:
            self._roll(_given_dice(seen.event, seen.picture))

    def enter(self, faces: Sequence[int]) -> None:
        self._enter(GivenDice(checked_faces(faces)))

    def confirm(self, question: int, faces: Sequence[int] | None) -> None:
        guess = self._doubts.open_question(question).faces
        if faces is None and guess is None:
            raise BadInputError("There is no reading to confirm. Enter the faces, or throw again.")
        checked = checked_faces(guess if faces is None else faces)
        as_read = sorted(checked) == sorted(guess or ())
        self._enter(GivenDice(checked, "confirmed" if as_read else "typed"), answers=question)

    def dismiss(self, question: int) -> None:
        self._doubts.open_question(question)
        self._ignore_dice()
        self._announcer.announce(Cue.of(CueKind.ASK, Line.THROW))

    def undo(self, roll: int) -> None:
        was = self.game
        self._stored.undo(roll)
        self._played += max(0.0, was.seconds - self.game.seconds)
        self._ignore_dice()
        self._tell(cues.for_undo(was, self.game, self._stored.names), partial(events.UndoEvent, roll))

    def correct(self, roll: int, faces: Sequence[int]) -> None:
        was, before = self.game, self._stored.before(roll)
        game, ruling = before.roll(faces, max(0.0, was.seconds - before.seconds))
        if self._stored.latest and sorted(ruling.faces) == sorted(self._stored.latest.faces):
            raise StaleCommandError("The roll has those faces already, so nothing was changed.")
        cue = cues.for_correction(before, was, game, ruling, self._stored.logbook.names(game.roster))
        corrected = self._stored.correct(roll, game, ruling, cue.text)
        self._ignore_dice()
        self._tell_roll(events.CorrectionEvent, corrected, cue)

    def start(self, request: StartGame) -> None:
        self._stored.start(request)
        self._started(by_itself=False)

    def start_again(self, by_itself: bool = False) -> None:
        self._stored.start_again(by_itself)
        self._started(by_itself)

    def end(self) -> None:
        self._change("end", self.game.end())

    def join(self, name: str) -> None:
        game = changes.join(self.game, newcomer := self._stored.newcomer(name))
        self._change("join", game, *cues.welcome(game, newcomer, self._stored.logbook.names([newcomer])))

    def leave(self, name: str) -> None:
        leaver = self._stored.player(name)
        self._change("leave", changes.leave(self.game, leaver), Line.FAREWELL, self._spoken(leaver))

    def reseat(self, names: Sequence[str]) -> None:
        self._change("reseat", changes.reseat(self.game, [self._stored.player(name) for name in names]))

    def give_turn(self, name: str) -> None:
        self._change("turn", changes.give_turn(self.game, self._stored.player(name)))

    def lend(self, lender: str, borrower: str, coins: int, gift: bool) -> None:
        giver, taker = self._stored.player(lender), self._stored.player(borrower)
        game = changes.lend(self.game, giver, taker, coins, gift)
        self._change("gift" if gift else "loan", game, Line.COINS_GO_TO, self._spoken(taker))

    def set_coins(self, board: Mapping[int, int], purses: Mapping[str, int], house: int | None) -> None:
        by_player = {self._stored.player(name): purse for name, purse in purses.items()}
        self._change("set-board", changes.set_coins(self.game, board, by_player, house), Line.COINS_SET, glow=Glow())

    def pause(self, paused: bool) -> None:
        self.pause_silently(paused)
        going_on = cues.for_change(self.game, self._stored.names, Line.RESUMED)
        self._tell(Cue.of(CueKind.INFO, Line.PAUSED) if paused else going_on, partial(events.PauseEvent, paused))

    def pause_silently(self, paused: bool) -> None:
        self._count_time()
        if paused != self.paused:
            self.paused = paused
            (self._gate.pause if paused else self._gate.resume)()

    def say_again(self) -> None:
        self._announcer.repeat(otherwise=self._where_we_are())

    def notice_erased_names(self) -> None:
        """Staff erase names through the log's pages, not through a command. The cue on show must lose them too."""
        names = self._stored.names
        self._stored.read_names()
        if self._stored.names != names:
            self._announcer.show(self._where_we_are())

    def tick(self) -> None:
        now = self._clock()
        self._doubts.expire(now)
        if self._changed_at is None or self.paused or not self._announcer.silent:
            return
        if self.game.over and now - self._changed_at >= WINNER_SECONDS:
            self._changed_at = None  # If it cannot be stored, the next throw tries again.
            self.start_again(by_itself=True)
        elif now - self._changed_at >= IDLE_SECONDS:
            self._doubts.close_question()
            self._tell(self._where_we_are(), events.IdleEvent)
            self._changed_at = None
            if self.game.rules.walk_up:  # It never ends, but the next visitors have not heard the stories.
                self._told.clear()

    def _roll(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.game.over:
            self.start_again(by_itself=True)
        self._count_time()
        game, ruling = self.game.roll(dice.faces, self._played)
        cue = cues.for_roll(ruling, game, self._stored.names, self._told, self._announcer.voice.teaching)
        roll = self._stored.roll(dice, game, ruling, cue.text, answers)  # Stored first: it survives a power cut.
        self._played = 0.0
        self._doubts.close_question()
        self._told.add(ruling.total)
        self._tell_roll(events.RollEvent, roll, cue)

    def _enter(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.paused:
            raise BadInputError("The game is paused. Go on with it first, then enter the roll.")
        self._roll(dice, answers)
        self._ignore_dice()

    def _ask(self, unsure: Unsure, picture: bytes | None) -> None:
        faces = tuple(sorted(die.face for die in unsure.dice))
        guess = unsure.guess if len(faces) == 2 else None
        cue = self._doubts.cue_for(unsure.reason, guess, self._has_buttons)
        self._doubts.close_question()
        dice = GivenDice(faces, "camera", unsure.confidence, None, picture)
        row = self._stored.logbook.record_unsure(dice, unsure.reason)
        self._doubts.ask(OpenQuestion(row, unsure.reason.value, guess, self._clock()))
        (self._announcer.announce if guess else self._announcer.remind)(cue)
        self._changed_at = self._clock()
        self._report(events.UnsureEvent(row, unsure.reason.value, guess, cue.text))

    def _ignore(self, dice: GivenDice) -> None:
        row = self._stored.logbook.record_ignored(dice)
        self._doubts.ask(OpenQuestion(row, IGNORED, dice.faces, self._clock()))
        self._announcer.sound_softly()
        self._report(events.IgnoredEvent(row, dice.faces))

    def _change(self, what: str, game: Game, *words: str, glow: Glow | None = None) -> None:
        ends = game.over and not self.game.over
        self._stored.change(what, game)
        self._announcer.forget()
        self._tell(cues.for_change(game, self._stored.names, *words, glow=glow), partial(events.ChangeEvent, what))
        if ends:
            self._report_end()

    def _started(self, by_itself: bool) -> None:
        self._told.clear()
        if not by_itself:
            self._doubts.close_question()
            self.pause_silently(False)
        self._tell(cues.for_start(self.game, self._stored.names), partial(events.StartEvent, self.game.rules.name))

    def _ignore_dice(self) -> None:
        self._doubts.close_question()
        self._gate.ignore_dice()

    def _count_time(self) -> None:
        now = self._clock()
        self._played += 0.0 if self.paused else now - self._played_until
        self._played_until = now

    def _where_we_are(self) -> Cue:
        return cues.for_return(self.game, self._stored.names, self._has_buttons)

    def _spoken(self, player: int) -> str:
        return phrases.name(self._stored.names[player])

    def _tell(self, cue: Cue, event: Callable[..., events.GameEvent]) -> None:
        self._announcer.announce(cue)
        self._changed_at = self._clock()
        self._report(event(say=cue.text, counts=events.CoinCounts.of(self.game, self._stored.names)))

    def _tell_roll(self, event: type[events.RollEvent], roll: Roll, cue: Cue) -> None:
        self._tell(cue, partial(event, events.RollFacts.of(roll, self._stored.names)))
        if self.game.over:
            self._report_end()

    def _report_end(self) -> None:
        self._report(events.EndEvent(tuple(self._stored.names[player] for player in self.game.winners)))


def _given_dice(throw: Throw, picture: bytes | None) -> GivenDice:
    return GivenDice(throw.faces, "camera", throw.confidence, throw.delay, picture)
