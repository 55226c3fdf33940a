"""The report of an event or a day."""

from collections.abc import Mapping
from dataclasses import dataclass

from flask import Blueprint, render_template, request

from glueckhaus_cam.logbook import Archive, Event, GameResult, Incident, Selection, fairness
from glueckhaus_cam.logbook.fairness import Fairness
from glueckhaus_cam.logbook.statistics import Statistics
from glueckhaus_cam.web.review import query, wording

MIN_HOURS = 6  # A lone busy hour is drawn among its neighbours, not as one block.
LISTED_ROWS = 40  # Of games, and of stops: a busy day's. An event's spreadsheet has them all.


@dataclass(frozen=True)
class Report:
    title: str
    days: str
    statistics: Statistics
    faces: Fairness
    totals: Fairness
    hours: dict[int, int]
    games: list[GameResult]
    stops: list[Incident]
    one_day: bool


def add_report_page(pages: Blueprint, archive: Archive) -> None:
    @pages.get("/report")
    def report() -> str:
        event = None if request.args.get("event") == "" else query.event(archive)
        selection = Selection(event.id if event else None, query.day())
        return render_template(
            "review/report.html",
            report=make_report(archive, event, selection.day),
            selection=selection,
            choices=archive.choices(selection),
        )


def make_report(archive: Archive, event: Event | None, day: str | None = None) -> Report:
    event_id = event.id if event else None
    statistics = archive.statistics(event_id, day)
    whole_span = wording.span(event) if event else "The whole log"
    return Report(
        title=event.title if event else "Every event",
        days=wording.day(day) if day else whole_span,
        statistics=statistics,
        faces=fairness.of_faces(statistics.faces),
        totals=fairness.of_totals(statistics.totals),
        hours=_without_gaps(statistics.hours),
        games=archive.latest_games(event_id, day, LISTED_ROWS),
        stops=archive.latest_stops(event_id, day, LISTED_ROWS),
        one_day=day is not None or (event is not None and event.first_day == event.last_day),
    )


def _without_gaps(hours: Mapping[int, int]) -> dict[int, int]:
    first = min(min(hours, default=0), 24 - MIN_HOURS)
    return {hour: hours.get(hour, 0) for hour in range(first, max(max(hours, default=0) + 1, first + MIN_HOURS))}
