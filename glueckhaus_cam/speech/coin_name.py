"""What a group calls its coins, put into any sentence with the right article."""

import re
from collections.abc import Callable

from glueckhaus_cam.languages.catalogue import Catalogue

VOWELS = tuple("aeiou")


def renamer(typed: str, catalogue: Catalogue) -> Callable[[str], str]:
    """`typed` is a noun, with its article and its plural if they are irregular: "an acorn", "penny, pennies"."""
    if not typed:
        return lambda text: text
    # One row a gender. The first row is that of the coin, and each word is replaced by the one below it.
    articles = catalogue.pgettext("genders: the article that is typed, and the words before the noun", "a: a; an: an")
    genders = {row.split(":")[0].strip(): row.split(":")[1].split() for row in articles.split(";")}
    coin, coins = shipped_nouns(catalogue)
    singular, _, plural = (" ".join(part.split()) for part in typed.partition(","))
    article, singular = _without_article(singular, genders)
    if article is None:
        article = "an" if "an" in genders and singular.lower().startswith(VOWELS) else next(iter(genders))
    regular = catalogue.pgettext("the plural of a noun, if none is typed", "{noun}s").replace("{noun}", singular)
    nouns = {coin.lower(): singular, coins.lower(): _without_article(plural, genders)[1] or regular}
    before = dict(zip(next(iter(genders.values())), genders[article], strict=True))
    pattern = re.compile(rf"\b(?:({'|'.join(before)}) (?={coin}\b))?({coins}|{coin})\b(?!\}})", re.IGNORECASE)

    def replace(found: re.Match[str]) -> str:
        noun = nouns[found[2].lower()]
        noun = capitalised(noun) if found[2][0].isupper() else noun
        if not found[1]:
            return noun
        word = before[found[1].lower()]
        return f"{capitalised(word) if found[1][0].isupper() else word} {noun}"

    return lambda text: pattern.sub(replace, text)


def shipped_nouns(catalogue: Catalogue) -> list[str]:
    return catalogue.pgettext("the noun that a group may replace, and its plural", "coin coins").split()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _without_article(noun: str, genders: dict[str, list[str]]) -> tuple[str | None, str]:
    first, _, rest = noun.partition(" ")
    return (first.lower(), rest) if rest and first.lower() in genders else (None, noun)
