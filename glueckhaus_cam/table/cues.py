"""Rulings and news, as words and lights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from glueckhaus_cam.rules.board import WEDDING, Action
from glueckhaus_cam.rules.game import Game, Ruling
from glueckhaus_cam.rules.house import SHORT_GAME_THROWS
from glueckhaus_cam.rules.slips import differing
from glueckhaus_cam.speech.phrase import Filled, Phrase, filled
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.sounds import Sound
from glueckhaus_cam.speech.wording import Wording

Names = Mapping[int, str]

CELEBRATED = (Action.KING, Action.PIG)
UNDONE = {
    **dict.fromkeys(("start", "end"), Line.GAME_IS_BACK),
    **dict.fromkeys(("join", "leave", "reseat", "turn"), Line.PLAYERS_UNDONE),
    **dict.fromkeys(("loan", "gift"), Line.LOAN_UNDONE),
    "rules": Line.RULES_UNDONE,
    "roll": Line.UNDONE,
}
RESULT = (Line.GAME_OVER, Line.WINNER, Line.WINNERS, Line.SCORES, Line.SCORE)


class CueKind(StrEnum):
    """What a cue is about, when it is not a plain roll."""

    START = "start"
    WIN = "win"
    ASK = "ask"
    UNDO = "undo"
    WARN = "warn"
    INFO = "info"
    SETUP = "setup"
    MENU = "menu"
    BOARD = "board"


@dataclass(frozen=True)
class Glow:
    """The squares that are lit, and what to do there. With no action, they only ask to be checked."""

    squares: tuple[int, ...] = ()
    action: Action | None = None


@dataclass(frozen=True)
class Cue:
    """What is said, shown and lit for one roll or one piece of news."""

    kind: CueKind | Action
    phrases: tuple[Phrase, ...]
    glow: Glow | None = None  # None leaves the lights as they are.
    essential: int = 0  # How many phrases, from the first, no later cue may cut off.
    fanfare: Sound | None = None

    @classmethod
    def of(cls, kind: CueKind | Action, *words: Phrase, glow: Glow | None = None) -> "Cue":
        return cls(kind, words, glow)

    def text(self, wording: Wording) -> str:
        return wording.text(*self.phrases)

    def without_result(self) -> "Cue":
        """The pages show the winners and the purses in their own way, and staff have a button for the next game."""
        left_out = (*RESULT, Line.FOR_NEW_GAME, Line.FOR_NEW_GAME_ON_PAGE)
        return replace(self, phrases=tuple(phrase for phrase in self.phrases if filled(phrase).line not in left_out))


def for_roll(
    ruling: Ruling,
    game: Game,
    names: Names,
    call: Phrase,
    story: bool,
    teaching: bool,
    was: Game | None = None,
    brief: bool = False,
) -> Cue:
    """`game` is as after the roll. `call` names the total, and `story` says whether the square's story is told."""
    words = call_and_instruction(ruling, game, call, teaching, brief)
    news = _ante(game) if ruling.anted else []
    if ruling.broke:
        news.append(Line.BROKE(names=_named(ruling.broke, names)))
    news += new_phase(was or game, game)
    if game.over:
        news += what_next(game, names)
    has_won = ruling.action in CELEBRATED and ruling.coins and not (teaching or game.rules.walk_up)
    won = [Line.WON(count=ruling.coins)] if has_won else []
    essential = len(words) + (len(won) + len(news) if news else 0)
    words += [*won, *news]
    if not game.over:
        words += _story(ruling, was_called=call in words) if story else []
        words += [] if ruling.action is Action.AGAIN else what_next(game, names)
    cue = Cue.of(CueKind.WIN if game.over else ruling.action, *words, glow=Glow(ruling.lit, ruling.action))
    return replace(cue, essential=essential, fanfare=Sound.FANFARE if ruling.action in CELEBRATED else None)


def call_for(ruling: Ruling) -> Filled:
    """The first of its calls, if it has several."""
    if ruling.total == WEDDING and ruling.action is Action.PAY:
        return Line.WEDDING()
    return {Action.PIG: Line.PIG(), Action.KING: Line.KING()}.get(ruling.action) or Line.TOTAL(total=ruling.total)


