"""Hands the display's scripts their texts in the table's language. static/js/language.js takes them."""

import functools
from pathlib import Path
from typing import Any

from babel.messages.extract import extract_from_file

from glueckhaus_cam.speech.wording import Wording

SCRIPTS = Path(__file__).with_name("static") / "js"
PLURAL_COUNTS = 200  # Past 100, every language's plural goes by the last two digits.


def translations(wording: Wording) -> dict[str, Any]:
    return {
        "wording": wording_tag(wording),
        "texts": {english[0]: wording.forms(*english) for english in _texts_in_scripts()},
        "forms": list(map(wording.catalogue.plural_form, range(PLURAL_COUNTS))),
    }


def wording_tag(wording: Wording) -> str:
    """Differs whenever the translations do."""
    return f"{wording.language} {wording.coin_name}"


@functools.cache
def _texts_in_scripts() -> list[tuple[str, ...]]:
    scripts = (script for script in SCRIPTS.glob("*.js") if b'"./language.js"' in script.read_bytes())
    found = (message for script in scripts for _, message, _, _ in extract_from_file("javascript", script))
    return [(message,) if isinstance(message, str) else message for message in found]
