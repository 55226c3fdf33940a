"""What a check finds."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"  # The table plays, but something could be better, or could not be checked.
    FAILED = "failed"
    SKIPPED = "skipped"  # This computer has no such part.


class Finding(NamedTuple):
    verdict: Verdict
    text: str  # One line: what was found, or the cause and the cure.


NOT_A_PI = Finding(Verdict.SKIPPED, "This is not a Raspberry Pi.")
