"""The report of an event or a day, and the details that staff type for it."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.logbook import Archive, Event, GameResult, Incident, Selection, fairness
from glueckhaus_cam.logbook.event_details import EventDetails
from glueckhaus_cam.logbook.fairness import Fairness
from glueckhaus_cam.logbook.statistics import Statistics
from glueckhaus_cam.settings import load_settings
from glueckhaus_cam.web.review import query, wording

MIN_HOURS = 6  # A lone busy hour is drawn among its neighbours, not as one block.
LISTED_ROWS = 40  # Of games, and of stops: a busy day's. An event's spreadsheet has them all.


@dataclass(frozen=True)
class Report:
    title: str
    group: str
    days: str
    details: EventDetails
    seconds_played: int
    statistics: Statistics
    faces: Fairness
    totals: Fairness
    hours: dict[int, int]
    games: list[GameResult]
    stops: list[Incident]
    one_day: bool


def add_report_page(pages: Blueprint, archive: Archive) -> None:
    def report_page(event: Event | None, typed: Mapping[str, str], problem: str | None = None) -> str:
        selection = Selection(event.id if event else None, query.day())
        report = make_report(archive, event, selection.day)
        stored = asdict(report.details)
        return render_template(
            "review/report.html",
            report=report,
            selection=selection,
            choices=archive.choices(selection),
            draft={**stored, **typed},
            shown={name: _digest(text) for name, text in stored.items()},
            problem=problem,
        )

    @pages.get("/report")
    def report() -> str:
        return report_page(None if request.args.get("event") == "" else query.event(archive), {})

    @pages.post(f"/events/<{query.ID}:event>/details")
    def change_details(event: int) -> ResponseReturnValue:
        """Only the fields that were typed in are stored, so two people can fill in one report."""
        stored, shown = asdict(archive.details(event)), {**request.form}
        sent = {name: request.form[name].replace("\r\n", "\n").strip() for name in stored if name in request.form}
        typed = {name: text for name, text in sent.items() if _digest(text) != shown.get(f"shown-{name}")}
        try:
            for name, text in typed.items():
                if stored[name] != text and shown.get(f"shown-{name}") not in (None, _digest(stored[name])):
                    raise BadInputError(
                        f"Someone else has just changed the {name}, so yours are not saved yet. Theirs are in the "
                        "report below. Save again to replace them."
                    )
            archive.change_details(event, typed)
        except BadInputError as error:
            return report_page(archive.event(event), typed, str(error)), 400
        return redirect(url_for(".report", event=event), 303)


def make_report(archive: Archive, event: Event | None, day: str | None = None) -> Report:
    event_id = event.id if event else None
    statistics = archive.statistics(event_id, day)
    whole_span = wording.span(event) if event else "The whole log"
    details = archive.details(event.id) if event else EventDetails()
    is_one_day_event = event is not None and event.first_day == event.last_day
    return Report(
        title=event.title if event else "Every event",
        group=_group(archive),
        days=wording.day(day) if day else whole_span,
        details=EventDetails(details.place) if day and not is_one_day_event else details,  # They are of all its days.
        seconds_played=archive.seconds_played(event_id, day),
        statistics=statistics,
        faces=fairness.of_faces(statistics.faces),
        totals=fairness.of_totals(statistics.totals),
        hours=_without_gaps(statistics.hours),
        games=archive.latest_games(event_id, day, LISTED_ROWS),
        stops=archive.latest_stops(event_id, day, LISTED_ROWS),
        one_day=day is not None or is_one_day_event,
    )


def _group(archive: Archive) -> str:
    try:
        return load_settings(archive.data).group.name
    except BadInputError:  # A mistake in the settings must not cost the report.
        return ""


def _digest(text: str) -> str:
    return str(zlib.crc32(ascii(text).encode()))


def _without_gaps(hours: Mapping[int, int]) -> dict[int, int]:
    first = min(min(hours, default=0), 24 - MIN_HOURS)
    return {hour: hours.get(hour, 0) for hour in range(first, max(max(hours, default=0) + 1, first + MIN_HOURS))}
