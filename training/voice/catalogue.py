"""Bring every catalogue up to date with the code, and list what is not translated yet.

python -m training.voice.catalogue [--new LANGUAGE]
"""

import io
from collections.abc import Iterator
from pathlib import Path

import click
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from glueckhaus_cam import languages
from glueckhaus_cam.languages.catalogue import placeholders
from glueckhaus_cam.speech import wording
from glueckhaus_cam.speech.lines import LINES
from glueckhaus_cam.speech.phrases import NUMBERS, TEAMS

METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"), ("**.js", "javascript")]


def template() -> Catalog:
    """All that a language must translate: the spoken lines, then what is displayed and printed."""
    wanted = Catalog()
    for key, line in LINES.items():
        for english in [line.english] if line.counts else line.english:
            wanted.add(english, context=key)
    for context, words in ((wording.NUMBER, NUMBERS[2:13]), (wording.COUNT, NUMBERS), (wording.TEAM, TEAMS)):
        for word in words:
            wanted.add(word, context=context)
    for file, _, english, _, context in extract_from_dir(languages.FOLDER.parent, METHODS):
        wanted.add(english, locations=[(file, None)], context=context)
    return wanted


def faults(path: Path, wanted: Catalog) -> Iterator[str]:
    translated = read_po(io.BytesIO(path.read_bytes()))
    for message in (message for message in wanted if message.id):
        translation = translated.get(message.id, message.context)
        english, forms = _forms(message.id), _forms(translation.string if translation else "")
        if not all(forms) or translation.fuzzy or _forms(translation.id) != english:
            yield f"{path.name}: not translated: {english[0]}"
        elif not _has_the_placeholders(message, forms):
            yield f"{path.name}: wrong placeholder: {english[0]}"


def _forms(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _has_the_placeholders(message: Message, forms: tuple[str, ...]) -> bool:
    """Only a singular may leave out its count."""
    wanted = placeholders(_forms(message.id)[-1])
    singular = placeholders(forms[0]) | (wanted & {"count"} if message.pluralizable else set())
    return all(found == wanted for found in (singular, *map(placeholders, forms[1:])))


def update(path: Path, wanted: Catalog) -> None:
    catalog = read_po(io.BytesIO(path.read_bytes())) if path.exists() else Catalog(path.stem, fuzzy=False)
    catalog.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=120, ignore_obsolete=True, include_lineno=False)


@click.command(help=__doc__)
@click.option("--new", metavar="LANGUAGE", help="Begin a catalogue for this language, such as fr.")
def main(new: str | None) -> None:
    wanted = template()
    for path in {*languages.FOLDER.glob("*.po"), *([languages.FOLDER / f"{new}.po"] if new else [])}:
        update(path, wanted)
        for fault in faults(path, wanted):
            click.echo(fault)


if __name__ == "__main__":
    main()
