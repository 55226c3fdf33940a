"""Rolls as people type and save them: one a line, or a spreadsheet such as the log's own export."""

import csv
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import decode, read_text
from glueckhaus_cam.limits import MAX_ROLLS_FILE_BYTES, MAX_ROLLS_FILE_LINES
from glueckhaus_cam.rules.board import Faces, checked_faces

MOST_TITLE_LINES = 10
LONGEST_LINE = 10_000  # Characters. The log's widest row, with its note, is a tenth of this.
CHUNK_BYTES = 65_536

SEPARATORS = re.compile(r"""(?:[\s,;|&"'()\[\]]|(?<!e)\+)+|\band\b""")
INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")  # Marks that editors and joined files leave behind.
NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?(?:e\+?0+)?")
FACE_LIKE = re.compile(r"[0-9]|one|two|three|four|five|six")
REMARK = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # A spreadsheet's #REF! is no remark: a roll may stand beside it.
OPEN_QUOTE = re.compile(r'(?:^|[,;\t|]) *"(?:[^"]|"")*\Z')
ROLL_LIKE = re.compile(r"\W*[0-9]\W+[0-9]")
DIE_HEADING = re.compile(r"(?:die|dice|face|d)[12ab]|(?:first|second)(?:die|face)?")
HEADING_HINT = re.compile(r"(?i)\b(?:die|dice|face|d[\W_]?[12ab]|first)")  # Spares most rows a closer look.
NOT_PLAYED = ("undone", "ignored", "unsure", "result", "stop", "slip")  # Rows of the log's export that are no roll.


class BadLineError(BadInputError):
    """One line is no roll. A person at a terminal can be asked again."""


