"""What every request must pass, and what every answer carries."""

from urllib.parse import urlsplit

from flask import Response, abort, request

READING_METHODS = ("GET", "HEAD", "OPTIONS")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_other_sites() -> None:
    """A browser names the page behind each change. A script such as curl names none, and needs only the PIN."""
    if request.method in READING_METHODS:
        return
    page = request.headers.get("Origin") or request.headers.get("Referer")
    foreign_page = page is not None and _host_of(page) != request.host.lower()
    if foreign_page or request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "This request came from another site. Open the table's own page and try again.")


def add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def wants_json() -> bool:
    return request.is_json or "/api/" in request.path


def _host_of(address: str) -> str | None:
    try:
        return urlsplit(address).netloc.lower()
    except ValueError:
        return None
