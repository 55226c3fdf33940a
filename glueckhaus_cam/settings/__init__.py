"""The settings, in one commented TOML file."""

from glueckhaus_cam.settings.file import (
    FILE_NAME,
    change_settings,
    last_good_settings,
    load_settings,
    prepare_settings,
    prepare_unattended,
)
from glueckhaus_cam.settings.sections import (
    CameraSettings,
    LightSettings,
    PinSettings,
    RuleSettings,
    Settings,
    TableSettings,
    VoiceSettings,
    WebSettings,
)

__all__ = [
    "FILE_NAME",
    "CameraSettings",
    "LightSettings",
    "PinSettings",
    "RuleSettings",
    "Settings",
    "TableSettings",
    "VoiceSettings",
    "WebSettings",
    "change_settings",
    "last_good_settings",
    "load_settings",
    "prepare_settings",
    "prepare_unattended",
]
