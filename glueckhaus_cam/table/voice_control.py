"""The voice's mode and volume, changed from a phone or the menu: at once, and for good."""

from dataclasses import replace
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.options import checked_values, options_of
from glueckhaus_cam.settings import VoiceSettings, change_settings
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.announcer import Announcer, Topic
from glueckhaus_cam.table.commands import SetVoice
from glueckhaus_cam.table.cues import Cue, CueKind

MODE_LINES = {"voice": Line.VOICE_ON, "chime": Line.CHIME_ONLY, "lights": Line.LIGHTS_ONLY}


def change_voice(command: SetVoice, announcer: Announcer, data: Path) -> str | None:
    """Returns a problem if the change could not be written to the settings."""
    given = {key: value for key, value in vars(command).items() if value is not None}
    changes = checked_values(options_of(VoiceSettings), given)
    announcer.set_voice(replace(announcer.voice, **changes))
    if "mode" in changes:
        announcer.announce(Cue.of(CueKind.INFO, MODE_LINES[changes["mode"]]), aloud=True)
    elif announcer.cue and announcer.topic is Topic.MENU:  # It speaks at the new volume, for another step.
        announcer.announce(announcer.cue, aloud=True)
    elif "volume" in changes:
        announcer.sound_softly()
    try:
        change_settings(data, {"voice": changes})
    except BadInputError as error:
        return f"The voice is changed, but only until the table restarts. {error}"
    return None
