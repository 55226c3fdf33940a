"""Every setting, with its default, its help and the values that it allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.languages import ENGLISH, LANGUAGES
from glueckhaus_cam.rules.house import PRESETS, WALK_UP
from glueckhaus_cam.rules.options import option

FIRST_PIN, LAST_PIN = 2, 27  # BCM numbers; 0 and 1 belong to the HAT's identity chip.
SPI_PINS = range(7, 12)
VOICE_MODES = ("voice", "chime", "lights")


@dataclass(frozen=True)
class RuleSettings:
    set: str = option(
        "classroom",
        "The rule set that a new game offers first",
        choices=tuple(name for name in PRESETS if name != WALK_UP),
    )
    changes: Mapping[str, object] = field(default_factory=dict)  # House rules, laid over whichever set is played.


@dataclass(frozen=True)
class TableSettings:
    fiddle_seconds: float = option(2.0, "A live camera's throw this soon after the last is ignored (0: never)", high=30)
    dice_cup: bool = option(
        False, "Dice cup: count dice that are uncovered together, though they were not seen to roll"
    )


@dataclass(frozen=True)
class PinSettings:
    squares: tuple[int, ...] = option(
        (12, 13, 16, 17, 22, 23, 24, 25, 26, 27),
        "BCM pins of the LEDs on squares 2, 3, 5, 6, 7, 8, 9, 10, 11 and 12",
        low=FIRST_PIN,
        high=LAST_PIN,
    )
    four: int = option(15, "The LED of the optional square 4", low=FIRST_PIN, high=LAST_PIN)
    status: int = option(14, "The status LED", low=FIRST_PIN, high=LAST_PIN)
    buttons: tuple[int, ...] = option(
        (4, 5, 6),
        "Undo, the middle button and Pause, each wired to ground",
        low=FIRST_PIN,
        high=LAST_PIN,
        or_empty=True,
    )


@dataclass(frozen=True)
class LightSettings:
    kind: str = option("leds", "One LED a square, or a WS2812 strip on GPIO10", choices=("leds", "strip", "none"))
    strip_leds: int = option(11, "How many LEDs the strip has", low=1, high=150)
    brightness: int = option(60, "The strip's brightness, in percent", low=1, high=100)


@dataclass(frozen=True)
class CameraSettings:
    source: str = option("auto", 'Which camera: "auto", "picamera", "usb:0", or "none" for typed rolls only')
    profile: str = option(
        "auto",
        "The kind of camera; auto goes by its sensor",
        choices=("auto", "module-2", "module-3", "hq", "usb", "module-2-board", "hq-board"),
    )
    mains_hertz: int = option(50, "The mains frequency, against flicker under lamps (0: none)", choices=(0, 50, 60))


@dataclass(frozen=True)
class VoiceSettings:
    mode: str = option("voice", "Speak each cue, only chime, or only light the square", choices=VOICE_MODES)
    volume: int = option(80, "The volume, in percent", high=100)
    teaching: bool = option(False, "Say the whole rule, which is true whatever lies on the wooden board")
    card: str = option("", "The sound card, as doctor names it; empty chooses one")
    lead_ms: int = option(150, "Silence before each cue; raise it if the speaker swallows the first word", high=2000)
    language: str = option(ENGLISH, "The language that visitors hear and read", choices=LANGUAGES)


@dataclass(frozen=True)
class WebSettings:
    phones: bool = option(False, "Let phones on the same network join a laptop; they can always join a Pi")
    host: str = option("0.0.0.0", "The one address to serve the pages on; 0.0.0.0 leaves it to the line on phones")
    port: int = option(8080, "The port of the pages", low=1, high=65535)


@dataclass(frozen=True)
class GroupSettings:
    name: str = option("", "Your group's name, for the visitors' sign", high=60)
    contact: str = option("", "Its website, e-mail address or phone number, for the sign's QR code", high=100)


@dataclass(frozen=True)
class Settings:
    rules: RuleSettings = field(default_factory=RuleSettings)
    table: TableSettings = field(default_factory=TableSettings)
    pins: PinSettings = field(default_factory=PinSettings)
    lights: LightSettings = field(default_factory=LightSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    web: WebSettings = field(default_factory=WebSettings)
    group: GroupSettings = field(default_factory=GroupSettings)

    def check_pins(self) -> None:
        """No pin may serve two ends."""
        uses = {"status": (self.pins.status,), "buttons": self.pins.buttons}
        if self.lights.kind == "leds":
            uses |= {"squares": self.pins.squares, "four": (self.pins.four,)}
        taken = dict.fromkeys(SPI_PINS, "the strip") if self.lights.kind == "strip" else {}
        for key, pins in uses.items():
            for pin in pins:
                if pin in taken:
                    raise BadInputError(f"pins.{key} uses pin {pin}, and so does {taken[pin]}. Choose a free pin.")
                taken[pin] = f"pins.{key}"


SECTIONS = {
    "rules": RuleSettings,
    "table": TableSettings,
    "pins": PinSettings,
    "lights": LightSettings,
    "camera": CameraSettings,
    "voice": VoiceSettings,
    "web": WebSettings,
    "group": GroupSettings,
}
