"""The rules in force, in words, for the display and for print."""

from typing import NamedTuple

from glueckhaus_cam.languages.catalogue import N_
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.speech.wording import Wording

FOUR = {
    "nothing": N_("On 4, nothing happens: pass the dice."),
    "again": N_("On 4, throw again."),
    "house": N_("On 4, pay a coin to the house."),
    "square": N_("4 is a square like any other."),
}
BROKE = {
    "zero": N_("A player with no coins left is broke."),
    "unable-to-pay": N_("A player who cannot pay is broke."),
}
WHEN_BROKE = {
    "out": N_("Whoever is broke is out, and the last one left wins."),
    "sits-out": N_("Whoever is broke sits out until given coins. When only one is left, that player wins."),
    "game-ends": N_("That ends the game. The richest wins, and ties share."),
}


class RollRules(NamedTuple):
    """What each total asks for."""

    plain: str
    wedding: str
    pig: str
    king: str
    four: str


def roll_rules(rules: HouseRules, wording: Wording) -> RollRules:
    _ = wording.gettext
    return RollRules(
        _("Throw two dice and find the square of their total. Take the coin there, or leave one if it is empty."),
        _("7 is the Wedding: always leave a coin."),
        _("2 is the Lucky Pig: take every coin except those on 7."),
        _("12 is the King: take every coin."),
        _(FOUR[rules.four]),
    )


def summary(rules: HouseRules, wording: Wording) -> list[str]:
    rolls = roll_rules(rules, wording)
    return [how_to_start(rules, wording), *rolls, *_customs(rules, wording), *how_to_win(rules, wording)]


def how_to_start(rules: HouseRules, wording: Wording) -> str:
    if rules.walk_up:
        return wording.gettext("Anyone may throw, and leave at any time.")
    ngettext = wording.ngettext
    if rules.pot:
        purse = ngettext("The players share {count} coin evenly.", "The players share {count} coins evenly.", rules.pot)
    else:
        purse = ngettext("Each player starts with {count} coin.", "Each player starts with {count} coins.", rules.coins)
    ante = ngettext("Everyone puts a coin on 7.", "Everyone puts {count} coins on 7.", rules.ante)
    return f"{purse} {ante}" if rules.ante else purse


def how_to_win(rules: HouseRules, wording: Wording) -> list[str]:
    _, ngettext = wording.gettext, wording.ngettext
    if rules.walk_up:
        return []
    if rules.children:
        return [_("Every team throws equally often, and the richest wins. A tie is thrown off.")]
    rolls, kings, minutes = rules.end_after_rolls, rules.end_after_kings, rules.end_after_minutes
    limits = (
        (rolls, ngettext("The game ends after {count} roll.", "The game ends after {count} rolls.", rolls)),
        (kings, ngettext("The game ends with the first King.", "The game ends after {count} Kings.", kings)),
        (minutes, ngettext("The game ends after {count} minute.", "The game ends after {count} minutes.", minutes)),
    )
    broke = f"{_(BROKE[rules.out_when])} {_(WHEN_BROKE[rules.when_broke])}"
    ends = [sentence for limit, sentence in limits if limit]
    winner = _("The round is played out, and the richest wins.") if rules.equal_turns else _("The richest wins.")
    return [broke, " ".join([*ends, winner])] if ends else [broke]


def _customs(rules: HouseRules, wording: Wording) -> list[str]:
    _ = wording.gettext
    again = wording.ngettext(
        "After the King, everyone puts a coin on 7 again.",
        "After the King, everyone puts {count} coins on 7 again.",
        rules.ante,
    )
    customs = {
        again: rules.ante_after_king and rules.ante > 0,
        _("Newcomers may join at any time."): rules.join_any_time,
        _("Players may lend each other coins."): rules.loans,
    }
    return [sentence for sentence, applies in customs.items() if applies]
