"""Reads rows straight from the pages of a damaged SQLite file.

SQLite stops at a broken header or tree, although the pages that hold the rows are mostly whole. Its own recovery
extension is not part of Python's `sqlite3`. The layout is that of SQLite's "Database File Format".
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

from glueckhaus_cam.logbook.database import PAGE_BYTES

TABLE_LEAF = b"\x0d"
LEAF_HEADER_BYTES = 8
WAL_HEADER_BYTES = 32
FRAME_HEADER_BYTES = 24
MAX_LOCAL_BYTES = PAGE_BYTES - 35  # A longer row spills onto overflow pages...
MIN_LOCAL_BYTES = (PAGE_BYTES - 12) * 32 // 255 - 23  # ...and keeps at least this much on its leaf.
OVERFLOW_BYTES = PAGE_BYTES - 4
MAX_ROW_BYTES = 1_000_000  # A longer one is a garbled length.
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
CONSTANTS = {0: None, 8: 0, 9: 1}
FLOAT = 7
EMPTY_TEXT = 13

Value = int | float | str | None


class DamagedFile:
    """A database file as its write-ahead file has changed it."""

    def __init__(self, main: BinaryIO, wal: BinaryIO) -> None:
        self._main, self._wal = main, wal
        self._newer = _committed_frames(wal)

    def rows(self) -> Iterator[tuple[int, list[Value]]]:
        """Every readable row of every table, as its rowid and its columns."""
        in_main = range(2, self._main.seek(0, 2) // PAGE_BYTES + 1)
        for number in sorted({*in_main, *self._newer}):
            page = self._page(number)
            if not page.startswith(TABLE_LEAF):
                continue
            count = min(int.from_bytes(page[3:5]), (len(page) - LEAF_HEADER_BYTES) // 2)
            for start in struct.unpack_from(f">{count}H", page, LEAF_HEADER_BYTES):
                try:
                    yield self._row(page, start)
                except (ValueError, IndexError, struct.error):
                    continue

    def _page(self, number: int) -> bytes:
        file = self._wal if number in self._newer else self._main
        try:
            file.seek(self._newer.get(number, (number - 1) * PAGE_BYTES))
            return file.read(PAGE_BYTES)
        except OSError:  # A dead sector.
            return b""

    def _row(self, page: bytes, at: int) -> tuple[int, list[Value]]:
        size, at = _varint(page, at)
        rowid, at = _varint(page, at)
        if size <= MAX_LOCAL_BYTES:
            return rowid, _columns(page[at : at + size])
        if size > MAX_ROW_BYTES:
            raise ValueError("The row is too long")
        local = MIN_LOCAL_BYTES + (size - MIN_LOCAL_BYTES) % OVERFLOW_BYTES
        if local > MAX_LOCAL_BYTES:
            local = MIN_LOCAL_BYTES
        record, link = page[at : at + local], page[at + local : at + local + 4]
        for _ in range(local, size, OVERFLOW_BYTES):
            overflow = self._page(int.from_bytes(link))
            record, link = record + overflow[4:], overflow[:4]
        return rowid, _columns(record[:size])


def _committed_frames(wal: BinaryIO) -> dict[int, int]:
    """Where the newest committed copy of each page lies in the write-ahead file."""
    first_frame = wal.read(WAL_HEADER_BYTES + FRAME_HEADER_BYTES)[WAL_HEADER_BYTES:]
    salt = first_frame[8:16]  # Frames with another salt are left over from before the last checkpoint.
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    for at in range(WAL_HEADER_BYTES, wal.seek(0, 2) - PAGE_BYTES, FRAME_HEADER_BYTES + PAGE_BYTES):
        wal.seek(at)
        number, ends_transaction, frame_salt = struct.unpack(">II8s", wal.read(16))
        if frame_salt == salt:
            pending[number] = at + FRAME_HEADER_BYTES
            if ends_transaction:
                committed.update(pending)
                pending.clear()
    return committed


def _columns(record: bytes) -> list[Value]:
    header_end, at = _varint(record, 0)
    start = header_end
    values: list[Value] = []
    while at < header_end:
        kind, at = _varint(record, at)
        value, start = _value(record, start, kind)
        values.append(value)
    if start != len(record):
        raise ValueError("The columns do not fill the row")
    return values


def _value(record: bytes, at: int, kind: int) -> tuple[Value, int]:
    if kind in CONSTANTS:
        return CONSTANTS[kind], at
    if kind in INTEGER_BYTES:
        end = at + INTEGER_BYTES[kind]
        return int.from_bytes(record[at:end], signed=True), end
    if kind == FLOAT:
        return struct.unpack_from(">d", record, at)[0], at + 8
    if kind >= EMPTY_TEXT and kind % 2:
        end = at + (kind - EMPTY_TEXT) // 2
        return record[at:end].decode(), end
    raise ValueError("The log holds no column of this kind")


def _varint(content: bytes, start: int) -> tuple[int, int]:
    number = 0
    for at in range(start, start + 6):  # Six bytes hold any size or id that the log can reach.
        number = number << 7 | content[at] & 0x7F
        if content[at] < 0x80:
            return number, at + 1
    raise ValueError("The number is too long")
