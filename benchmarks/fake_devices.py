"""Devices with no threads and no hardware, which record what was asked of them. Set `problem` to make one fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from glueckhaus_cam.devices.buttons import Gesture, Listener, Press
from glueckhaus_cam.devices.devices import Devices
from glueckhaus_cam.devices.lights import DEFAULT_MAP, Scene
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.sounds import Sound


@dataclass
class FakeLights:
    led_count: int = len(DEFAULT_MAP)
    problem: str | None = None
    scenes: list[Scene] = field(default_factory=list)
    led: int | None = None
    map: dict[int, int] = field(default_factory=DEFAULT_MAP.copy)

    @property
    def scene(self) -> Scene:
        return self.scenes[-1] if self.scenes else Scene()

    def show(self, scene: Scene, afresh: bool = False) -> None:
        if afresh or scene != self.scene:
            self.scenes.append(scene)

    def light_led(self, led: int | None) -> None:
        self.led = led

    def set_map(self, leds: Mapping[int, int]) -> None:
        self.map = dict(leds or DEFAULT_MAP)


@dataclass
class FakeSpeaker:
    volume: int = 80
    problem: str | None = None
    speaking: bool = False
    said: list[tuple[Phrase, ...]] = field(default_factory=list)
    played: list[Sound] = field(default_factory=list)

    def say(self, phrases: Sequence[Phrase], first: Sound | None = None) -> None:
        self.played += [first] if first else []
        self.said.append(tuple(phrases))

    def play(self, sound: Sound) -> None:
        self.played.append(sound)

    def wait(self, timeout: float) -> bool:
        return not self.speaking


@dataclass
class FakeButtons:
    count: int = 3
    problem: str | None = None
    listener: Listener | None = None

    def listen(self, listener: Listener | None) -> Listener | None:
        previous, self.listener = self.listener, listener
        return previous

    def push(self, button: int, gesture: Gesture = Gesture.PRESS) -> None:
        if self.listener is not None:
            self.listener(Press(button, gesture))


def fake_devices() -> Devices:
    return Devices(FakeLights(), FakeSpeaker(), FakeButtons(), power_off=lambda: None)