def call_and_instruction(ruling: Ruling, game: Game, call: Phrase, teaching: bool, brief: bool) -> list[Phrase]:
    """When `brief`, an instruction that names the total goes without the call."""
    instruction = _instruction(ruling, counts_coins=not (teaching or game.rules.walk_up), teaching=teaching)
    if brief and ruling.action is Action.PASS:
        return [call, Line.PASS_BRIEFLY]
    if brief and ruling.action in (Action.PAY, Action.TAKE) and ruling.coins:
        return instruction
    return [call, *instruction]


def for_start(game: Game, names: Names) -> Cue:
    words: list[Phrase] = [Line.NEW_GAME]
    if game.rules.equal_turns and game.rules.end_after_rolls == SHORT_GAME_THROWS * len(game.seats):
        words += [Line.WELCOME(names=_named(game.players, names)), Line.THREE_THROWS]
    words.append(Line.CLEAR_BOARD)
    if not game.rules.walk_up:
        words += [Line.EVERYONE_GETS(count=game.stake), *_ante(game)]
    words += what_next(game, names) or [Line.THROW]
    return Cue.of(CueKind.START, *words, glow=Glow((WEDDING,), Action.PAY) if game.board else Glow())


def for_return(game: Game, names: Names, has_buttons: bool, paused: bool = False) -> Cue:
    """After a boot or a long idle spell."""
    if game.over:
        return Cue.of(CueKind.WIN, Line.READY, *for_finished(game, names, has_buttons).phrases, glow=Glow())
    if paused:
        words = [Line.PAUSED, *([Line.PRESS_PAUSE] if has_buttons else []), *_whole_board(game)]
    else:
        afresh = [Line.FOR_NEW_GAME] if has_buttons and (game.rolls or game.board) else []
        words = [*_whole_board(game), *(what_next(game, names) or [Line.THROW]), *afresh]
    return Cue.of(CueKind.START, Line.READY, *words, glow=Glow(tuple(game.board)))


def for_finished(game: Game, names: Names, has_buttons: bool) -> Cue:
    """For a throw that comes after the end."""
    return Cue.of(CueKind.WIN, *what_next(game, names), _how_to_start(has_buttons))


def after_the_end(game: Game, names: Names, has_buttons: bool) -> list[Phrase]:
    """The scores, richest first, and how to go on."""
    seats = sorted(game.seats, key=lambda seat: -seat.purse)
    scores = [Line.SCORE(name=names[seat.player], count=seat.purse) for seat in seats]
    return [*([Line.SCORES] if scores else []), *scores, _how_to_start(has_buttons)]


def _how_to_start(has_buttons: bool) -> Phrase:
    return Line.FOR_NEW_GAME if has_buttons else Line.FOR_NEW_GAME_ON_PAGE


def for_undo(what: str, was: Game, game: Game, names: Names, paused: bool) -> Cue:
    """Names the step, and states the result and not the move, since the coin may not have moved yet."""
    line = UNDONE.get(what, Line.COINS_UNDONE)
    whole = _whole_board(game), tuple(game.board)
    words, squares = whole if line is Line.GAME_IS_BACK else _where_coins_belong(game, was)
    if what == "roll":
        words += [Line.HOUSE_GIVES_BACK] if was.house > game.house else [] if words else [Line.NO_COIN_MOVES]
    words += [Line.PAUSED] if paused else what_next(game, names)
    return Cue.of(CueKind.WIN if game.over else CueKind.UNDO, line, *words, glow=Glow(squares))


def for_correction(before: Game, was: Game, game: Game, call: Phrase, names: Names) -> Cue:
    """The coins may lie as `before` the roll, or as the wrong roll left them; the cue is true for both."""
    words, squares = _where_coins_belong(game, was, before)
    if was.house != game.house:
        words.append(Line.HOUSE_GIVES_BACK if was.house > game.house else Line.PAY_HOUSE)
    words = [Line.CORRECTED, call, *(words or [Line.NO_COIN_MOVES]), *new_phase(was, game), *what_next(game, names)]
    return Cue.of(CueKind.WIN if game.over else CueKind.UNDO, *words, glow=Glow(squares))


def for_change(game: Game, names: Names, *words: Phrase) -> Cue:
    return Cue.of(CueKind.WIN if game.over else CueKind.INFO, *words, *what_next(game, names))


