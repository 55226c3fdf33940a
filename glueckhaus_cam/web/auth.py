"""Signing in, and keeping out whoever has not."""

import hmac
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from glueckhaus_cam import limits
from glueckhaus_cam.web.guards import READING_METHODS, wants_json
from glueckhaus_cam.web.pin import Sessions

STAFF = "/staff"
BOARD_GAMES = "/games/"  # Their POSTs change nothing here: each browser keeps its own game.
SIGNED_IN_SECONDS = 7 * 24 * 3600  # Longer than a fair, shorter than a volunteer's phone should keep a key.

Answer = TypeVar("Answer", bound=Response)


class Guesses:
    """Limits wrong PINs for each address, and for all together, since a phone can change its address."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def admit(self, address: str, seconds: float) -> bool:
        """Whether this address may guess now. The guess counts at once, so that guesses sent together all count."""
        with self._lock:
            while self._recent and seconds - self._recent[0][0] >= limits.PIN_GUESS_SECONDS:
                self._recent.popleft()
            own = sum(guesser == address for _, guesser in self._recent)
            if own >= limits.MAX_PIN_GUESSES or len(self._recent) >= limits.MAX_PIN_GUESSES_IN_ALL:
                return False
            self._recent.append((seconds, address))
            return True

    def forgive(self, address: str) -> None:
        """Forget the guesses of an address that has got it right."""
        with self._lock:
            self._recent = deque(guess for guess in self._recent if guess[1] != address)


class StaffAuth:
    """Gives a cookie for the PIN, and refuses staff pages and changes to a browser without it."""

    def __init__(self, sessions: Sessions, clock: Callable[[], float] = time.monotonic) -> None:
        self.sessions = sessions
        self._guesses = Guesses()
        self._clock = clock

    def blueprint(self) -> Blueprint:
        pages = Blueprint("auth", __name__, url_prefix=STAFF)
        pages.before_app_request(self._keep_out)
        pages.add_url_rule("/sign-in", "sign_in", self._sign_in, methods=["GET", "POST"])
        pages.add_url_rule("/sign-out", "sign_out", self._sign_out, methods=["POST"])
        return pages

    @property
    def link(self) -> str:
        """The path that signs in with no PIN."""
        return f"staff/sign-in?key={self.sessions.link_key}"

    def sign_in(self, response: Answer) -> Answer:
        token = self.sessions.begin()
        response.set_cookie(self.sessions.cookie, token, max_age=SIGNED_IN_SECONDS, httponly=True, samesite="Lax")
        return response

    def _keep_out(self) -> ResponseReturnValue | None:
        """Refused by default: a new route that changes anything, or lies under /staff, needs no guard of its own."""
        reading = request.method in READING_METHODS
        is_open = request.endpoint == "auth.sign_in" or _is_open(request.path, reading)
        g.signed_in = self.sessions.admits(request.cookies.get(self.sessions.cookie, ""))
        if is_open or g.signed_in:
            return None
        if wants_json() or not reading:
            abort(401, "This needs the staff PIN. Sign in at /staff.")
        return redirect(url_for("auth.sign_in", next=request.full_path.rstrip("?")))

    def _sign_in(self) -> ResponseReturnValue:
        by_link = request.method in READING_METHODS  # A form that is sent from a stale link's page has its key too.
        if by_link and "key" not in request.args:
            return render_template("sign-in.html")
        address = request.remote_addr or ""
        if not self._guesses.admit(address, self._clock()):
            page = render_template("sign-in.html", problem="Too many wrong PINs. Wait a minute, then try again.")
            return page, 429, {"Retry-After": str(limits.PIN_GUESS_SECONDS)}
        if by_link and not _same(request.args["key"], self.sessions.link_key):
            return render_template("sign-in.html", problem="That link is from an earlier start."), 403
        if not by_link and not _same("".join(request.form.get("pin", "").split()), self.sessions.pin):
            return render_template("sign-in.html", problem="That is not the PIN. Look at the volunteer's card."), 403
        self._guesses.forgive(address)
        return self.sign_in(redirect(_staff_page(request.args.get("next", "")), 303))

    def _sign_out(self) -> ResponseReturnValue:
        self.sessions.end(request.cookies[self.sessions.cookie])
        response = redirect("/", 303)
        response.delete_cookie(self.sessions.cookie)
        return response


def _is_open(path: str, reading: bool) -> bool:
    return not f"{path}/".startswith(f"{STAFF}/") if reading else path.startswith(BOARD_GAMES)


def _staff_page(wanted: str) -> str:
    """Where to go after signing in: never to another site, whatever the link said."""
    return wanted if re.fullmatch(rf"{STAFF}/[!-~]*", wanted) else STAFF


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
