"""The staff PIN, and the proof of it that a signed-in browser keeps."""

import contextlib
import hashlib
import hmac
import logging
import re
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from glueckhaus_cam import files, limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import PIN_FILE

PIN = r"[0-9]{4,12}"
SPACING = r"[\s-]"  # As in 12 34 56.
KEY_FILE = "session-key"
SIGNED_OUT_FILE = "signed-out.txt"
SIGNED_OUT_FORMAT = "version 1"  # Then a line for each void token, with its digest.
SIGNATURE_CHARACTERS = 64


def staff_pin(data: Path) -> str:
    """This table's PIN, made on first use. The owner may write another into its file."""
    cure = "A PIN has 4 to 12 digits. The table has made a new one, so print its card again."
    return _secret(data / PIN_FILE, PIN, lambda: f"{secrets.randbelow(10**6):06d}", cure)


class Sessions:
    """The tokens that signed-in browsers show: a signature, then a random part that is new at each sign-in.

    A token holds no time, since a Pi's clock jumps. A new PIN voids all, and signing out voids one.
    """

    def __init__(self, pin: str, key: str, signed_out_file: Path | None = None) -> None:
        self.pin = pin
        self._key, self._file = key, signed_out_file
        self._lock = threading.Lock()
        self._signed_out = _signed_out(signed_out_file) if signed_out_file else set()
        self.link_key = secrets.token_hex(16)  # Signs in by a link, for as long as these pages are served.

    @property
    def cookie(self) -> str:
        """Its name. Cookies ignore ports, and a demo may run beside the real table."""
        return "staff-" + hashlib.sha256(self._token("").encode()).hexdigest()[:8]

    def change_pin(self, data: Path, typed: str) -> None:
        pin = re.sub(SPACING, "", typed)
        if not re.fullmatch(PIN, pin):
            raise BadInputError("A PIN has 4 to 12 digits, and nothing else. The old one still holds.")
        with self._lock:
            try:
                files.write_safely(data / PIN_FILE, f"{pin}\n".encode(), private=True)
            except OSError as error:
                raise BadInputError(f"Cannot save the PIN: {error.strerror}. The old one still holds.") from error
            self.pin = pin

    def begin(self) -> str:
        return self._token(secrets.token_hex(16))

    def admits(self, token: str) -> bool:
        if not re.fullmatch("[0-9a-f]+", token) or _digest(token) in self._signed_out:
            return False
        return hmac.compare_digest(token, self._token(token[SIGNATURE_CHARACTERS:]))

    def end(self, token: str) -> None:
        with self._lock:
            self._signed_out.add(_digest(token))
            if self._file is not None:
                with contextlib.suppress(OSError):  # With a full card, the token is still void until a restart.
                    files.write_safely(self._file, "\n".join([SIGNED_OUT_FORMAT, *self._signed_out, ""]).encode())

    def _token(self, random_part: str) -> str:
        signed = f"{self.pin} {random_part}".strip()  # The cookies of version 0.1 have no random part.
        return hmac.new(self._key.encode(), signed.encode(), "sha256").hexdigest() + random_part


def staff_sessions(data: Path) -> Sessions:
    key = _secret(data / KEY_FILE, r"[0-9a-f]{64}", lambda: secrets.token_hex(32), "Sign in again.")
    return Sessions(staff_pin(data), key, data / SIGNED_OUT_FILE)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:32]


def _signed_out(path: Path) -> set[str]:
    try:
        return set(re.findall(r"[0-9a-f]{32}", path.read_text("ascii", errors="ignore")))
    except FileNotFoundError:
        return set()


def _secret(path: Path, pattern: str, make: Callable[[], str], cure: str) -> str:
    try:
        if path.exists():
            kept = re.sub(SPACING, "", files.read_text(path, limits.MAX_SETTINGS_BYTES))
            if re.fullmatch(pattern, kept):
                return kept
            aside = files.set_aside(path)
            logging.getLogger(__name__).warning("%s was unusable, and is kept as %s. %s", path, aside.name, cure)
        secret = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_safely(path, f"{secret}\n".encode(), private=True)
    except OSError as error:
        raise BadInputError(f"Cannot write {path}: {error.strerror}. Choose another folder with --data.") from error
    return secret
