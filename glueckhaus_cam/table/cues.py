"""Rulings and news, as words and lights."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from glueckhaus_cam.rules.board import WEDDING, Action
from glueckhaus_cam.rules.game import Game, Ruling
from glueckhaus_cam.rules.house import SHORT_GAME_THROWS
from glueckhaus_cam.speech import phrases
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.sounds import Sound

Names = Mapping[int, str]

CELEBRATED = (Action.KING, Action.PIG)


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


@dataclass(frozen=True)
class Glow:
    """The squares that are lit, and what to do there. With no action, they only ask to be checked."""

    squares: tuple[int, ...] = ()
    action: Action | None = None


@dataclass(frozen=True)
class Cue:
    """What is said, shown and lit for one roll or one piece of news."""

    kind: CueKind | Action
    phrases: tuple[str, ...]
    glow: Glow | None = None  # None leaves the lights as they are.
    essential: int = 0  # How many phrases, from the first, no later cue may cut off.
    fanfare: Sound | None = None

    @classmethod
    def of(cls, kind: CueKind | Action, *words: str, glow: Glow | None = None) -> "Cue":
        return cls(kind, tuple(map(str, words)), glow)

    @property
    def text(self) -> str:
        return " ".join(self.phrases)


def for_roll(
    ruling: Ruling,
    game: Game,
    names: Names,
    told: Collection[int],
    teaching: bool,
    opens_last_round: bool = False,
    brief: bool = False,
) -> Cue:
    """`game` is as after the roll. `told` holds the totals whose story this game has heard."""
    words = call_and_instruction(ruling, game, teaching, brief)
    if ruling.anted:
        words += _ante(game)
    if ruling.broke:
        words += [Line.BROKE, *_named(ruling.broke, names)]
    if opens_last_round:
        words.append(Line.LAST_ROUND)
    if game.over:
        words += what_next(game, names)
    essential = len(words)
    if not game.over:
        words += [] if brief or ruling.total in told else _story(ruling)
        words += [] if ruling.action is Action.AGAIN else what_next(game, names)
    cue = Cue.of(CueKind.WIN if game.over else ruling.action, *words, glow=Glow(ruling.lit, ruling.action))
    return replace(cue, essential=essential, fanfare=Sound.FANFARE if ruling.action in CELEBRATED else None)


def call_and_instruction(ruling: Ruling, game: Game, teaching: bool, brief: bool) -> list[str]:
    """When `brief`, an instruction that names the total goes without the call."""
    instruction = _instruction(ruling, counts_coins=not (teaching or game.rules.walk_up), teaching=teaching)
    if brief and ruling.action is Action.PASS:
        return [_call(ruling), Line.PASS_BRIEFLY]
    if brief and ruling.action in (Action.PAY, Action.TAKE) and ruling.coins:
        return instruction
    return [_call(ruling), *instruction]


def for_start(game: Game, names: Names) -> Cue:
    words: list[str] = [Line.NEW_GAME]
    if game.rules.equal_turns and game.rules.end_after_rolls == SHORT_GAME_THROWS * len(game.seats):
        words += [Line.WELCOME, *_named(game.players, names), Line.THREE_THROWS]
    words.append(Line.CLEAR_BOARD)
    if not game.rules.walk_up:
        words += [Line.EVERYONE_GETS, phrases.coins(game.stake), *_ante(game)]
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


def for_game_back(game: Game, names: Names) -> Cue:
    words = [Line.GAME_IS_BACK, *_whole_board(game), *what_next(game, names)]
    return Cue.of(CueKind.WIN if game.over else CueKind.UNDO, *words, glow=Glow(tuple(game.board)))


def after_the_end(game: Game, names: Names, has_buttons: bool) -> list[str]:
    """The scores, richest first, and how to go on."""
    seats = sorted(game.seats, key=lambda seat: -seat.purse)
    scores = [word for seat in seats for word in (phrases.name(names[seat.player]), phrases.coins(seat.purse))]
    return [*([Line.SCORES] if scores else []), *scores, _how_to_start(has_buttons)]


def _how_to_start(has_buttons: bool) -> str:
    return Line.FOR_NEW_GAME if has_buttons else Line.FOR_NEW_GAME_ON_PAGE


def for_undo(was: Game, game: Game, names: Names) -> Cue:
    """States the result and not the move, since the coin may not have moved yet."""
    words, squares = _where_coins_belong(game, was)
    if was.house > game.house:
        words.append(Line.HOUSE_GIVES_BACK)
    return Cue.of(
        CueKind.UNDO, Line.UNDONE, *(words or [Line.NO_COIN_MOVES]), *what_next(game, names), glow=Glow(squares)
    )


def for_correction(before: Game, was: Game, game: Game, ruling: Ruling, names: Names) -> Cue:
    """The coins may lie as `before` the roll, or as the wrong roll left them; the cue is true for both."""
    words, squares = _where_coins_belong(game, was, before)
    if was.house != game.house:
        words.append(Line.HOUSE_GIVES_BACK if was.house > game.house else Line.PAY_HOUSE)
    last_round = [Line.LAST_ROUND] if game.last_round and not was.last_round else []
    words = [Line.CORRECTED, _call(ruling), *(words or [Line.NO_COIN_MOVES]), *last_round, *what_next(game, names)]
    return Cue.of(CueKind.WIN if game.over else CueKind.UNDO, *words, glow=Glow(squares))


def for_change(game: Game, names: Names, *words: str, glow: Glow | None = None) -> Cue:
    return Cue.of(CueKind.WIN if game.over else CueKind.INFO, *words, *what_next(game, names), glow=glow)


def welcome(game: Game, newcomer: int, names: Names) -> list[str]:
    greeting = [Line.WELCOME, *_named([newcomer], names)]
    if newcomer in game.next_players:
        return [*greeting, Line.JOINS_NEXT]
    if game.rules.ante > 1:
        return [*greeting, *_should_have([WEDDING], game)]
    return [*greeting, phrases.put(WEDDING)] if game.rules.ante else greeting


def what_next(game: Game, names: Names) -> list[str]:
    """Who won, or who throws. Nothing in walk-up play."""
    if game.over and game.winners:
        return [Line.GAME_OVER, Line.WINNER if len(game.winners) == 1 else Line.WINNERS, *_named(game.winners, names)]
    if game.over:
        return [Line.GAME_OVER]
    if game.waiting:
        return [Line.WAITING]
    return [] if game.turn is None else [Line.NEXT, *_named([game.turn], names)]


def _call(ruling: Ruling) -> str:
    if ruling.total == WEDDING:
        return Line.WEDDING
    return {Action.PIG: Line.PIG, Action.KING: Line.KING}.get(ruling.action) or phrases.total(ruling.total)


def _story(ruling: Ruling) -> list[str]:
    stories = {Action.PIG: Line.PIG_STORY, Action.KING: Line.KING_STORY, Action.PASS: Line.FOUR_STORY}
    story = Line.WEDDING_STORY if ruling.total == WEDDING else stories.get(ruling.action)
    return [story] if story else []


def _instruction(ruling: Ruling, counts_coins: bool, teaching: bool) -> list[str]:
    match ruling.action:
        case Action.PIG | Action.KING if counts_coins and not ruling.coins:
            return [Line.NOTHING_TO_TAKE]
        case Action.PAY | Action.HOUSE if not ruling.coins:
            return [Line.CANNOT_PAY]
        case Action.PAY | Action.TAKE if teaching and ruling.total != WEDDING:
            return [phrases.take_or_leave(ruling.total)]
        case Action.PAY:
            return [phrases.put(ruling.total)]
        case Action.TAKE:
            return [phrases.take(ruling.total)]
    lines = {
        Action.PIG: Line.PIG_TAKES,
        Action.KING: Line.KING_TAKES,
        Action.PASS: Line.PASS,
        Action.AGAIN: Line.THROW_AGAIN,
        Action.HOUSE: Line.PAY_HOUSE,
    }
    return [lines[ruling.action]]


def _ante(game: Game) -> list[str]:
    if game.rules.ante > 1:
        return [Line.ANTE_MORE, phrases.coins(game.rules.ante)]
    return [Line.ANTE_ONE] if game.rules.ante else []


def _where_coins_belong(game: Game, was: Game, *others: Game) -> tuple[list[str], tuple[int, ...]]:
    if not was.rolls:  # The next game had begun, and the board may have been cleared for it.
        return _whole_board(game), tuple(game.board)
    squares = _differing(game, was, *others)
    return list(_should_have(squares, game)), squares


def _whole_board(game: Game) -> list[str]:
    if not game.board:
        return [Line.BOARD_EMPTY]
    singles = [square for square, coins in game.board.items() if coins == 1 and square != WEDDING]
    if len(singles) < 2:
        return [*_should_have(game.board, game), Line.REST_EMPTY]
    piles = [square for square in game.board if square not in singles]
    return [*_should_have(piles, game), Line.ONE_EACH, *map(phrases.total, singles), Line.REST_EMPTY]


def _should_have(squares: Iterable[int], game: Game) -> Iterator[str]:
    for square in squares:
        yield phrases.should_have(square)
        yield phrases.coins(game.board.get(square, 0))


def _differing(*games: Game) -> tuple[int, ...]:
    squares = sorted({square for game in games for square in game.board})
    return tuple(square for square in squares if len({game.board.get(square) for game in games}) > 1)


def _named(players: Iterable[int], names: Names) -> list[str]:
    return [phrases.name(names[player]) for player in players]
