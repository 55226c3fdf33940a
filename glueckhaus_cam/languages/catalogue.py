"""One language's translations and its rule for plurals."""

import functools
import gettext
import re
from collections.abc import Mapping

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po

from glueckhaus_cam.languages import ENGLISH, FOLDER

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Catalogue:
    """What has no translation stays English."""

    def __init__(self, language: str) -> None:
        self.language = language
        if language == ENGLISH:
            self._messages = Catalog(locale=ENGLISH)
        else:
            with (FOLDER / f"{language}.po").open("rb") as file:
                self._messages = read_po(file)
        self.name = Locale.parse(language).english_name
        self.plural_form = gettext.c2py(self._messages.plural_expr)

    def pgettext(self, context: str, english: str) -> str:
        return self.forms(context, english)[0]

    def forms(self, context: str | None, *english: str) -> tuple[str, ...]:
        """The translation of one text, or every plural form of a singular and its plural."""
        message = self._messages.get(english[0], context)
        if message is None or message.fuzzy or not message.string:
            return english
        forms = (message.string,) if isinstance(message.string, str) else tuple(message.string)
        return forms if all(forms) else english

    def for_count(self, forms: tuple[str, ...], count: int) -> str:
        return forms[min(self.plural_form(count), len(forms) - 1)]


@functools.cache
def catalogue(language: str) -> Catalogue:
    return Catalogue(language)


def fill(template: str, arguments: Mapping[str, object]) -> str:
    """Unlike `str.format`, it is safe with a template that somebody typed."""
    return PLACEHOLDER.sub(lambda found: str(arguments.get(found[1], found[0])), template)


def placeholders(template: str) -> set[str]:
    return set(PLACEHOLDER.findall(template))


def N_(english: str) -> str:
    """Marks a constant for the catalogues. It is translated where it is used, by `Wording.gettext`."""
    return english
