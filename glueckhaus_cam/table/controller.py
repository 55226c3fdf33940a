"""Runs the game: each throw and each request becomes a stored change, then a cue."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import GivenDice, StorageError
from glueckhaus_cam.rules.board import checked_faces
from glueckhaus_cam.rules.game import Game, Ruling
from glueckhaus_cam.rules.slips import differing
from glueckhaus_cam.speech.phrase import Filled
from glueckhaus_cam.speech.phrases import INTRODUCTION, Line
from glueckhaus_cam.table import commands, cues, events
from glueckhaus_cam.table.announcer import READING_SECONDS, Announcer, Topic
from glueckhaus_cam.table.board_controller import BoardController
from glueckhaus_cam.table.camera_gate import CameraGate
from glueckhaus_cam.table.cues import Cue, CueKind, Glow
from glueckhaus_cam.table.doubts import IGNORED, Doubts, OpenQuestion
from glueckhaus_cam.table.game_clock import GameClock
from glueckhaus_cam.table.staff_changes import Change, change_for
from glueckhaus_cam.table.stored_game import ROLL, SLIP, SLIP_UNDONE, START, Roll, StoredGame
from glueckhaus_cam.table.variety import Variety
from glueckhaus_cam.vision.dice.reading import Reason
from glueckhaus_cam.vision.throws.events import Throw, Unsure

WINNER_SECONDS = 15  # Without a live camera, the winner stays on show this long, unless a roll comes.
BRISK_SECONDS = 10  # Players who throw this soon after the last roll know the game, and get the short words.
IDLE_SECONDS = 300  # After this long the visitors have gone, and may have left the board in any state.


class Controller:
    """Applies the rules, stores the result, announces it and reports it, in that order. It knows no queue or thread."""

    def __init__(
        self,
        stored: StoredGame,
        announcer: Announcer,
        gate: CameraGate,
        clock: Callable[[], float],
        report: Callable[[events.TableEvent], None],
        buttons_fitted: bool,
    ) -> None:
        self.paused = self.chart_shown = False
        self.board = BoardController(stored, announcer, report)
        self.doubts, self.game_clock = Doubts(announcer), GameClock(clock)
        self._stored, self._announcer, self._gate, self._clock, self._report = stored, announcer, gate, clock, report
        self._buttons_fitted = buttons_fitted
        self._variety = Variety(clock)
        self._idle_at = math.inf  # When the table will speak unasked, if nothing happens before.
        self._rolled_at = -math.inf

    @property
    def game(self) -> Game:
        return self._stored.game

    @property
    def ready(self) -> bool:
        """Whether visitors are invited to throw."""
        stopped = self.paused or self.game.waiting or self._awaits_new_game
        return self._announcer.topic <= Topic.OTHER_WORDS and self._gate.is_clear and not stopped

    def open(self, start: commands.StartGame | None, keep_pause: bool) -> None:
        """Start the game that was asked for, or go on where the log stops."""
        self._set_pause(keep_pause and self._stored.snapshot.paused)
        if start is not None:
            self.do(start)
        elif self.game.over and self._starts_by_itself:
            self._start_by_itself()
        else:
            if not self._stored.resumed:
                self._stored.start(commands.StartGame())
            event = events.ResumeEvent if self._stored.resumed else events.StartEvent
            self.board.expect_board()
            self._tell(self._where_we_are(), partial(event, self.game.rules.name))
        self._idle_at = math.inf

    def do(self, command: commands.Command) -> None:
        match command:
            case commands.EnterRoll(faces):
                if self.paused:
                    raise BadInputError("The game is paused. Go on with it first, then enter the roll.")
                self._enter(GivenDice(checked_faces(faces)))
            case commands.Confirm(question, faces):
                self._enter(self.doubts.answer(question, faces), answers=question)
            case commands.Dismiss(question):
                self.doubts.open_question(question)
                self._announcer.announce(Cue.of(CueKind.ASK, Line.PAUSED if self.paused else Line.THROW))
                self.ignore_dice()
            case commands.UndoSlip() if self._stored.last_step != SLIP:
                was = self.game
                self._stored.take_back_slip()
                self._undone(was, SLIP, partial(events.ChangeEvent, SLIP_UNDONE))
            case commands.Undo() | commands.UndoSlip():
                self._undo()
            case commands.Correct(faces, thrower):
                self._correct(faces, thrower)
            case commands.StartGame():
                self._stored.start(command)
                self._started(by_itself=False)
            case commands.NewGame():
                self._stored.start_again(by_itself=False)
                self._started(by_itself=False)
            case commands.ChangeRules(name, changes):
                self._stored.choose(name, changes)
            case commands.Pause(paused):
                self._pause(paused)
            case commands.LockButtons(locked):
                self._stored.switch("lock", buttons_locked=locked)
            case commands.ShowChart(shown):
                self.chart_shown = shown
            case commands.SayAgain():
                self._announcer.repeat(otherwise=self._where_we_are())
            case commands.Introduce():
                self._announcer.announce(Cue.of(CueKind.INFO, *INTRODUCTION), aloud=True)
            case _:
                self._change(change_for(command, self._stored))

    def see(self, seen: Sighting) -> None:
        """A video is played as fast as it is read. A live camera's throws wait for `take_throws`."""
        if self.paused or self._announcer.in_setup:
            return
        if self._gate.live:
            self._gate.add(seen)
            self.take_throws()
        else:
            self._answer(seen, ignored=False)

    def take_throws(self) -> None:
        while self._gate.waiting and self._announcer.topic < Topic.INSTRUCTION:
            self._answer(*self._gate.waiting.popleft())

    def ignore_dice(self) -> None:
        """The dice now on the tray must not count. A throw that still waited is logged, and staff can accept it."""
        self.doubts.close()
        self._gate.ignore_dice()
        self.set_waiting_throws_aside()

    def set_waiting_throws_aside(self) -> None:
        while self._gate.waiting:
            seen, _ = self._gate.waiting.popleft()
            if isinstance(seen.event, Throw):
                self._ignore(seen, seen.event)

    def pause_silently(self, paused: bool) -> None:
        """Unlike a pause that staff ask for, it does not outlast a restart."""
        if paused != self.paused:
            self.paused = paused
            self._gate.pause(paused)
            self.set_waiting_throws_aside()

    def follow_setup(self, running: bool) -> None:
        """The dice that were thrown for setup are no roll, and the board may have been cleared for it."""
        self._announcer.withdraw_instruction()
        self._announcer.in_setup = running
        self.board.forget_board()
        self.ignore_dice()
        if not (running or self.game.over or self.game.rules.walk_up):
            self._idle_at = self._clock() + READING_SECONDS

    def read_names(self) -> None:
        """Staff erase names through the log's pages, not through a command. No words may keep them."""
        names = self._stored.names
        self._stored.refresh()
        if any(names.get(player, name) != name for player, name in self._stored.names.items()):
            self._announcer.withdraw_instruction()
            self._announcer.show(self._where_we_are())

    def tick(self) -> None:
        self.take_throws()
        self.doubts.expire(self._clock())
        if self._clock() < self._idle_at or self.paused or self._announcer.speaking:
            return
        self._idle_at = math.inf  # If a new game cannot be stored, the next throw tries again.
        if not self.game.over:
            self.doubts.close()
            self._tell(self._where_we_are(), events.IdleEvent)
            self._idle_at = math.inf
        elif self._starts_by_itself:
            self._start_by_itself()

    @property
    def _awaits_new_game(self) -> bool:
        """At a real table the teams leave after the end, so the next game waits for the volunteer."""
        return self.game.over and self._gate.live

    @property
    def _starts_by_itself(self) -> bool:
        """A class stays to look at its chart."""
        return not (self._gate.live or self.game.rules.children)

    @property
    def _has_buttons(self) -> bool:
        """Whether a cue may name them."""
        return self._buttons_fitted and not self._stored.snapshot.buttons_locked

    def _answer(self, seen: Sighting, ignored: bool) -> None:
        if self._awaits_new_game:
            if self._announcer.topic is Topic.NOTHING:  # The scores are not cut off.
                self._announcer.remind(cues.for_finished(self.game, self._stored.names, self._has_buttons))
        elif self.game.waiting:
            self._announcer.remind(Cue.of(CueKind.ASK, Line.WAITING))
        elif isinstance(seen.event, Unsure):
            self._ask(seen, seen.event)
        elif ignored:
            self._ignore(seen, seen.event)
        else:
            self.doubts.note_sure_throw()
            self._roll(_given_dice(seen, seen.event), seen.seconds)

    def _enter(self, dice: GivenDice, answers: int | None = None) -> None:
        """A person enters it. If the camera has asked about the throw, its time is known."""
        asked = self.doubts.question
        self._roll(dice, asked.thrown_at if asked and (answers or asked.cue) else None, answers)
        self.ignore_dice()

    def _roll(self, dice: GivenDice, thrown_at: float | None, answers: int | None = None) -> None:
        self.board.adopt_seen_coins(thrown_at)
        if self.game.over:
            self._start_by_itself()
        was, names = self.game, self._stored.names
        game, ruling = was.roll(dice.faces, self.game_clock.since_roll)
        call, story = self._call(ruling), self._variety.story_is_due(ruling.total, game)
        words = partial(cues.for_roll, ruling, game, names, call, story, self._announcer.voice.teaching, was)
        cue = self._with_scores(words(), game)
        spoken = self._with_scores(words(brief=True), game) if self._clock() - self._rolled_at < BRISK_SECONDS else cue
        roll = self._stored.roll(dice, game, ruling, self._announcer.text(cue), answers)  # It survives a power cut.
        self._rolled_at = self._clock()
        self.game_clock.restart()
        self.doubts.close()
        self.board.expect_roll(was, ruling.player)
        self._variety.note_call(call, heard=call in spoken.phrases)
        if story:
            self._variety.note_story(ruling.total)
        self._tell_roll(events.RollEvent, roll, cue, spoken)

    def _ask(self, seen: Sighting, unsure: Unsure) -> None:
        faces = tuple(sorted(die.face for die in unsure.dice))
        guess = unsure.guess if len(faces) == 2 else None
        if guess:  # The coin may move before somebody says yes.
            self.board.adopt_seen_coins(seen.seconds)
        cue = self.doubts.cue_for(unsure.reason, guess, self._has_buttons)
        self.doubts.close()
        dice = GivenDice(faces, "camera", unsure.confidence, None, seen.picture)
        row, reason = self._stored.logbook.record_unsure(dice, unsure.reason), unsure.reason.value
        if unsure.reason is not Reason.CHANGED:  # That throw has been counted, and can only be corrected.
            offered = guess or (faces if unsure.reason is Reason.LAID and len(faces) == 2 else None)
            self.doubts.ask(OpenQuestion(row, reason, offered, self._clock(), seen.seconds, cue if guess else None))
        (self._announcer.announce if guess else self._announcer.remind)(cue)
        self._idle_at = self._clock() + IDLE_SECONDS
        self._report(events.UnsureEvent(row, reason, guess, self._announcer.text(cue)))

    def _ignore(self, seen: Sighting, throw: Throw) -> None:
        row = self._stored.logbook.record_ignored(_given_dice(seen, throw))
        if self._announcer.question:  # Its dice are gone.
            self._announcer.announce(Cue.of(CueKind.ASK, Line.THROW))
        if not self.game.waiting:
            self.doubts.ask(OpenQuestion(row, IGNORED, throw.faces, self._clock(), seen.seconds))
        self._announcer.sound_softly()
        self._report(events.IgnoredEvent(row, throw.faces))

    def _undo(self) -> None:
        if self._announcer.question:
            raise commands.StaleCommandError("The table has asked about a throw, so nothing was undone. Answer first.")
        was, what, roll = self.game, self._stored.last_step, self._stored.latest
        self._stored.undo()
        if what == ROLL and roll:
            self.game_clock.restart(self.game_clock.since_roll + max(0.0, was.seconds - self.game.seconds))
            self._undone(was, what, partial(events.UndoEvent, roll.id))
        else:
            self._undone(was, str(what), partial(events.ChangeEvent, f"undo-{what}"))

    def _undone(self, was: Game, what: str, event: Callable[..., events.GameEvent]) -> None:
        self._announcer.withdraw_instruction()
        self._announcer.forget()
        if what in (ROLL, START) or was.board != self.game.board:
            self.board.expect_board(overruled=differing(was, self.game) if what == SLIP else ())
        if what in (ROLL, START) or self.game.waiting or self.game.over:
            self.doubts.close()
        self.pause_silently(self.paused or self._stored.snapshot.paused)
        self._tell(cues.for_undo(what, was, self.game, self._stored.names, self.paused), event)
        if what in (ROLL, START):
            self.ignore_dice()

    def _correct(self, faces: Sequence[int], thrower: str | None) -> None:
        was, (wrong, snapshot) = self.game, self._stored.last_roll()
        player = wrong.announcement.player if thrower is None else self._stored.player(thrower)
        before = snapshot.game
        game, ruling = before.roll(faces, max(0.0, self._stored.snapshot.rolled_at - before.seconds), player)
        if sorted(ruling.faces) == sorted(wrong.faces) and player == wrong.announcement.player:
            raise BadInputError("The roll has those faces and that thrower already. Choose others, or cancel.")
        call, names = self._call(ruling), self._stored.logbook.names(game.roster)
        cue = self._with_scores(cues.for_correction(before, was, game, call, names), game)
        corrected = self._stored.correct(game, ruling, self._announcer.text(cue))
        self._variety.note_call(call, heard=True)
        self._announcer.withdraw_instruction()
        self.board.expect_board()
        self._tell_roll(events.CorrectionEvent, corrected, cue)
        if game.over or not self._announcer.question:  # A question is about the next throw, and stays.
            self.ignore_dice()

    def _change(self, change: Change) -> None:
        was, game = self.game, change.game
        self._stored.change(change.what, game)
        self._announcer.forget()
        if game.over or game.waiting:
            self.doubts.close()
        if coins_set := game.board != was.board or change.what == "set-board":
            self.board.expect_board()
        cue = cues.for_change(game, self._stored.names, *change.words, *cues.new_phase(was, game))
        cue = replace(cue, glow=Glow()) if coins_set or change.what == "end" else cue
        self._tell(cue if was.over else self._with_scores(cue, game), partial(events.ChangeEvent, change.what))
        if not was.over:
            self._report_end()

    def _start_by_itself(self) -> None:
        self._stored.start_again(by_itself=True)
        self._started(by_itself=True)

    def _started(self, by_itself: bool) -> None:
        self.chart_shown = False
        self._variety.forget_stories()
        self._announcer.forget()
        self.board.expect_board()
        if not by_itself:
            self.doubts.close()
            self.pause_silently(False)
            self._announcer.withdraw_instruction()
        self._tell(cues.for_start(self.game, self._stored.names), partial(events.StartEvent, self.game.rules.name))
        if not by_itself:
            self.set_waiting_throws_aside()

    def _pause(self, paused: bool) -> None:
        self._set_pause(paused)
        going_on = self._announcer.question or cues.for_change(self.game, self._stored.names, Line.RESUMED)
        self._tell(Cue.of(CueKind.INFO, Line.PAUSED) if paused else going_on, partial(events.PauseEvent, paused))

    def _set_pause(self, paused: bool) -> None:
        with suppress(StorageError):  # A full disk, which is announced anyway, must not keep the table from pausing.
            self._stored.switch("pause" if paused else "resume", paused=paused)
        self.pause_silently(paused)

    def _with_scores(self, cue: Cue, game: Game) -> Cue:
        if not game.over or self._starts_by_itself:
            return cue
        scores = cues.after_the_end(game, self._stored.logbook.names(game.roster), self._has_buttons)
        return replace(cue, phrases=(*cue.phrases, *scores))

    def _where_we_are(self) -> Cue:
        return cues.for_return(self.game, self._stored.names, self._has_buttons, self.paused)

    def _call(self, ruling: Ruling) -> Filled:
        return self._variety.next_call(cues.call_for(ruling), self._announcer.speech.wording)

    def _tell(self, cue: Cue, event: Callable[..., events.GameEvent], spoken_as: Cue | None = None) -> None:
        self._announcer.announce(cue, spoken_as=spoken_as)
        self.game_clock.run(not (self.paused or self.game.over))
        self._idle_at = self._clock() + (WINNER_SECONDS if self.game.over else IDLE_SECONDS)
        self._report(event(say=self._announcer.text(cue), counts=events.CoinCounts.of(self.game, self._stored.names)))

    def _tell_roll(self, event: type[events.RollEvent], roll: Roll, cue: Cue, spoken_as: Cue | None = None) -> None:
        self._tell(cue, partial(event, events.RollFacts.of(roll, self._stored.names)), spoken_as)
        self._report_end()

    def _report_end(self) -> None:
        if self.game.over:
            self._report(events.EndEvent(tuple(self._stored.names[player] for player in self.game.winners)))


def _given_dice(seen: Sighting, throw: Throw) -> GivenDice:
    return GivenDice(throw.faces, "camera", throw.confidence, throw.delay, seen.picture)
