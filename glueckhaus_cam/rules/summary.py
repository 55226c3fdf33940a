"""The rules in force, in words."""

from glueckhaus_cam.rules.house import HouseRules

FOUR = {
    "nothing": "On 4, nothing happens: pass the dice.",
    "again": "On 4, throw again.",
    "house": "On 4, pay a coin to the house.",
    "square": "4 is a square like any other.",
}
WHEN_BROKE = {
    "out": "A player who {} is out. The last one left wins.",
    "sits-out": "A player who {} sits out until given coins. When only one is left, that player wins.",
    "game-ends": "The game ends when a player {}. The richest wins, and ties share.",
}
OUT_WHEN = {"zero": "has no coins left", "unable-to-pay": "cannot pay"}


def summary(rules: HouseRules) -> list[str]:
    rolls = [
        "Throw two dice and find the square of their total. Take the coin there, or leave one if it is empty.",
        "7 is the Wedding: always leave a coin.",
        "2 is the Lucky Pig: take every coin except those on 7.",
        "12 is the King: take every coin.",
        FOUR[rules.four],
    ]
    if rules.walk_up:
        return ["Anyone may throw, and leave at any time.", *rolls]
    return [_start(rules), *rolls, *_customs(rules), *_end(rules)]


def _start(rules: HouseRules) -> str:
    share = f"an even share of {_count(rules.pot, 'coin')}" if rules.pot else _count(rules.coins, "coin")
    return f"Each player starts with {share}" + (f", and puts {rules.ante} on 7." if rules.ante else ".")


def _customs(rules: HouseRules) -> list[str]:
    customs = {
        f"After the King, everyone puts {rules.ante} on 7 again.": rules.ante_after_king and rules.ante > 0,
        "Newcomers may join at any time.": rules.join_any_time,
        "Players may lend each other coins.": rules.loans,
    }
    return [sentence for sentence, applies in customs.items() if applies]


def _end(rules: HouseRules) -> list[str]:
    sentences = [WHEN_BROKE[rules.when_broke].format(OUT_WHEN[rules.out_when])]
    limits = {"roll": rules.end_after_rolls, "King": rules.end_after_kings, "minute": rules.end_after_minutes}
    if reached := " or ".join(_count(limit, noun) for noun, limit in limits.items() if limit):
        ending = "the round is played out" if rules.equal_turns else "the game ends"
        sentences.append(f"After {reached} {ending}, and the richest wins.")
    return sentences


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
