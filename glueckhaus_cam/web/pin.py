"""The staff PIN, and the proof of it that a signed-in browser keeps."""

import hmac
import re
import secrets
from collections.abc import Callable
from pathlib import Path

from glueckhaus_cam import files, limits
from glueckhaus_cam.errors import BadInputError

PIN_FILE = "staff-pin.txt"
KEY_FILE = "session-key"


def staff_pin(data: Path) -> str:
    """This table's PIN, made on first use. The owner may write another into its file."""
    return _secret(data / PIN_FILE, r"[0-9]{4,12}", lambda: f"{secrets.randbelow(10**6):06d}")


def staff_token(data: Path, pin: str) -> str:
    """What a signed-in browser shows. It holds no time, since a Pi's clock jumps, and a new PIN voids it."""
    key = _secret(data / KEY_FILE, r"[0-9a-f]{64}", lambda: secrets.token_hex(32))
    return hmac.new(key.encode(), pin.encode(), "sha256").hexdigest()


def _secret(path: Path, pattern: str, make: Callable[[], str]) -> str:
    try:
        if path.exists():
            kept = files.read_text(path, limits.MAX_SETTINGS_BYTES).strip()
            if re.fullmatch(pattern, kept):
                return kept
            files.set_aside(path)
        secret = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_safely(path, f"{secret}\n".encode())
        path.chmod(0o600)
    except OSError as error:
        raise BadInputError(f"Cannot write {path}: {error.strerror}. Choose another folder with --data.") from error
    return secret
