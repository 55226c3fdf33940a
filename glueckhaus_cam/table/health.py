"""Which parts are failing, and what the others say about it."""

from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.announcer import REMINDER_SECONDS
from glueckhaus_cam.table.cues import Cue, CueKind

FAILING = {
    "camera": Line.CAMERA_LOST,
    "tray": Line.CAMERA_MOVED,
    "board": BoardLine.HIDDEN,
    "speaker": Line.SPEAKER_LOST,
    "lights": Line.LIGHTS_LOST,
    "buttons": Line.BUTTONS_LOST,
    "pages": Line.PAGES_LOST,
    "power": Line.POWER_LOW,
    "heat": Line.TOO_HOT,
    "log": Line.LOG_WARNING,
    "settings": Line.SETTINGS_WRONG,
    "calibration": Line.FILE_DAMAGED,
    "game": Line.LOG_WARNING,
    "lessons": Line.LESSONS_DAMAGED,
    "voice": Line.VOICE_DAMAGED,
}
WORKING_AGAIN = {
    "camera": Line.CAMERA_BACK,
    "speaker": Line.SPEAKER_BACK,
    "lights": Line.LIGHTS_BACK,
    "board": BoardLine.IN_SIGHT,
}
MENDED_AT_START = ("settings", "calibration", "game", "lessons", "voice")  # Told once; the light need not flash.


class PartsHealth:
    """The present problem of each part, and which of them have been announced."""

    def __init__(self) -> None:
        self.problems: dict[str, str | None] = {}
        self._announced: set[str] = set()
        self._announced_at: dict[str, float] = {}

    @property
    def troubled(self) -> bool:
        return any(problem for part, problem in self.problems.items() if part not in MENDED_AT_START)

    def of_devices(self, devices: Devices) -> dict[str, str | None]:
        """A part that is not fitted, such as a laptop's lights, is left out unless it has had a problem."""
        problems = devices.problems()
        fitted = {
            "speaker": True,
            "lights": devices.lights.led_count,
            "buttons": devices.buttons.count,
            "power": 0,
            "heat": 0,
        }
        return {part: problems.get(part) for part in fitted if fitted[part] or part in problems | self.problems}

    def note(self, part: str, problem: str | None) -> bool:
        """Returns whether that is news."""
        is_news = self.problems.get(part) != problem
        self.problems[part] = problem
        return is_news

    def forget(self, part: str) -> None:
        """Nothing is known of it any more, so it is not said to work again."""
        self.problems.pop(part, None)
        self._announced.discard(part)

    def news(self, now: float) -> list[Cue]:
        """What has failed or come back since it was last announced. A loose cable is not announced at every flap."""
        cues = []
        for part, problem in self.problems.items():
            if problem and part not in self._announced:
                if now - self._announced_at.get(part, -REMINDER_SECONDS) >= REMINDER_SECONDS:
                    self._announced.add(part)
                    self._announced_at[part] = now
                    cues.append(Cue.of(CueKind.WARN, FAILING.get(part, Line.NOT_POSSIBLE)))
            elif not problem and part in self._announced:
                self._announced.remove(part)
                cues += [Cue.of(CueKind.INFO, WORKING_AGAIN[part])] if part in WORKING_AGAIN else []
        return cues
