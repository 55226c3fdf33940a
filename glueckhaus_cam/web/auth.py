"""Signing in, and keeping out whoever has not."""

import hashlib
import hmac
import re
import time
from collections.abc import Callable
from pathlib import Path

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from glueckhaus_cam import limits
from glueckhaus_cam.web.guards import READING_METHODS, wants_json
from glueckhaus_cam.web.guesses import Guesses
from glueckhaus_cam.web.pin import staff_pin, staff_token

STAFF = "/staff"
BOARD_GAMES = "/games/"  # Their POSTs change nothing here: each browser keeps its own game.
SIGNED_IN_SECONDS = 7 * 24 * 3600  # Longer than a fair, shorter than a volunteer's phone should keep a key.


class Auth:
    def __init__(self, data: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._pin = staff_pin(data)
        self._token = staff_token(data, self._pin)
        # Cookies ignore ports, and a demo may run beside the real table.
        self._cookie = "staff-" + hashlib.sha256(self._token.encode()).hexdigest()[:8]
        self._guesses = Guesses()
        self._clock = clock

    def blueprint(self) -> Blueprint:
        pages = Blueprint("door", __name__, url_prefix=STAFF)
        pages.before_app_request(self._keep_out)
        pages.add_url_rule("/sign-in", "sign_in", self._sign_in, methods=["GET", "POST"])
        pages.add_url_rule("/sign-out", "sign_out", self._sign_out, methods=["POST"])
        return pages

    def _keep_out(self) -> ResponseReturnValue | None:
        """Shut by default: a new route that changes anything, or lies under /staff, needs no guard of its own."""
        reading = request.method in READING_METHODS
        is_open = request.endpoint == "door.sign_in" or _is_open(request.path, reading)
        if is_open or _same(request.cookies.get(self._cookie, ""), self._token):
            return None
        if wants_json() or not reading:
            abort(401, "This needs the staff PIN. Sign in at /staff.")
        return redirect(url_for("door.sign_in", next=request.full_path.rstrip("?")))

    def _sign_in(self) -> ResponseReturnValue:
        if request.method in READING_METHODS:
            return render_template("sign-in.html")
        address = request.remote_addr or ""
        if not self._guesses.admit(address, self._clock()):
            page = render_template("sign-in.html", problem="Too many wrong PINs. Wait a minute, then try again.")
            return page, 429, {"Retry-After": str(limits.PIN_GUESS_SECONDS)}
        if not _same("".join(request.form.get("pin", "").split()), self._pin):
            return render_template("sign-in.html", problem="That is not the PIN. Look at the volunteer's card."), 403
        self._guesses.forgive(address)
        response = redirect(_staff_page(request.args.get("next", "")), 303)
        response.set_cookie(self._cookie, self._token, max_age=SIGNED_IN_SECONDS, httponly=True, samesite="Lax")
        return response

    def _sign_out(self) -> ResponseReturnValue:
        response = redirect("/", 303)
        response.delete_cookie(self._cookie)
        return response


def _is_open(path: str, reading: bool) -> bool:
    return not f"{path}/".startswith(f"{STAFF}/") if reading else path.startswith(BOARD_GAMES)


def _staff_page(wanted: str) -> str:
    """Where to go after signing in: never to another site, whatever the link said."""
    return wanted if re.fullmatch(rf"{STAFF}/[!-~]*", wanted) else STAFF


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