@dataclass(frozen=True)
class Columns:
    """Where a spreadsheet keeps what we need."""

    delimiter: str
    faces: tuple[int, ...]  # Two columns, or one that holds both faces.
    status: int | None

    def read(self, line: str) -> Faces | None:
        cells = _cells(line, self.delimiter)
        if len(cells) == 1:  # Typed by hand below the heading.
            return parse_faces(line)
        if self.status is not None and "".join(cells[self.status : self.status + 1]).lower() in NOT_PLAYED:
            return None
        return parse_faces(" ".join(cell for column in self.faces for cell in cells[column : column + 1]))

    def is_row(self, line: str) -> bool:
        """Whether it has a number in a column of faces."""
        readings = (_cells(each, self.delimiter) for each in (line, line.replace('"', "")))  # Quotes may be stray.
        found = (_words(cells[n]) for cells in readings for n in self.faces if len(cells) > max(n, 1))
        return any(0 < len(words) <= 2 // len(self.faces) and all(map(NUMBER.fullmatch, words)) for words in found)

    def is_second_row(self, first: str, line: str) -> bool:
        """Whether `line` could be a row, and is not merely the rest of `first`, whose faces are still to come."""
        return self.is_row(line) and (self.is_row(first) or len(_cells(first, self.delimiter)) > min(self.faces))


def rolls_in_file(path: Path, on_note: Callable[[str], None]) -> Iterator[Faces]:
    """Checks the whole file first, so that a bad line can be mended without any roll being played twice."""
    text = read_text(path, MAX_ROLLS_FILE_BYTES)
    if not sum(1 for _ in rolls_in(_lines(text), str(path), on_note)):
        on_note(f"{path} holds no rolls.")
    return rolls_in(_lines(text), str(path), lambda note: None)


def rolls_in(lines: Iterable[str], origin: str, on_note: Callable[[str], None]) -> Iterator[Faces]:
    """Title lines may stand above the first roll. They are named as they are skipped, in case one was a slip."""
    columns: Columns | None = None
    titles: list[tuple[int, str]] = []
    begun = False
    numbered = ((number, _tidied(line)) for number, line in enumerate(lines, start=1))
    for number, line in numbered:
        if _is_empty_or_remark(line, columns):
            continue
        line = _whole_row(line, number, numbered, columns, origin)
        if HEADING_HINT.search(line) and (heading := _columns(line)):
            columns, begun = heading, True
        elif not begun and len(titles) < MOST_TITLE_LINES and _is_title(line):
            titles.append((number, line))
        elif faces := _on_line(columns.read if columns else parse_faces, line, number, origin):
            if not begun:
                for title_number, title in titles:
                    on_note(f"Line {title_number} of {origin}, {title[:40]!r}, was skipped as a title.")
            begun = True
            yield faces
    if titles and not begun:
        _on_line(parse_faces, titles[0][1], titles[0][0], origin)


@functools.lru_cache(maxsize=256)
def parse_faces(line: str) -> Faces:
    words = _words(line.partition("#")[0])
    if len(words) != 2 or not all(NUMBER.fullmatch(word) and float(word).is_integer() for word in words):
        raise BadLineError(f"{line.strip()[:40]!r} is not a roll. Give two numbers from 1 to 6, such as 3 4.")
    try:
        return checked_faces([int(float(word)) for word in words])
    except BadInputError as error:
        raise BadLineError(str(error)) from error


def lines_in_stream(stream: BinaryIO) -> Iterator[str]:
    """Lines as they arrive from an unbuffered pipe or terminal."""
    chunks = iter(lambda: stream.read(CHUNK_BYTES), b"")
    first = next(chunks, b"")
    if b"\0" in first:  # UTF-16 comes from a saved file, never from someone typing, so its end can be waited for.
        content = bytearray(first)
        for chunk in chunks:
            content += chunk
            if len(content) > MAX_ROLLS_FILE_BYTES:
                raise BadInputError(f"The rolls are larger than {MAX_ROLLS_FILE_BYTES:,} bytes. Split them.")
        yield from _lines(decode(bytes(content)))
        return
    rest = b""
    for chunk in itertools.chain([first], chunks) if first else ():
        *lines, rest = re.split(rb"\r\n|\n|\r(?!\Z)", rest + chunk)
        yield from map(decode, lines)
        if len(rest) > 4 * LONGEST_LINE:
            break
    yield decode(rest)


def _lines(text: str) -> Iterator[str]:
    if text.count("\n") > MAX_ROLLS_FILE_LINES:
        raise BadInputError(f"The rolls have more than {MAX_ROLLS_FILE_LINES:,} lines. Split them.")
    return (match[1] for match in re.finditer(r"([^\n]*)\n?", text))


def _tidied(line: str) -> str:
    return INVISIBLE.sub("", line[:LONGEST_LINE]) + ("…" if len(line) > LONGEST_LINE else "")


def _is_empty_or_remark(line: str, columns: Columns | None) -> bool:
    """In a spreadsheet, a row of the team #1 is no remark."""
    content = line.strip(' \t\n\N{NO-BREAK SPACE},;|"')
    if not REMARK.match(content):
        return not content
    return columns is None or 0 in columns.faces or not columns.is_row(line)


def _whole_row(
    line: str, number: int, following: Iterator[tuple[int, str]], columns: Columns | None, origin: str
) -> str:
    """A quoted cell, such as a note, may run over several lines. If one of them could be a row, nobody can tell."""
    while line.count('"') % 2 and OPEN_QUOTE.search(line):
        _, more = next(following, (0, None))
        if more is None:
            break
        if len(line) > LONGEST_LINE or (columns.is_second_row(line, more) if columns else ROLL_LIKE.match(more)):
            raise BadInputError(
                f'Line {number} of {origin} opens a quote (") that would take in the rolls below it. '
                "Close the quote on that line, or take it out."
            )
        line += f" {more}"
    return line


def _on_line(read: Callable[[str], Faces | None], line: str, number: int, origin: str) -> Faces | None:
    try:
        return read(line)
    except BadLineError as error:
        raise BadInputError(f"Line {number} of {origin}: {error}") from error


def _is_title(line: str) -> bool:
    """It has a word in it, and does not look like a roll with a slip, such as '3 x' or 'NaN,4'."""
    words = _words(line)
    like_a_roll = len(words) <= 3 and any(map(FACE_LIKE.fullmatch, words[:1] + words[-1:]))
    has_word = any(any(map(str.isalpha, word)) and not NUMBER.fullmatch(word) for word in words)
    return has_word and not like_a_roll and "".join(words).isprintable()


def _words(line: str) -> list[str]:
    return [word for word in SEPARATORS.split(unicodedata.normalize("NFKC", line).lower()) if word]


def _columns(line: str) -> Columns | None:
    """The columns that this line names, if it is a heading."""
    for delimiter in ",;\t| ":
        headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in _cells(line, delimiter)]
        faces = [column for column, heading in enumerate(headings) if DIE_HEADING.fullmatch(heading)]
        both = [column for column, heading in enumerate(headings) if heading in ("faces", "dice")]
        if len(faces) == 2:
            faces.sort(key=lambda column: not re.search(r"[1a]$|^first", headings[column]))
        elif len(both) == 1 and len(headings) > 1 and delimiter != " " and not line.rstrip().endswith(delimiter):
            faces = both
        else:
            continue
        return Columns(delimiter, tuple(faces), headings.index("status") if "status" in headings else None)
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [
            cell.strip() for cell in next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return [line]
