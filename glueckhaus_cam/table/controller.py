"""Runs the game: each throw and each request becomes a stored change, then a cue."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import GivenDice, StorageError
from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.board import checked_faces
from glueckhaus_cam.rules.game import Game, Ruling
from glueckhaus_cam.speech.phrase import Filled, Phrase
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import cues, events
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.board_controller import BoardController
from glueckhaus_cam.table.camera_gate import CameraGate
from glueckhaus_cam.table.commands import StaleCommandError, StartGame
from glueckhaus_cam.table.cues import Cue, CueKind, Glow
from glueckhaus_cam.table.doubts import IGNORED, Doubts, OpenQuestion
from glueckhaus_cam.table.game_clock import GameClock, TimeLeft
from glueckhaus_cam.table.stored_game import Roll, StoredGame
from glueckhaus_cam.table.variety import Variety
from glueckhaus_cam.table.waiting_throws import WaitingThrows
from glueckhaus_cam.vision.throws.events import Throw, Unsure

WINNER_SECONDS = 15  # Without a live camera, the winner stays on show this long, unless a roll comes.
BRISK_SECONDS = 10  # Players who throw this soon after the last roll know the game, and get the short words.
IDLE_SECONDS = 300  # After this long the visitors have gone, and may have left the board in any state.


class Controller:
    """Applies the rules, stores the result, announces it and reports it, in that order. It knows no queue or thread."""

    def __init__(
        self,
        stored_game: StoredGame,
        announcer: Announcer,
        gate: CameraGate,
        waiting: WaitingThrows,
        board: BoardController,
        clock: Callable[[], float],
        report: Callable[[events.TableEvent], None],
        has_buttons: bool,
    ) -> None:
        self.paused = False
        self._stored, self._announcer, self._gate, self._waiting = stored_game, announcer, gate, waiting
        self._board, self._clock, self._report = board, clock, report
        self._has_buttons = has_buttons  # A laptop has none, so its cues must not name them.
        self._variety = Variety(clock)
        self._changed_at: float | None = None  # None once the quiet since then has been dealt with.
        self._rolled_at = -float("inf")
        self._doubts = Doubts()
        self._game_clock = GameClock(clock)

    @property
    def game(self) -> Game:
        return self._stored.game

    @property
    def question(self) -> OpenQuestion | None:
        return self._doubts.question

    @property
    def ready(self) -> bool:
        """Whether a throw would be answered at once, as a roll."""
        stopped = self.paused or self.game.waiting or self._awaits_new_game
        return not (stopped or self._announcer.busy or self._waiting or self._waiting.too_soon)

    @property
    def time_left(self) -> TimeLeft | None:
        return self._game_clock.time_left(self.game)

    @property
    def just_asked(self) -> OpenQuestion | None:
        """The open question, if it was the last thing said aloud, and only a moment ago."""
        question = self.question
        return question if question and question.cue and self._announcer.has_just_said(question.cue) else None

    def open(self, start: StartGame | None, keep_pause: bool) -> None:
        """Start the game that was asked for, or go on where the log stops."""
        self._set_pause(keep_pause and self._stored.saved_game.paused)
        if start is not None:
            self.start(start)
        elif self.game.over and not self._gate.live:
            self.start_again(by_itself=True)
        else:
            if not self._stored.resumed:
                self._stored.start(StartGame())
            event = events.ResumeEvent if self._stored.resumed else events.StartEvent
            self._tell(self._where_we_are(), partial(event, self.game.rules.name))
        self._changed_at = None

    def see(self, seen: Sighting) -> None:
        """A video is played as fast as it is read. A live camera's throws wait for `take_throws`."""
        if self.paused or not self._gate.is_current(seen):
            return
        if self._gate.live:
            self._waiting.add(seen)
        else:
            self._answer(seen, ignored=False)

    def take_throws(self) -> None:
        """Answer the throws that wait, each once the instruction before it has been heard."""
        while self._waiting and not self._announcer.busy:
            self._answer(*self._waiting.take())

    def ignore_dice(self) -> None:
        """The dice now on the tray must not count. A throw that still waited is logged, and staff can accept it."""
        self._doubts.close_question()
        self._gate.ignore_dice()
        self.set_waiting_throws_aside()

    def set_waiting_throws_aside(self) -> None:
        while self._waiting:
            seen = self._waiting.take().sighting
            if isinstance(seen.event, Throw):
                self._ignore(_given_dice(seen.event, seen.picture))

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
        self.ignore_dice()
        self._announcer.announce(Cue.of(CueKind.ASK, Line.THROW))

    def undo(self, roll: int | None) -> None:
        """Take back this roll, or with None, a game's start or ending. While a question is open, it means no."""
        if self.question and self.question.cue:
            self.dismiss(self.question.id)
            return
        was = self.game
        if roll is None:
            what = self._stored.undo_game_change()
            cue = cues.for_game_back(self.game, self._stored.names)
            event: Callable[..., events.GameEvent] = partial(events.ChangeEvent, what)
        else:
            self._stored.undo(roll)
            self._game_clock.restart(self._game_clock.since_roll + max(0.0, was.seconds - self.game.seconds))
            cue, event = cues.for_undo(was, self.game, self._stored.names), partial(events.UndoEvent, roll)
        self._announcer.withdraw_instruction()
        self._tell(cue, event)
        self.ignore_dice()

    def correct(self, roll: int, faces: Sequence[int]) -> None:
        was, before, wrong = self.game, self._stored.before(roll).game, self._stored.latest
        game, ruling = before.roll(faces, max(0.0, self._stored.saved_game.rolled_at - before.seconds))
        if wrong is None or sorted(ruling.faces) == sorted(wrong.faces):
            raise StaleCommandError("The roll has those faces already, so nothing was changed.")
        turn_was_given = was.rolls and was.turn != before.roll(wrong.faces)[0].turn
        if turn_was_given and was.turn in game.playing and not game.over:
            game = replace(game, turn=was.turn)
        call = self._call(ruling)
        cue = self._with_scores(cues.for_correction(before, was, game, call, self._names_in(game)), game)
        corrected = self._stored.correct(roll, game, ruling, self._announcer.text(cue))
        self._variety.note_call(call, heard=True)
        self._announcer.withdraw_instruction()
        self._tell_roll(events.CorrectionEvent, corrected, cue)
        self.ignore_dice()

    def start(self, request: StartGame) -> None:
        self._stored.start(request)
        self._started(by_itself=False)

    def start_again(self, by_itself: bool = False) -> None:
        self._stored.start_again(by_itself)
        self._started(by_itself)

    def end(self) -> None:
        self._change("end", self.game.end(), glow=Glow())

    def join(self, name: str) -> None:
        game = changes.join(self.game, newcomer := self._stored.newcomer(name))
        self._change("join", game, *cues.welcome(game, newcomer, self._stored.logbook.names([newcomer])))

    def leave(self, name: str) -> None:
        leaver = self._stored.player(name)
        self._change("leave", changes.leave(self.game, leaver), Line.FAREWELL(name=self._stored.names[leaver]))

    def reseat(self, names: Sequence[str]) -> None:
        self._change("reseat", changes.reseat(self.game, [self._stored.player(name) for name in names]))

    def give_turn(self, name: str) -> None:
        self._change("turn", changes.give_turn(self.game, self._stored.player(name)))

    def lend(self, lender: str, borrower: str, coins: int, gift: bool) -> None:
        giver, taker = self._stored.player(lender), self._stored.player(borrower)
        game = changes.lend(self.game, giver, taker, coins, gift)
        self._change("gift" if gift else "loan", game, Line.COINS_GO_TO(name=self._stored.names[taker]))

    def set_coins(self, board: Mapping[int, int], purses: Mapping[str, int], house: int | None) -> None:
        by_player = {self._stored.player(name): purse for name, purse in purses.items()}
        self._change("set-board", changes.set_coins(self.game, board, by_player, house), Line.COINS_SET, glow=Glow())

    def pause(self, paused: bool) -> None:
        self._set_pause(paused)
        going_on = cues.for_change(self.game, self._stored.names, Line.RESUMED)
        self._tell(Cue.of(CueKind.INFO, Line.PAUSED) if paused else going_on, partial(events.PauseEvent, paused))

    def pause_silently(self, paused: bool) -> None:
        """Unlike `pause`, it does not outlast a restart."""
        if paused != self.paused:
            self.paused = paused
            (self._gate.pause if paused else self._gate.resume)()
            self.set_waiting_throws_aside()

    def say_again(self) -> None:
        if self.question and self.question.cue:  # Aloud even with the voice off, so that the next press can be a yes.
            self._announcer.announce(self.question.cue, aloud=True)
        else:
            self._announcer.repeat(otherwise=self._where_we_are())

    def notice_erased_names(self) -> None:
        """Staff erase names through the log's pages, not through a command. The cue on show must lose them too."""
        names = self._stored.names
        self._stored.refresh()
        if any(names.get(player, name) != name for player, name in self._stored.names.items()):
            self._announcer.show(self._where_we_are())

    def tick(self) -> None:
        now = self._clock()
        self._doubts.expire(now)
        if self._changed_at is None or self.paused or self._awaits_new_game or not self._announcer.silent:
            return
        if self.game.over and now - self._changed_at >= WINNER_SECONDS:
            self._changed_at = None  # If it cannot be stored, the next throw tries again.
            self.start_again(by_itself=True)
        elif now - self._changed_at >= IDLE_SECONDS:
            self._doubts.close_question()
            self._tell(self._where_we_are(), events.IdleEvent)
            self._changed_at = None

    @property
    def _awaits_new_game(self) -> bool:
        """At a real table the teams leave after the end, so the next game waits for the volunteer."""
        return self.game.over and self._gate.live

    def _answer(self, seen: Sighting, ignored: bool) -> None:
        if self._awaits_new_game:
            if self._announcer.silent:  # The scores are not cut off.
                self._announcer.remind(cues.for_finished(self.game, self._stored.names, self._has_buttons))
        elif self.game.waiting:
            self._announcer.remind(Cue.of(CueKind.ASK, Line.WAITING))
        elif isinstance(seen.event, Unsure):
            if seen.event.guess:  # The coin may move before somebody says yes.
                self._board.let_wood_win(seen.seconds)
            self._ask(seen.event, seen.picture)
        else:
            self._doubts.note_sure_throw()
            if not ignored:
                self._board.let_wood_win(seen.seconds)
            (self._ignore if ignored else self._roll)(_given_dice(seen.event, seen.picture))

    def _roll(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.game.over:
            self.start_again(by_itself=True)
        game, ruling = self.game.roll(dice.faces, self._game_clock.since_roll)
        opens_last_round = game.last_round and not self.game.last_round
        call, story = self._call(ruling), self._variety.story_is_due(ruling.total, game)
        words = partial(cues.for_roll, ruling, game, self._stored.names, call, story, self._announcer.voice.teaching)
        cue = self._with_scores(words(opens_last_round), game)
        brisk = self._clock() - self._rolled_at < BRISK_SECONDS
        spoken = self._with_scores(words(opens_last_round, brief=True), game) if brisk else cue
        roll = self._stored.roll(dice, game, ruling, self._announcer.text(cue), answers)  # Stored first.
        self._rolled_at = self._clock()
        self._game_clock.restart()
        self._doubts.close_question()
        self._variety.note_call(call, heard=call in spoken.phrases)
        if story:
            self._variety.note_story(ruling.total)
        self._tell_roll(events.RollEvent, roll, cue, spoken)

    def _enter(self, dice: GivenDice, answers: int | None = None) -> None:
        if self.paused:
            raise BadInputError("The game is paused. Go on with it first, then enter the roll.")
        self._board.let_wood_win(thrown_at=None)
        self._roll(dice, answers)
        self.ignore_dice()

    def _ask(self, unsure: Unsure, picture: bytes | None) -> None:
        faces = tuple(sorted(die.face for die in unsure.dice))
        guess = unsure.guess if len(faces) == 2 else None
        cue = self._doubts.cue_for(unsure.reason, guess, self._has_buttons)
        self._doubts.close_question()
        dice = GivenDice(faces, "camera", unsure.confidence, None, picture)
        row = self._stored.logbook.record_unsure(dice, unsure.reason)
        self._doubts.ask(OpenQuestion(row, unsure.reason.value, guess, self._clock(), cue if guess else None))
        (self._announcer.announce if guess else self._announcer.remind)(cue)
        self._changed_at = self._clock()
        self._report(events.UnsureEvent(row, unsure.reason.value, guess, self._announcer.text(cue)))

    def _ignore(self, dice: GivenDice) -> None:
        row = self._stored.logbook.record_ignored(dice)
        if self.question and self.question.cue:
            self._announcer.forget()
        self._doubts.ask(OpenQuestion(row, IGNORED, dice.faces, self._clock()))
        self._announcer.sound_softly()
        self._report(events.IgnoredEvent(row, dice.faces))

    def _change(self, what: str, game: Game, *words: Phrase, glow: Glow | None = None) -> None:
        ends = game.over and not self.game.over
        words += (Line.LAST_ROUND,) if game.last_round and not self.game.last_round else ()
        self._stored.change(what, game)
        self._announcer.forget()
        cue = cues.for_change(game, self._stored.names, *words, glow=glow)
        self._tell(self._with_scores(cue, game) if ends else cue, partial(events.ChangeEvent, what))
        if ends:
            self._doubts.close_question()
            self._report_end()

    def _started(self, by_itself: bool) -> None:
        self._variety.forget_stories()
        if not by_itself:
            self._doubts.close_question()
            self.pause_silently(False)
            self._announcer.withdraw_instruction()
        self._tell(cues.for_start(self.game, self._stored.names), partial(events.StartEvent, self.game.rules.name))
        if not by_itself:
            self.set_waiting_throws_aside()

    def _set_pause(self, paused: bool) -> None:
        with suppress(StorageError):  # A full disk, which is announced anyway, must not keep the table from pausing.
            self._stored.store_pause(paused)
        self.pause_silently(paused)

    def _with_scores(self, cue: Cue, game: Game) -> Cue:
        if not (game.over and self._gate.live):
            return cue
        scores = cues.after_the_end(game, self._names_in(game), self._has_buttons)
        return replace(cue, phrases=(*cue.phrases, *scores))

    def _names_in(self, game: Game) -> cues.Names:
        return self._stored.logbook.names(game.roster)

    def _where_we_are(self) -> Cue:
        return cues.for_return(self.game, self._stored.names, self._has_buttons, self.paused)

    def _call(self, ruling: Ruling) -> Filled:
        return self._variety.next_call(cues.call_for(ruling), self._announcer.wording)

    def _tell(self, cue: Cue, event: Callable[..., events.GameEvent], spoken_as: Cue | None = None) -> None:
        self._announcer.announce(cue, spoken_as=spoken_as)
        self._game_clock.run(not (self.paused or self.game.over))
        self._changed_at = self._clock()
        self._report(event(say=self._announcer.text(cue), counts=events.CoinCounts.of(self.game, self._stored.names)))

    def _tell_roll(self, event: type[events.RollEvent], roll: Roll, cue: Cue, spoken_as: Cue | None = None) -> None:
        self._tell(cue, partial(event, events.RollFacts.of(roll, self._stored.names)), spoken_as)
        if self.game.over:
            self._report_end()

    def _report_end(self) -> None:
        self._report(events.EndEvent(tuple(self._stored.names[player] for player in self.game.winners)))


def _given_dice(throw: Throw, picture: bytes | None) -> GivenDice:
    return GivenDice(throw.faces, "camera", throw.confidence, throw.delay, picture)
