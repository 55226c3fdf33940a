"""What is known about each kind of camera."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

_IN_WHEEL = Path(__file__).with_name("profiles")
_IN_CHECKOUT = Path(__file__).parents[3] / "calibration" / "profiles"


@dataclass(frozen=True)
class Profile:
    title: str
    size: tuple[int, int]  # Of the frames that are read, in pixels.
    view_degrees: tuple[float, float]  # Across and down.
    nearest_cm: float  # The least distance at which it can focus.
    sensor: str | None = None  # How libcamera's name for it begins.
    sensor_size: tuple[int, int] | None = None
    bit_depth: int | None = None


@functools.cache
def profiles() -> dict[str, Profile]:
    folder = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT
    return {path.stem: _read(path) for path in sorted(folder.glob("*.toml"))}


def profile_for_sensor(model: str) -> Profile | None:
    return next(
        (profile for profile in profiles().values() if profile.sensor and model.startswith(profile.sensor)), None
    )


def _read(path: Path) -> Profile:
    fields = tomllib.loads(path.read_text(encoding="utf-8"))
    # picamera2 rejects a size that is a list.
    fields.update({key: tuple(value) for key, value in fields.items() if isinstance(value, list)})
    return Profile(**fields)
