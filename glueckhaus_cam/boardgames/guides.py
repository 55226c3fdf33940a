"""Each game's rules and history in words, for the pages and for print."""

from dataclasses import dataclass

from glueckhaus_cam.boardgames.alquerque import Alquerque
from glueckhaus_cam.boardgames.fox_and_geese import FoxAndGeese
from glueckhaus_cam.boardgames.game import BoardGame
from glueckhaus_cam.boardgames.morris import Morris
from glueckhaus_cam.languages.catalogue import N_

CREDIT = N_(
    "Source: the handout “Historical Tabletop Games Played in the SCA” (Crown Province of Østgarðr, 2024), "
    "recorded by Mathghamhain Ua Ruadháin after Lady Chana Freidl the Maker. The wording is this project’s own."
)


@dataclass(frozen=True)
class Guide:
    motto: str
    needs: str
    variation: str
    history: str
    pictured: tuple[str, ...] = ()  # The moves that lead to the position in its picture.
    caption: str = "How the game starts"
    goal: str = ""  # How to win, for the first screen.


GUIDES = {
    Morris.name: Guide(
        motto="Make three in a row, and take a man.",
        goal="Three in a row takes an enemy man. Take seven to win.",
        needs="Two players, with nine men each in two colours.",
        variation="Flying: a side that is down to three men may move a man to any empty point.",
        history=(
            "Morris, also called merels or mills, was played all over medieval Europe. Its three squares are found "
            "scratched into cloister seats, castle stones and barrel lids, and it is in the Book of Games made for "
            "Alfonso X of Castile in 1283. It may be much older, but a scratched board is hard to date. Its name "
            "probably comes from the Latin merellus, a counter."
        ),
        pictured=("a1", "d6", "d1", "b4", "d3", "d2", "g1xb4", "f4"),
        caption="White has a mill along the bottom line",
    ),
    Alquerque.name: Guide(
        motto="Jump and capture, as in draughts.",
        goal="Jump over enemy men to take them. Take all to win.",
        needs="Two players, with twelve men each in two colours.",
        variation="No huffing: a player who can jump must do so, and must go on while that man can jump.",
        history=(
            "Alquerque takes its name from the Arabic al-qirq, a game mentioned in the tenth century. The oldest "
            "rules that we have are in the Book of Games made for Alfonso X of Castile in 1283. They leave much "
            "unsaid, so every modern version fills gaps, and huffing is one such filling. Moved to a chessboard, "
            "the game probably gave rise to draughts."
        ),
    ),
    FoxAndGeese.name: Guide(
        motto="One hungry fox against thirteen geese.",
        goal="The geese win by trapping the fox. The fox wins by jumping nine geese.",
        needs="Two players, with thirteen men for the geese and one of another colour for the fox.",
        variation=(
            "Free start: the fox picks any empty point to start on. "
            "No diagonals: move and jump only along the rows and columns."
        ),
        history=(
            "Fox and Geese is a hunt game, in which the two sides have different forces and different aims. Such "
            "games were popular in northern Europe in the late Middle Ages, and boards in the shape of a cross are "
            "cut into the stone of English cloisters. Careful geese have the better of it; later players "
            "added more geese, but forbade them to move backwards."
        ),
    ),
}


def rules_in_words(game: BoardGame) -> list[str]:
    """The rules under this game's options."""
    draw = (
        "It is a draw when the same position comes up three times, or after "
        f"{game.quiet_limit} moves each with no capture. (This rule is modern.)"
    )
    if isinstance(game, Morris):
        return [*_morris_rules(game), draw]
    if isinstance(game, Alquerque):
        return [*_alquerque_rules(game), draw]
    assert isinstance(game, FoxAndGeese)
    return [*_fox_and_geese_rules(game), draw]


def _morris_rules(game: Morris) -> list[str]:
    flying = " A side with only three men left may fly: it moves a man to any empty point." if game.flying else ""
    return [
        "Start with an empty board. Take turns to place one man on any empty point. White begins.",
        "Once all are placed, take turns to slide one man along a line to the next point, which must be empty."
        + flying,
        "Three of your men in a row along a drawn line are a mill. When you close one, take an enemy man off "
        "the board. Two mills closed at once still take only one.",
        "A man in a mill is safe, unless all the men of that side stand in mills.",
        "You may open a mill and close it again on a later turn, to take another man.",
        "You lose when you have only two men left, counting those not yet placed, or cannot move on your turn.",
    ]


def _alquerque_rules(game: Alquerque) -> list[str]:
    return [
        "Fill the two rows nearest you, and the two points on your right in the middle row. White begins.",
        "On your turn, step one man along a line, in any direction, to the next point if it is empty.",
        "Or jump over an enemy next to you, to the empty point straight behind it, and take it off at once. "
        "The same man may jump again and again, in any direction"
        + ("." if game.compulsory_captures else ", and stop when you like."),
        "If you can jump, you must, and you must go on for as long as that man can jump."
        if game.compulsory_captures
        else "Huffing: if you could have captured and did not, or stopped with a jump still open, your opponent may "
        "take off one man that should have jumped, wherever it now stands, and then move as usual.",
        "You lose when you have no men left, or cannot move on your turn.",
    ]


def _fox_and_geese_rules(game: FoxAndGeese) -> list[str]:
    fox_start = "any empty point that its player picks" if game.free_start else "the centre"
    direction = "a line in any direction" if game.diagonals else "a row or a column"
    return [
        f"The geese fill the bottom three rows. The fox starts on {fox_start}. The geese move first.",
        f"On your turn, step one goose, or the fox, along {direction} to the next point if it is empty.",
        "The fox may instead jump over a goose next to it, to the empty point straight behind, and take it off. "
        "It may jump again and again and stop when it likes, and it never has to jump. Geese never jump.",
        "The geese win when the fox can neither step nor jump.",
        "The fox wins when four geese or fewer are left, or when the geese cannot move.",
    ]
