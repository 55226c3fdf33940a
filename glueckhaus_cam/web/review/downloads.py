"""Exports and the backup. Each is sent while it is made, and is never held whole."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from flask import Blueprint, Response, stream_with_context

from glueckhaus_cam.logbook import Archive, Selection, export
from glueckhaus_cam.web.review import query
from glueckhaus_cam.web.review.offline import offline_page, report_to_send

PIECE_BYTES = 32_000  # A write for every line would cost more than the line.
EXPORTS = {"csv": (export.csv_lines, "text/csv"), "json": (export.json_array, "application/json")}


def add_downloads(pages: Blueprint, archive: Archive) -> None:
    @pages.get("/rolls.<any(csv, json):form>")
    def export_rolls(form: str) -> Response:
        selection = query.selection("standing")
        title = archive.event(selection.event).title if selection.event else "rolls"
        lines, mimetype = EXPORTS[form]
        return _download(map(str.encode, lines(archive.rolls(selection))), mimetype, title, form)

    @pages.get(f"/events/<{query.ID}:event>.csv")
    def export_spreadsheet(event: int) -> Response:
        title, rolls = archive.event(event).title, archive.rolls(Selection(event=event, show="everything"))
        lines = export.event_csv_lines(title, rolls, archive.incidents(event), archive.games(event))
        return _download(map(str.encode, lines), "text/csv", title, "csv")

    @pages.get(f"/events/<{query.ID}:event>.html")
    def export_event(event: int) -> Response:
        found = archive.event(event)
        return _download(map(str.encode, offline_page(archive, found)), "text/html", found.title, "html")

    @pages.get(f"/events/<{query.ID}:event>/report.html")
    def export_report(event: int) -> Response:
        found = archive.event(event)
        pieces = map(str.encode, report_to_send(archive, found, query.day()))
        return _download(pieces, "text/html", f"{found.title} report", "html")

    @pages.get("/backup.zip")
    def backup() -> Response:
        return _download(archive.backup(), "application/zip", f"backup {archive.today()}", "zip")


def _download(content: Iterable[bytes], mimetype: str, title: str, extension: str) -> Response:
    pieces = _in_pieces(content)
    first = next(pieces)  # What fails at once gets an error page, not a broken file.

    def all_pieces() -> Iterator[bytes]:
        yield first
        yield from pieces

    disposition = f'attachment; filename="glueckhaus-{_file_name(title)}.{extension}"'
    return Response(stream_with_context(all_pieces()), mimetype=mimetype, headers={"Content-Disposition": disposition})


def _in_pieces(content: Iterable[bytes]) -> Iterator[bytes]:
    piece = bytearray()
    for part in content:
        piece += part
        if len(piece) >= PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def _file_name(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", errors="ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower())) or "event"
