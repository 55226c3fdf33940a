"""The settings file."""

from pathlib import Path

from glueckhaus_cam.doctor.findings import Finding, Verdict
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.settings import FILE_NAME, Settings, load_settings


def settings(data: Path) -> Finding:
    load_settings(data)
    path = data / FILE_NAME
    return Finding(Verdict.OK, str(path) if path.exists() else f"The defaults; the first game writes {path}")


def settings_or_defaults(data: Path) -> Settings:
    """A slip in the settings is reported once, and does not keep the devices from being checked."""
    try:
        return load_settings(data)
    except (BadInputError, OSError):
        return Settings()