def welcome(game: Game, newcomer: int, names: Names) -> list[Phrase]:
    greeting: list[Phrase] = [Line.WELCOME(names=(names[newcomer],))]
    if newcomer in game.next_players:
        return [*greeting, Line.JOINS_NEXT]
    if game.rules.ante > 1:
        return [*greeting, *should_have([WEDDING], game)]
    return [*greeting, Line.PUT(square=WEDDING)] if game.rules.ante else greeting


def what_next(game: Game, names: Names) -> list[Phrase]:
    """Who won, or who throws. Nothing in walk-up play."""
    if game.over and len(game.winners) > 1:
        return [Line.GAME_OVER, Line.WINNERS(names=_named(game.winners, names))]
    if game.over:
        return [Line.GAME_OVER, *(Line.WINNER(name=names[winner]) for winner in game.winners)]
    if game.waiting:
        return [Line.WAITING]
    child = [Line.CHILD(count=game.next_child)] if game.next_child else []
    return [] if game.turn is None else [Line.NEXT(name=names[game.turn]), *child]


def new_phase(was: Game, game: Game) -> list[Phrase]:
    if game.throw_off != was.throw_off and set(game.throw_off.values()) == {0}:
        return [Line.THROW_OFF]
    return [Line.LAST_ROUND] if game.last_round and not was.last_round else []


def _story(ruling: Ruling, was_called: bool) -> list[Phrase]:
    if ruling.total == WEDDING and ruling.action is Action.PAY:
        return [Line.WEDDING_STORY if was_called else Line.WEDDING_GIFT]
    stories = {Action.PIG: Line.PIG_STORY, Action.KING: Line.KING_STORY, Action.PASS: Line.FOUR_STORY}
    return [stories[ruling.action]] if ruling.action in stories else []


def _instruction(ruling: Ruling, counts_coins: bool, teaching: bool) -> list[Phrase]:
    match ruling.action:
        case Action.PIG | Action.KING if counts_coins and not ruling.coins:
            return [Line.NOTHING_TO_TAKE]
        case Action.PAY | Action.HOUSE if not ruling.coins:
            return [Line.CANNOT_PAY]
        case Action.PAY | Action.TAKE if teaching and ruling.total != WEDDING and ruling.coins == 1:
            return [Line.TAKE_OR_LEAVE(square=ruling.total)]
        case Action.PAY:
            return [Line.PUT(square=ruling.total)]
        case Action.TAKE:
            return [(Line.TAKE if ruling.coins == 1 else Line.TAKE_ALL)(square=ruling.total)]
        case Action.THROW_OFF:
            return []
    lines = {
        Action.PIG: Line.PIG_TAKES,
        Action.KING: Line.KING_TAKES,
        Action.PASS: Line.PASS,
        Action.AGAIN: Line.THROW_AGAIN,
        Action.HOUSE: Line.PAY_HOUSE,
    }
    return [lines[ruling.action]]


def _ante(game: Game) -> list[Phrase]:
    return [Line.ANTE(count=game.rules.ante)] if game.rules.ante else []


def _where_coins_belong(game: Game, was: Game, *others: Game) -> tuple[list[Phrase], tuple[int, ...]]:
    if game.rolls and not was.rolls:  # The next game had begun, and the board may have been cleared for it.
        return _whole_board(game), tuple(game.board)
    squares = differing(game, was, *others)
    return should_have(squares, game), squares


def _whole_board(game: Game) -> list[Phrase]:
    if not game.board:
        return [Line.BOARD_EMPTY]
    singles = [square for square, coins in game.board.items() if coins == 1 and square != WEDDING]
    if len(singles) < 2:
        return [*should_have(game.board, game), Line.REST_EMPTY]
    piles = [square for square in game.board if square not in singles]
    return [*should_have(piles, game), Line.ONE_EACH(squares=tuple(singles)), Line.REST_EMPTY]


def should_have(squares: Iterable[int], game: Game) -> list[Phrase]:
    return [Line.SHOULD_HAVE(square=square, count=game.board.get(square, 0)) for square in squares]


def _named(players: Iterable[int], names: Names) -> tuple[str, ...]:
    return tuple(names[player] for player in players)
